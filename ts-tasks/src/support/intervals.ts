/** Blocks `first` to `last`, both included. */
export type Interval = readonly [first: number, last: number]

/** Sorted intervals that neither overlap nor touch. `union` makes one from any list. */
export type Blocks = readonly Interval[]

/** Block numbers are stored in 32 bits. */
export const LAST_BLOCK = 2 ** 32 - 1
export const EVERY_BLOCK: Blocks = [[0, LAST_BLOCK]]

export function union(intervals: Iterable<Interval>): Blocks {
  const merged: [number, number][] = []
  for (const [first, last] of [...intervals].sort((a, b) => a[0] - b[0])) {
    if (first > last) continue
    const previous = merged.at(-1)
    if (previous && first <= previous[1] + 1) previous[1] = Math.max(previous[1], last)
    else merged.push([first, last])
  }
  return merged
}

/** The position of the first interval that ends at or after `block`. */
export function search(blocks: Blocks, block: number): number {
  let low = 0
  for (let high = blocks.length; low < high; ) {
    const middle = (low + high) >>> 1
    if ((blocks[middle] as Interval)[1] < block) low = middle + 1
    else high = middle
  }
  return low
}

export function intersect(blocks: Blocks, others: Blocks): Blocks {
  const common: Interval[] = []
  for (const [first, last] of blocks) {
    for (let i = search(others, first); i < others.length; i++) {
      const other = others[i] as Interval
      if (other[0] > last) break
      common.push([Math.max(first, other[0]), Math.min(last, other[1])])
    }
  }
  return common
}

export function subtract(blocks: Blocks, removed: Blocks): Blocks {
  const left: Interval[] = []
  for (const interval of blocks) {
    let next = interval[0]
    for (const [first, last] of intersect([interval], removed)) {
      if (first > next) left.push([next, first - 1])
      next = last + 1
    }
    if (next <= interval[1]) left.push([next, interval[1]])
  }
  return left
}

export const overlaps = (blocks: Blocks, others: Blocks): boolean => intersect(blocks, others).length > 0

export const count = (blocks: Blocks): number =>
  blocks.reduce((sum, [first, last]) => sum + last - first + 1, 0)

/** From the first block to the last, gaps included. */
export function extent(blocks: Blocks): Interval {
  const [start, end] = [blocks[0], blocks.at(-1)]
  if (!start || !end) throw new RangeError('an empty set of blocks has no extent')
  return [start[0], end[1]]
}

export const numbers = ([first, last]: Interval): number[] =>
  Array.from({ length: last - first + 1 }, (_, i) => first + i)

/** Cuts into consecutive sets of `size` blocks. The last may be smaller. */
export function splitByCount(blocks: Blocks, size: number): Blocks[] {
  const sets: Interval[][] = []
  let room = 0
  for (let [first, last] of blocks) {
    while (first <= last) {
      if (room === 0) {
        sets.push([])
        room = size
      }
      const taken = Math.min(room, last - first + 1)
      sets.at(-1)?.push([first, first + taken - 1])
      first += taken
      room -= taken
    }
  }
  return sets
}

/** Cuts at every multiple of `size`. The key is the block number divided by `size`, rounded down. */
export function splitAtMultiples(blocks: Blocks, size: number): Map<number, Blocks> {
  const cells = new Map<number, Interval[]>()
  for (const [first, last] of blocks) {
    for (let cell = Math.floor(first / size); cell * size <= last; cell++) {
      const inCell = cells.get(cell) ?? []
      inCell.push([Math.max(first, cell * size), Math.min(last, (cell + 1) * size - 1)])
      cells.set(cell, inCell)
    }
  }
  return cells
}

/** For messages: "5 to 9, 12 and 3 more ranges". */
export function describe(blocks: Blocks, most = 4): string {
  const shown = blocks
    .slice(0, most)
    .map(([first, last]) => (first === last ? `${first}` : `${first} to ${last}`))
  const more = blocks.length > most ? ` and ${blocks.length - most} more ranges` : ''
  return shown.length > 0 ? shown.join(', ') + more : 'none'
}
