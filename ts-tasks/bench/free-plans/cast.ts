/** The accounts, pools and feeds of a day on mainnet. */
import { FACTORIES, FEEDS, QUOTES, UNISWAP_V4, WBTC, ZERO_ADDRESS } from '../../src/config/mainnet.js'
import { poolOfKey } from '../../src/sources/rpc/follow-up/v4-keys.js'
import { digest } from '../blocks.js'

export type Word = string | number | bigint

export interface Pool {
  id: string
  /** What emits its logs and holds its tokens. */
  address: string
  version: 2 | 3 | 4
  factory?: string
  tokens: [string, string]
  fee: number
  /** In V4, what its id is the hash of. */
  key?: string
}

export const words = (...values: Word[]): string =>
  `0x${values.map((value) => BigInt.asUintN(256, BigInt(value)).toString(16).padStart(64, '0')).join('')}`

/** Made-up addresses sort after WBTC's, so that WBTC is token0. */
const addresses = (kind: string, length: number) =>
  Array.from({ length }, (_, i) => `0xf${digest(`${kind} ${i}`).slice(0, 39)}`)

export const ACCOUNTS = addresses('account', 5000)
/** Asked for a function that they lack, these revert. */
export const CONTRACTS = new Set(ACCOUNTS.filter((_, i) => i % 5 === 0))
/** And these use up all the gas, as the output of early compilers does. */
export const GAS_BURNERS = new Set(ACCOUNTS.filter((_, i) => i % 300 === 7))
export const MERCHANTS = addresses('merchant', 48)
export const OTHER_TOKENS = addresses('token', 2000)

const KINDS = [
  { version: 3, factory: FACTORIES.uniswap_v3, fee: 500 },
  { version: 3, factory: FACTORIES.uniswap_v3, fee: 3000 },
  { version: 4, fee: 500 },
  { version: 2, factory: FACTORIES.uniswap_v2, fee: 3000 },
  { version: 2, factory: FACTORIES.sushiswap_v2, fee: 3000 },
] as const

function poolOf(kind: Pick<Pool, 'version' | 'factory' | 'fee'>, ...tokens: Pool['tokens']): Pool {
  if (kind.version === 4) {
    const key = words(...tokens, kind.fee, 10, ZERO_ADDRESS)
    return { ...kind, tokens, key, id: poolOfKey(key.slice(2)).id, address: UNISWAP_V4.poolManager }
  }
  const id = `0x${digest(`${kind.factory} ${tokens} ${kind.fee}`).slice(0, 40)}`
  return { ...kind, tokens, id, address: id }
}

const { WETH, USDC, USDT, cbBTC } = QUOTES
const COUNTERS = [...[WETH, USDC, USDT, cbBTC].map(({ address }) => address), ...OTHER_TOKENS.slice(0, 16)]

export const WBTC_POOLS = COUNTERS.flatMap((token) => KINDS.map((kind) => poolOf(kind, WBTC.address, token)))
export const OTHER_V3_POOLS = OTHER_TOKENS.slice(0, 500).map((token) => poolOf(KINDS[0], WETH.address, token))
export const OTHER_V4_POOLS = OTHER_TOKENS.map((token) => poolOf(KINDS[2], ZERO_ADDRESS, token))

const RHYTHMS: Record<keyof typeof FEEDS, [period: number, answer: number]> = {
  'BTC/USD': [200, 90_000],
  'ETH/USD': [150, 3000],
  'WBTC/BTC': [7200, 1],
  'USDC/USD': [7200, 1],
  'WBTC reserves': [7200, 130_000],
}

/** A feed's round `n` is logged in block `n * period`. */
export const PRICE_FEEDS = Object.entries(RHYTHMS).map(([name, [period, answer]]) => ({
  proxy: FEEDS[name as keyof typeof FEEDS] as string,
  aggregator: addresses(name, 1)[0] as string,
  period,
  answer: answer * 1e8,
}))
