/** A day's transactions, as the logs of each. */
import { toEventSelector } from 'viem'
import { UNISWAP_V4, WBTC } from '../../src/config/mainnet.js'
import { seededRandom } from '../../src/devnet/random.js'
import { EVENTS } from '../events.js'
import {
  ACCOUNTS,
  OTHER_V3_POOLS,
  OTHER_V4_POOLS,
  type Pool,
  PRICE_FEEDS,
  WBTC_POOLS,
  type Word,
  words,
} from './cast.js'

/**
 * Counts for a day. `usual` has the swaps of blocks 17,686,110 to 17,686,132, and about twice their transfers. `rush`
 * keeps up the rates of blocks 23,839,610 to 23,839,615 all day. Both have the V4 logs of the later blocks.
 */
export const DENSITIES = {
  usual: { transfers: 20_000, swapTransactions: 8100, swaps: 9100, otherLegs: 2500, v4Logs: 66_000 },
  rush: { transfers: 88_800, swapTransactions: 21_600, swaps: 49_200, otherLegs: 18_000, v4Logs: 66_000 },
}
export type Density = typeof DENSITIES.usual

export interface Log {
  address: string
  topics: string[]
  data: string
}

const BLOCKS_PER_DAY = 7200
export const FIRST_BLOCK = 23_840_000
export const LAST_BLOCK = FIRST_BLOCK + BLOCKS_PER_DAY - 1
const APPROVALS_PER_TRANSFER = 0.1
const V4_SWAP_SHARE = 0.85
const TOPICS = new Map(Object.values(EVENTS).map((event) => [event, toEventSelector(event)]))

export const timeOf = (block: number): number => Math.max(0, 1_763_600_000 + 12 * (block - FIRST_BLOCK))

const logOf = (address: string, event: string, indexed: Word[], ...data: Word[]): Log => ({
  address,
  topics: [TOPICS.get(event) as string, ...indexed.map((value) => words(value))],
  data: words(...data),
})

/** `paid` is how much of token0 goes into the pool. Every pool stands at the same raw price. */
function swapLogs({ id, address, version, fee }: Pool, trader: string, paid: number): Log[] {
  const [amount0, amount1] = [paid, -900 * paid]
  const state = [30n << 96n, 1e12, 68_000]
  if (version === 4) return [logOf(address, EVENTS.v4Swap, [id, trader], -amount0, -amount1, ...state, fee)]
  if (version === 3) return [logOf(address, EVENTS.v3Swap, [trader, trader], amount0, amount1, ...state)]
  const inAndOut = [amount0, amount1, -amount0, -amount1].map((amount) => Math.max(0, amount))
  return [
    logOf(address, EVENTS.sync, [], 1e10, 9e12),
    logOf(address, EVENTS.v2Swap, [trader, trader], ...inAndOut),
  ]
}

export class Day {
  /** By block, from the first. */
  readonly transactions: Log[][][] = []
  readonly counts = { transfers: 0, trades: 0, swapTransactions: 0 }
  /** By account: each change in its balance. */
  readonly changes = new Map<string, { block: number; amount: number }[]>()
  readonly #random = seededRandom(1)

  constructor(private readonly density: Density) {
    for (let block = FIRST_BLOCK; block <= LAST_BLOCK; block++) this.transactions.push(this.#block(block))
  }

  #block(block: number): Log[][] {
    const { transfers, swapTransactions, swaps, v4Logs } = this.density
    const some = (perDay: number, make: () => Log[]) => this.#about(perDay / BLOCKS_PER_DAY, make)
    const answers = PRICE_FEEDS.filter(({ period }) => block % period === 0)
    return [
      ...some(swapTransactions, () => this.#trade(block)),
      ...some(transfers - swaps, () =>
        this.#transfer(block, this.#pick(ACCOUNTS), this.#pick(ACCOUNTS), this.#amount()),
      ),
      ...some(transfers * APPROVALS_PER_TRANSFER, () => [
        logOf(WBTC.address, EVENTS.approval, [this.#pick(ACCOUNTS), this.#pick(ACCOUNTS)], this.#amount()),
      ]),
      ...some(v4Logs, () => this.#otherV4()),
      ...answers.map(({ aggregator, period, answer }) => [
        logOf(aggregator, EVENTS.answer, [answer, block / period], timeOf(block)),
      ]),
    ]
  }

  #trade(block: number): Log[] {
    const { swaps, swapTransactions, otherLegs } = this.density
    const trader = this.#pick(ACCOUNTS)
    const swap = () => {
      const [pool, amount, sells] = [this.#pick(WBTC_POOLS), this.#amount(), this.#random.chance(0.5)]
      const [from, to] = sells ? [trader, pool.address] : [pool.address, trader]
      this.counts.trades++
      return [...this.#transfer(block, from, to, amount), ...swapLogs(pool, trader, sells ? amount : -amount)]
    }
    const otherLeg = () => swapLogs(this.#pick(OTHER_V3_POOLS), trader, this.#amount())
    this.counts.swapTransactions++
    return [
      swap(),
      ...this.#about(swaps / swapTransactions - 1, swap),
      ...this.#about(otherLegs / swapTransactions, otherLeg),
    ].flat()
  }

  #transfer(block: number, from: string, to: string, amount: number): Log[] {
    this.counts.transfers++
    this.changes.getOrInsert(from, []).push({ block, amount: -amount })
    this.changes.getOrInsert(to, []).push({ block, amount })
    return [logOf(WBTC.address, EVENTS.transfer, [from, to], amount)]
  }

  #otherV4(): Log[] {
    const [pool, trader] = [this.#pick(OTHER_V4_POOLS), this.#pick(ACCOUNTS)]
    if (this.#random.chance(V4_SWAP_SHARE)) return swapLogs(pool, trader, this.#amount())
    return [
      logOf(UNISWAP_V4.poolManager, EVENTS.v4Liquidity, [pool.id, trader], -600, 600, this.#amount(), 0),
    ]
  }

  /** From none to twice the mean. */
  #about(mean: number, make: () => Log[]): Log[][] {
    const { between } = this.#random
    return Array.from({ length: Math.floor(between(0, 2 * mean) + between(0, 1)) }, make)
  }

  /** The first are much the likeliest. */
  #pick<T>(items: T[]): T {
    return items[Math.floor(items.length * this.#random.between(0, 1) ** 4)] as T
  }

  #amount(): number {
    return Math.ceil(this.#random.size(2e6, 2))
  }
}
