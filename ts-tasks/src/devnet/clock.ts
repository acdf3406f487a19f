export const START_TIME = Date.UTC(2025, 5, 2) / 1000
export const BLOCKS_PER_DAY = 100
export const SECONDS_PER_BLOCK = 86_400 / BLOCKS_PER_DAY

/** The block that is this many days into the story. */
export const day = (days: number): number => Math.round(days * BLOCKS_PER_DAY)
export const hours = (count: number): number => day(count / 24)
export const timeOf = (block: number): number => START_TIME + block * SECONDS_PER_BLOCK

/** The first blocks set the scene: contracts, then the first mints, then who holds them, then pools. */
export const OPENING = { contracts: 1, mints: 2, holdings: 3, pools: 4 }
export const LAST_BLOCK = day(21.7)

/** Tokens cannot move from the block of the pause to that of the unpause. */
export const PAUSE = { from: day(8.4), to: day(8.5) }
export const isOpen = (block: number): boolean =>
  block > OPENING.pools && (block < PAUSE.from || block > PAUSE.to)
