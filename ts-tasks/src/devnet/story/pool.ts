import {
  type Address,
  encodeAbiParameters,
  encodePacked,
  getCreate2Address,
  type Hex,
  keccak256,
  parseAbiParameters,
  zeroAddress,
} from 'viem'
import { UNISWAP_V4 } from '../../config/mainnet.js'
import { artifact } from '../artifacts.js'
import type { Token } from './tokens.js'

export interface PoolPlan {
  version: 2 | 3 | 4
  /** For V4, the PoolManager. */
  factory: Address
  tokens: [Token, Token]
  /** In millionths. */
  fee: number
  tickSpacing: number
  /** The value of both sides at the start. */
  usd: number
  /** It holds ether in place of WETH. */
  isNative?: true
  /** It sets the fee for each swap. */
  hook?: Address
}

const DYNAMIC_FEE = 0x800000
/** A V3 or V4 position covers prices from this many times below the first to as many above. */
const RANGE = 1.6

/**
 * A pool with a model of its prices. Each has one position that the price never leaves, so every version is a
 * constant product of (virtual) reserves, and trades can be sized with no call to the chain.
 */
export class Pool {
  readonly tokens: [Token, Token]
  readonly key: { currency0: Address; currency1: Address; fee: number; tickSpacing: number; hooks: Address }
  /** Where to call it. */
  readonly target: Address
  /** Its address, or on V4 its id. */
  readonly id: Hex
  readonly #reserves = new Map<Token, number>()

  constructor(readonly plan: PoolPlan) {
    const currency = (token: Token) =>
      plan.isNative && token.name === 'WrappedEther' ? zeroAddress : token.address
    const [a, b] = plan.tokens
    this.tokens = currency(a) < currency(b) ? [a, b] : [b, a]
    const [currency0, currency1] = [currency(this.tokens[0]), currency(this.tokens[1])]
    const { tickSpacing, hook: hooks = zeroAddress } = plan
    const fee = plan.hook ? DYNAMIC_FEE : plan.fee
    this.key = { currency0, currency1, fee, tickSpacing, hooks }
    if (plan.version === 4) {
      this.target = UNISWAP_V4.poolManager
      this.id = keccak256(
        encodeAbiParameters(parseAbiParameters('address, address, uint24, int24, address'), [
          currency0,
          currency1,
          fee,
          tickSpacing,
          hooks,
        ]),
      )
      return
    }
    const salt =
      plan.version === 2
        ? encodePacked(['address', 'address'], [currency0, currency1])
        : encodeAbiParameters(parseAbiParameters('address, address, uint24'), [currency0, currency1, fee])
    const { bytecode } = artifact(plan.version === 2 ? 'UniswapV2Pair' : 'UniswapV3Pool')
    this.target = getCreate2Address({
      from: plan.factory,
      salt: keccak256(salt),
      bytecode,
    }).toLowerCase() as Address
    this.id = this.target
  }

  get isOpen(): boolean {
    return this.#reserves.size > 0
  }

  /** As `Swapper.sol` takes it. */
  get argument() {
    return { version: this.plan.version, target: this.target, key: this.key }
  }

  /** The share of an input that is left after the fee. */
  get afterFee(): number {
    return 1 - this.plan.fee / 1e6
  }

  other(token: Token): Token {
    return this.tokens[token === this.tokens[0] ? 1 : 0]
  }

  reserve(token: Token): number {
    return this.#reserves.get(token) ?? 0
  }

  add(token: Token, amount: number): void {
    this.#reserves.set(token, this.reserve(token) + amount)
  }

  /** Fills the model at the true price, and gives the position that does the same on the chain. */
  fill() {
    const concentration = this.plan.version === 2 ? 1 : 1 / (1 - 1 / Math.sqrt(RANGE))
    for (const token of this.tokens) this.add(token, (concentration * this.plan.usd) / 2 / token.usd)
    const amounts = this.tokens.map((token) => token.raw(this.reserve(token))) as [bigint, bigint]
    const [raw0, raw1] = [Number(amounts[0]), Number(amounts[1])]
    const { tickSpacing } = this.plan
    const tickAt = (price: number) =>
      Math.round(Math.log(price) / Math.log(1.0001) / tickSpacing) * tickSpacing
    return {
      amounts,
      sqrtPriceX96: BigInt(Math.round(Math.sqrt(raw1 / raw0) * 2 ** 96)),
      ticks: [tickAt(raw1 / raw0 / RANGE), tickAt((raw1 / raw0) * RANGE)],
      liquidity: BigInt(Math.round(Math.sqrt(raw0 * raw1))),
    }
  }

  /** Applies a swap to the model, and gives its output. */
  swap(sold: Token, amount: number): number {
    const bought = this.other(sold)
    const net = amount * this.afterFee
    const output = (this.reserve(bought) * net) / (this.reserve(sold) + net)
    // Only V2 adds its fees to the reserves.
    this.add(sold, this.plan.version === 2 ? amount : net)
    this.add(bought, -output)
    return output
  }
}

/** A token to sell, and the pools that it and its proceeds go through. */
export interface Route {
  sold: Token
  pools: Pool[]
}

/** Each pool of a route with the token that goes into it. */
export function* hops({ sold, pools }: Route): Generator<[Pool, Token]> {
  for (const pool of pools) {
    yield [pool, sold]
    sold = pool.other(sold)
  }
}

/** Applies a route to the model, and gives its legs as `Swapper.sol` takes them, and its output. */
export function travel(route: Route, amount: number) {
  const legs = []
  let bought = route.sold
  for (const [pool, sold] of hops(route)) {
    legs.push({ pool: pool.argument, zeroForOne: sold === pool.tokens[0] })
    amount = pool.swap(sold, amount)
    bought = pool.other(sold)
  }
  return { legs, bought, output: amount }
}
