import { type Blocks, count, extent, intersect, splitByCount, subtract } from '../../support/intervals.js'
import { CHUNK_SIZE } from '../options.js'

/** An hour of mainnet. */
const TIP_WINDOW = 300
const TIP_BLOCKS = 4 * TIP_WINDOW
const LEAST_BACKFILL_WINDOW = 2 * CHUNK_SIZE
/** Airflow maps 1,024 tasks at most, and each costs it a few seconds. */
const MOST_BACKFILL_WINDOWS = 200

/** Shares out the missing blocks, newest first. A window is a range in the syntax of `--blocks`, and may span gaps. */
export function windowsOf(missing: Blocks, final: number): string[] {
  const tip = intersect(missing, [[final - TIP_BLOCKS + 1, final]])
  const older = subtract(missing, tip)
  const size = CHUNK_SIZE * Math.ceil(count(older) / MOST_BACKFILL_WINDOWS / CHUNK_SIZE)
  return [...splitByCount(older, Math.max(size, LEAST_BACKFILL_WINDOW)), ...splitByCount(tip, TIP_WINDOW)]
    .map(extent)
    .map(([first, last]) => `${first}:${last + 1}`)
    .reverse()
}
