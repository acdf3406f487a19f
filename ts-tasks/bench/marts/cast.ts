/** Who takes part. In the generated tables an account is a number, and the first numbers are these. */
import { keccak256, stringToHex } from 'viem'
import { loadLabels } from '../../src/config/labels.js'
import { QUOTES, UNISWAP_V4, WBTC_CONTRACTS, ZERO_ADDRESS } from '../../src/config/mainnet.js'
import { DEFAULT_PROJECT } from '../../src/config/project.js'
import { bytes, itemOf } from './sql.js'

const MARKETS = ['WETH', 'USDC', 'USDT', 'cbBTC'] as const
/** The busiest first. */
const VENUES = [
  ['uniswap_v3', 500],
  ['uniswap_v3', 3000],
  ['uniswap_v2', 3000],
  ['uniswap_v4', 500],
  ['sushiswap_v2', 3000],
  ['uniswap_v3', 100],
  ['uniswap_v4', 3000],
  ['uniswap_v4', 100],
  ['uniswap_v3', 10_000],
] as const

export const MARKET_COUNT = MARKETS.length
export const POOLS = VENUES.flatMap(([venue, fee]) =>
  MARKETS.map((symbol) => {
    const version = Number(venue.at(-1))
    const id = keccak256(stringToHex(`${venue} ${fee} ${symbol}`)).slice(0, version === 4 ? 66 : 42)
    const account = version === 4 ? UNISWAP_V4.poolManager : id
    return { id, account, venue, version, fee, symbol, quote: QUOTES[symbol] }
  }),
)

const labels = await loadLabels(DEFAULT_PROJECT)
const labelled = (...categories: string[]) =>
  categories.flatMap((kind) =>
    labels.filter(({ category }) => category === kind).map(({ address }) => address),
  )
const merchants = labelled('merchant')
const services = labelled('exchange', 'lending', 'dex', 'bridge')
const pools = POOLS.map(({ account }) => account)
const NAMED = [
  ...new Set([ZERO_ADDRESS, WBTC_CONTRACTS.wbtc_controller, ...pools, ...merchants, ...services]),
]

const run = (first: number, count: number) => ({ first, count })
export const [ZERO, CONTROLLER] = [0, 1]
export const MERCHANTS = run(NAMED.indexOf(merchants[0] as string), merchants.length)
/** The labelled ones, and then many that have no name. */
export const SERVICES = run(MERCHANTS.first + MERCHANTS.count, 2000)
export const ROUTERS = run(SERVICES.first + SERVICES.count, 300)
export const REGULARS = run(ROUTERS.first + ROUTERS.count, 20_000)
export const FIRST_VISITOR = REGULARS.first + REGULARS.count

export const addressOf = (account: string): string =>
  `if(${account} < ${NAMED.length}, toFixedString(${itemOf(NAMED.map(bytes), `${account} + 1`)}, 20), SHA1(toString(${account})))`

/** A fact about the pool with this number, counted from 1. */
export const ofPool = (pool: string, fact: (pool: (typeof POOLS)[number]) => string | number): string =>
  itemOf(POOLS.map(fact), pool)

export const accountOfPool = (pool: string): string => ofPool(pool, ({ account }) => NAMED.indexOf(account))
