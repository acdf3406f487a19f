import { extractedBlocks } from '../../lake/coverage.js'
import {
  type Blocks,
  describe,
  extent,
  intersect,
  LAST_BLOCK,
  splitByCount,
} from '../../support/intervals.js'
import { log } from '../../support/log.js'
import { verifyProject } from '../commands/verify.js'
import { NO_LAKE } from './marts.js'
import { pacingOf, type Task, taskContext, withNode } from './task.js'

/** The block at which the next audit starts. If it is lost, the audits start over. */
const CURSOR = '_audit_cursor'
/** Four weeks of mainnet, so that the audits gain on the chain. */
const SLICE_BLOCKS = 200_000

/** The stored blocks from `cursor` on, or from the first once none is left. */
export function nextSlice(stored: Blocks, cursor: number): Blocks | undefined {
  const left = intersect(stored, [[cursor, LAST_BLOCK]])
  return splitByCount(left.length > 0 ? left : stored, SLICE_BLOCKS)[0]
}

export const auditTask: Task = async (flags) => {
  const context = await taskContext()
  const { lake } = context
  const stored = extractedBlocks(await lake.manifests({ mend: true }))
  const slice = nextSlice(stored, Number(await lake.store.read(CURSOR)) || 0)
  if (!slice) return NO_LAKE
  log(`Auditing blocks ${describe(slice)}`)
  await using connected = await withNode(context)
  const blocks = slice.map(([first, last]) => `${first}:${last + 1}`)
  await verifyProject(connected, { ...pacingOf(context, flags), blocks, repair: true })
  // Each day adds blocks, so a cursor that waited for none to be left would never come round.
  const [, last] = extent(slice)
  await lake.store.update(CURSOR, async () => String(last < extent(stored)[1] ? last + 1 : 0))
  return {}
}
