/** A token's supply and balances at a block. */
import pMap from 'p-map'
import pRetry from 'p-retry'
import { toQuantity } from '../datasets/replies.js'
import { BadReplyError } from '../support/errors.js'
import { isKind, isRefusal, mayGoAnotherWay, RpcError } from './failure.js'
import type { Node } from './node.js'
import { resultOf } from './reply.js'

type Hex = `0x${string}`

const MULTICALL3 = '0xca11bde05977b3631167028862be2a173976ca11'
const SELECTORS = { totalSupply: '0x18160ddd', balanceOf: '0x70a08231' } as const
/** About 3 million gas and 230 kB, which providers take. Fewer than the least are as well asked plainly. */
const [MOST_IN_MULTICALL, LEAST_IN_MULTICALL] = [500, 3]
const PARALLEL = { multicalls: 8, calls: 256 }

const isRevert = (error: unknown) => isRefusal(error) && /revert/i.test(error.message)

/** An address with no code, as a token is before it is deployed, answers with nothing. */
const amountIn = (reply: Hex) => (reply.length < 66 ? undefined : BigInt(reply.slice(0, 66)))

export class Balances {
  #perMulticall = MOST_IN_MULTICALL
  #noMulticallUpTo = -1

  constructor(
    private readonly node: Node,
    private readonly token: Hex,
  ) {}

  /** Undefined where the token does not answer. Throws where the node has no state for the block. */
  totalSupply(block: number): Promise<bigint | undefined> {
    return this.#plainly(SELECTORS.totalSupply, block)
  }

  async of(holders: string[], block: number): Promise<bigint[]> {
    const calls = holders.map((holder): Hex => `${SELECTORS.balanceOf}${holder.slice(2).padStart(64, '0')}`)
    const amounts = await this.#bundled(calls, block)
    const complete = async (data: Hex, i: number) => amounts[i] ?? (await this.#plainly(data, block)) ?? 0n
    return pMap(calls, complete, { concurrency: PARALLEL.calls })
  }

  /** As many answers as Multicall3 gives. It does not exist on every chain, nor at every block. */
  async #bundled(calls: Hex[], block: number): Promise<(bigint | undefined)[]> {
    const size = Math.min(calls.length, this.#perMulticall)
    if (size < LEAST_IN_MULTICALL || block <= this.#noMulticallUpTo) return []
    const bundles = Array.from({ length: Math.ceil(calls.length / size) }, (_, i) =>
      calls.slice(i * size, (i + 1) * size),
    )
    try {
      const first = await this.#multicall(bundles[0] as Hex[], block)
      if (first.length === 0) return []
      const others = await pMap(bundles.slice(1), (bundle) => this.#multicall(bundle, block), {
        concurrency: PARALLEL.multicalls,
      })
      return [first, ...others].flatMap((amounts) => Array.from({ length: size }, (_, i) => amounts[i]))
    } catch (error) {
      if (!mayGoAnotherWay(error)) throw error
      this.#perMulticall = Math.floor(size / 4)
      return this.#bundled(calls, block)
    }
  }

  async #multicall(calls: Hex[], block: number): Promise<(bigint | undefined)[]> {
    const { decodeFunctionResult, encodeFunctionData, multicall3Abi } = await import('viem')
    const aggregate = { abi: multicall3Abi, functionName: 'aggregate3' } as const
    const args = [calls.map((callData) => ({ target: this.token, allowFailure: true, callData }))] as const
    const data = await this.#call(MULTICALL3, encodeFunctionData({ ...aggregate, args }), block, 1)
    try {
      const results = decodeFunctionResult({ ...aggregate, data })
      if (results.length === calls.length)
        return results.map(({ success, returnData }) => (success ? (amountIn(returnData) ?? 0n) : undefined))
    } catch {
      // Whatever is at that address is not Multicall3.
    }
    this.#noMulticallUpTo = Math.max(this.#noMulticallUpTo, block)
    return []
  }

  async #plainly(data: Hex, block: number): Promise<bigint | undefined> {
    try {
      return amountIn(await this.#call(this.token, data, block, 4))
    } catch (error) {
      if (isRevert(error)) return undefined
      throw error
    }
  }

  #call(to: Hex, data: Hex, block: number, retries: number): Promise<Hex> {
    const attempt = async () => {
      const body = await this.node.at(block).send({
        method: 'eth_call',
        params: [{ to, data }, toQuantity(block)],
        isSmall: to === this.token,
        hasAlternative: true,
        purpose: 'reconciliation',
      })
      const reply = resultOf<Hex>(body)
      if (reply === null)
        throw new RpcError('pruned', `the node answered eth_call at block ${block} with null`)
      if (!/^0x([0-9a-f]{2})*$/i.test(reply)) throw new BadReplyError('the reply to eth_call is not hex')
      return reply
    }
    return pRetry(attempt, {
      retries,
      minTimeout: 50,
      // Behind a load balancer, the next backend may have what this one lacks.
      shouldRetry: ({ error, attemptNumber }) =>
        isKind(error, 'pruned', 'unsupported')
          ? attemptNumber < 3
          : mayGoAnotherWay(error) && !isRevert(error),
    })
  }
}
