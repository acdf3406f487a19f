export interface Shape {
  /** On average. Single blocks have from none to twice as many. */
  logsPerBlock: number
}

export const FIRST_BLOCK = 17_000_000

export const logsInBlock = ({ logsPerBlock }: Shape, block: number): number =>
  Math.floor(((Math.imul(block, 0x9e3779b1) >>> 0) / 2 ** 32) * (2 * logsPerBlock + 1))

export function logsInRange(shape: Shape, blocks: number): number {
  let logs = 0
  for (let block = FIRST_BLOCK; block < FIRST_BLOCK + blocks; block++) logs += logsInBlock(shape, block)
  return logs
}
