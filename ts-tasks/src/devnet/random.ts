import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64'
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus'
import { BLOCKS_PER_DAY } from './clock.js'

export type Random = ReturnType<typeof seededRandom>

export function seededRandom(seed: number) {
  const generator = xoroshiro128plus(seed)
  // The first draws after a small seed are not yet well mixed.
  generator.jump()
  const between = (low: number, high: number) => low + (high - low) * uniformFloat64(generator)
  /** Close to a standard normal, without its far tails. */
  const normal = () => between(-1, 1) + between(-1, 1) + between(-1, 1)
  return {
    between,
    normal,
    /** Log-normal, as the sizes of payments are. */
    size: (median: number, spread: number) => median * Math.exp(spread * normal()),
    chance: (probability: number) => between(0, 1) < probability,
    /** Whether something that happens this often happens in one block. */
    timesADay: (times: number) => between(0, BLOCKS_PER_DAY) < times,
    pick: <T>(items: readonly T[]) => items[Math.floor(between(0, items.length))] as T,
  }
}
