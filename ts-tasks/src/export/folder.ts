import { mkdir, readdir, rename, rm, rmdir } from 'node:fs/promises'
import { join } from 'node:path'
import { hasCode, messageOf, UsageError } from '../support/errors.js'

export const MANIFEST = 'manifest.json'
/** Making it claims the folder, and all that a killed export leaves is inside it. */
const UNFINISHED = 'unfinished'

/** Fills a new or empty folder with the files that `write` makes in another. The manifest arrives last. */
export async function fillFolder<T>(folder: string, write: (scratch: string) => Promise<T>): Promise<T> {
  const scratch = join(folder, UNFINISHED)
  const unusable = (error: unknown) => {
    throw new UsageError(`${folder} cannot be used (${messageOf(error)}). Give another folder with --output.`)
  }
  const isNew = await mkdir(folder, { recursive: true }).then(Boolean, unusable)
  await mkdir(scratch).catch((error) => {
    if (!hasCode(error, 'EEXIST')) unusable(error)
    throw new UsageError(
      `${folder} holds an export that is under way or was cut short. Delete it, or give a new folder with --output.`,
    )
  })
  try {
    if ((await readdir(folder)).length > 1)
      throw new UsageError(
        `${folder} is not empty, and an export never overwrites. Give a new folder with --output.`,
      )
    const result = await write(scratch)
    const names = (await readdir(scratch)).filter((name) => name !== MANIFEST)
    for (const name of [...names, MANIFEST]) await rename(join(scratch, name), join(folder, name))
    return result
  } finally {
    await rm(scratch, { recursive: true })
    if (isNew && (await readdir(folder)).length === 0) await rmdir(folder)
  }
}
