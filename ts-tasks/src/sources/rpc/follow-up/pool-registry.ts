/** Tells pools from other contracts. Anything can claim to be a pool, so only a known factory's word counts. */
import { parseAbi } from 'viem'
import { FACTORIES, UNISWAP_V4 } from '../../../config/mainnet.js'
import type { ContractRead } from '../../../datasets/contract-reads.js'
import type { Pool } from '../../../datasets/pools.js'
import { isV4Id } from '../../../lake/follow-ups.js'
import { RpcError } from '../../../rpc/failure.js'
import { callOf, type Pin } from './pin.js'
import { poolOfKey, usualPools } from './v4-keys.js'

const ABI = parseAbi([
  'function token0()',
  'function token1()',
  'function fee()',
  'function getPair(address, address)',
  'function getPool(address, address, uint24)',
  'function poolKeys(bytes25)',
])
const V2_FEE = 3000
const STRANGERS = { areStrangers: true }

const addressIn = (read: ContractRead | undefined) => read && `0x${read.output.slice(26, 66)}`

/** What each of these contracts would be, if it were a pool of each venue. */
async function claimsOf(pin: Pin, addresses: string[]): Promise<Pool[]> {
  const ask = (name: string, contracts: string[]) => {
    const call = callOf(ABI, '0x', name)
    return pin.read(
      contracts.map((to) => ({ ...call, to })),
      STRANGERS,
    )
  }
  const firsts = (await ask('token0', addresses)).filter((read) => read !== undefined)
  const candidates = firsts.map(({ to }) => to)
  const [seconds, fees] = await Promise.all([ask('token1', candidates), ask('fee', candidates)])
  return candidates.flatMap((id, i): Pool[] => {
    const [token0, token1] = [addressIn(firsts[i]), addressIn(seconds[i])]
    if (!token0 || !token1) return []
    const tokens: Pool['tokens'] = [token0, token1]
    const fee = Number(fees[i]?.output.slice(0, 66))
    if (fee < 2 ** 24) return [{ id, tokens, fee, venue: 'uniswap_v3' }]
    return ['uniswap_v2', 'sushiswap_v2'].map((venue) => ({ id, tokens, fee: V2_FEE, venue }))
  })
}

async function vouchedAmong(pin: Pin, addresses: string[]): Promise<Pool[]> {
  const claims = await claimsOf(pin, addresses)
  const answers = await pin.read(
    claims.map(({ venue, tokens, fee }) => {
      const factory = FACTORIES[venue as keyof typeof FACTORIES]
      return venue === 'uniswap_v3'
        ? callOf(ABI, factory, 'getPool', ...tokens, fee)
        : callOf(ABI, factory, 'getPair', ...tokens)
    }),
  )
  return claims.filter(({ id }, i) => addressIn(answers[i]) === id)
}

/** The pool manager keeps no keys, but the position manager has those of the pools that it has added liquidity to. */
async function keysOf(pin: Pin, ids: string[]): Promise<Pool[]> {
  const reads = await pin.read(
    ids.map((id) => callOf(ABI, UNISWAP_V4.positionManager, 'poolKeys', id.slice(0, 52))),
  )
  return reads.flatMap((read) => (read ? poolOfKey(read.output.slice(2)) : []))
}

export class PoolRegistry {
  readonly #pools: Map<string, Pool>

  constructor(tokens: string[]) {
    this.#pools = new Map(usualPools(tokens).map((pool) => [pool.id, pool]))
  }

  /** The pools among these addresses and V4 ids. */
  async resolve(pin: Pin, ids: Iterable<string>): Promise<Map<string, Pool>> {
    const all = [...new Set(ids)]
    const unknown = all.filter((id) => !this.#pools.has(id))
    const { v4 = [], others = [] } = Object.groupBy(unknown, (id) => (isV4Id(id) ? 'v4' : 'others'))
    const found = [...(await vouchedAmong(pin, others)), ...(await keysOf(pin, v4))]
    if (unknown.length > 0 && !(await pin.isStillThere()))
      throw new RpcError(
        'failing',
        `the node dropped its state at block ${pin.block.number} while it was being read`,
      )
    for (const pool of found) this.#pools.set(pool.id, pool)
    return new Map(all.flatMap((id) => (this.#pools.has(id) ? [[id, this.#pools.get(id) as Pool]] : [])))
  }
}
