/** A Uniswap V4 pool's id is the hash of its key, so a key from any source proves itself. */
import { QUOTES, ZERO_ADDRESS } from '../../../config/mainnet.js'
import type { Pool } from '../../../datasets/pools.js'
import { keccakHex } from '../../../verify/keccak.js'

const DYNAMIC_FEE = 0x800000
/** Fee and tick spacing. */
const USUAL_TIERS = [
  [100, 1],
  [500, 10],
  [3000, 60],
  [10_000, 200],
] as const

/** `key` is five words of hex: the two currencies, the fee, the tick spacing and the hooks. */
export function poolOfKey(key: string): Pool {
  const word = (i: number) => key.slice(64 * i, 64 * (i + 1))
  const fee = Number(`0x${word(2)}`)
  return {
    id: keccakHex(Buffer.from(key.slice(0, 5 * 64), 'hex')),
    venue: 'uniswap_v4',
    tokens: [`0x${word(0).slice(24)}`, `0x${word(1).slice(24)}`],
    fee: fee === DYNAMIC_FEE ? undefined : fee,
  }
}

/** The pools with no hooks and a usual fee, between these tokens and the well-known ones. */
export function usualPools(tokens: string[]): Pool[] {
  const currencies = [...new Set([...tokens, ...Object.values(QUOTES).map(({ address }) => address)])].sort()
  const pairs = currencies.flatMap((low, i) => currencies.slice(i + 1).map((high) => [low, high]))
  const encoded = (value: string | number) => BigInt(value).toString(16).padStart(64, '0')
  return pairs.flatMap((pair) =>
    USUAL_TIERS.map((tier) => poolOfKey([...pair, ...tier, ZERO_ADDRESS].map(encoded).join(''))),
  )
}
