export interface Shape {
  /** On average. Single blocks have from none to twice as many. */
  logsPerBlock: number
  blocks: number
  /** `drifting` rises and falls over weeks and days. `bursty` also jumps 5 to 30 times in one hour of fifty. */
  activity?: 'steady' | 'drifting' | 'bursty'
}

export const FIRST_BLOCK = 17_000_000
/** Logs repeat only after this many, which is more than a Parquet page holds, so compression is not flattered. */
export const DISTINCT_LOGS = 200_000

/** From 0 to 1, and the same for the same numbers. */
function noise(n: number, seed: number): number {
  const mixed = Math.imul(n ^ Math.imul(seed, 0x85ebca6b), 0x9e3779b1)
  return (Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35) >>> 0) / 2 ** 32
}

function drift(block: number, period: number): number {
  const [step, share] = [Math.floor(block / period), (block % period) / period]
  return 2 * ((1 - share) * noise(step, period) + share * noise(step + 1, period)) - 1
}

function busyness({ activity = 'steady' }: Shape, block: number): number {
  if (activity === 'steady') return 1
  const spell = Math.floor(block / 300)
  const burst = activity === 'bursty' && noise(spell, 1) < 0.02 ? 5 + 25 * noise(spell, 2) : 1
  return 0.6 * burst * Math.exp(1.2 * drift(block, 100_000) + 0.6 * drift(block, 3600))
}

/** Blocks with the same slot and count have the same logs, so that their roots are worked out once. */
export const slotOf = ({ logsPerBlock }: Shape, block: number): number =>
  block % (DISTINCT_LOGS / logsPerBlock)

export const logsInBlock = (shape: Shape, block: number): number =>
  Math.floor(noise(slotOf(shape, block), 0) * (2 * shape.logsPerBlock * busyness(shape, block) + 1))

export function logsInRange(shape: Shape, from = FIRST_BLOCK, to = FIRST_BLOCK + shape.blocks - 1): number {
  let logs = 0
  for (let block = from; block <= to; block++) logs += logsInBlock(shape, block)
  return logs
}

/** The last block up to `to` that one reply of at most `cap` logs can reach. */
export function reachOf(shape: Shape, from: number, to: number, cap: number): number {
  let block = from
  for (let logs = logsInBlock(shape, from); logs <= cap && block <= to; logs += logsInBlock(shape, block))
    block++
  return block - 1
}

/** What a client would need that knew where every log is. */
export function fewestCalls(shape: Shape, cap: number): number {
  const last = FIRST_BLOCK + shape.blocks - 1
  let calls = 0
  for (let from = FIRST_BLOCK; from <= last; from = reachOf(shape, from, last, cap) + 1) calls++
  return calls
}
