import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { access, constants } from 'node:fs/promises'
import { dirname } from 'node:path'
import type { LakeLocation } from '../../config/settings.js'
import type { Lake } from '../../lake/lake.js'
import { STAGING } from '../../lake/names.js'
import type { Store } from '../../lake/store.js'
import { IncompleteError, UsageError } from '../../support/errors.js'
import { counted } from '../../support/log.js'

/** Lets a second writer in between a read and its write, first on a new object and then on one that exists. */
async function checkConditionalWrites(store: Store): Promise<void> {
  const key = `${STAGING}${randomUUID()}.tmp`
  for (const before of ['', 'ba']) {
    let isFirstTry = true
    await store.update(key, async (text = '') => {
      if (isFirstTry) await store.update(key, async (current = '') => `${current}b`)
      isFirstTry = false
      return `${text}a`
    })
    if ((await store.read(key)) === `${before}ba`) continue
    await store.remove(key)
    throw new UsageError(
      `The S3 server ignores ${before ? 'If-Match' : 'If-None-Match'} on PUT, so parallel writers would lose each other's files. Use a server that has conditional writes.`,
    )
  }
  await store.remove(key)
}

/** Creates nothing, since a lake's folder would hide the demo from the other commands. */
async function checkWritable(path: string): Promise<void> {
  if (!existsSync(path)) return checkWritable(dirname(path))
  await access(path, constants.W_OK).catch(() => {
    throw new UsageError(`${path} cannot be written to. Change its rights, or S3_PATH.`)
  })
}

export async function* checkLake(lake: Lake, location: LakeLocation): AsyncGenerator<string> {
  yield lake.store.location
  const [record, manifests] = [await lake.record(), await lake.manifests()]
  await (location.kind === 's3' ? checkConditionalWrites(lake.store) : checkWritable(location.path))
  yield location.kind === 's3' ? 'takes conditional writes' : 'is writable'
  yield record
    ? `holds ${counted(manifests.length, 'file')} of chain ${record.chainId}`
    : 'nothing is extracted yet'
  const { damaged } = await lake.survey(manifests)
  if (damaged.length > 0)
    throw new IncompleteError(
      `Missing or damaged: ${counted(damaged.length, 'file')}. Use "ethlake verify --repair".`,
    )
}
