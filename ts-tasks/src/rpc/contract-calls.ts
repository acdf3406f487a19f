/** `eth_call`, many at a time where the chain has Multicall3. */
import pMap from 'p-map'
import pRetry from 'p-retry'
import { MULTICALL3 } from '../config/mainnet.js'
import { toQuantity } from '../datasets/replies.js'
import { chunked } from '../support/collections.js'
import { BadReplyError } from '../support/errors.js'
import { isKind, isRefusal, mayGoAnotherWay, RpcError } from './failure.js'
import type { Node } from './node.js'
import { resultOf } from './reply.js'
import type { Purpose } from './tally.js'

type Hex = `0x${string}`

export interface Call {
  to: string
  data: string
}

/** With a hash, the node is asked by hash. */
export interface At {
  number: number
  hash?: string
}

/** Undefined where the call reverts. An address with no code answers `0x`. */
type Output = Hex | undefined

/** About 3 million gas and 230 kB, which providers take. Fewer than the least are as well asked plainly. */
const [MOST_IN_MULTICALL, LEAST_IN_MULTICALL] = [500, 3]
/** An unknown contract may burn all the gas, and its whole bundle has to be asked again in parts. */
const MOST_STRANGERS = 200
const PARALLEL = { multicalls: 8, calls: 256 }

const isRevert = (error: unknown) =>
  isRefusal(error) && /revert|invalid.?(opcode|jump)|out of gas|VM (execution )?error/i.test(error.message)

export class ContractCalls {
  #perMulticall = MOST_IN_MULTICALL
  #noMulticallUpTo = -1

  constructor(
    private readonly node: Node,
    private readonly purpose: Purpose,
  ) {}

  /** Throws where the node has no state for the block. */
  async one(call: Call, at: At): Promise<Output> {
    try {
      return await this.#send(call, at, 4)
    } catch (error) {
      if (isRevert(error)) return undefined
      throw error
    }
  }

  /** `areStrangers`: the contracts may be anything, so it is no surprise when they fail. */
  async all(calls: Call[], at: At, { areStrangers = false } = {}): Promise<Output[]> {
    const size = Math.min(this.#perMulticall, areStrangers ? MOST_STRANGERS : MOST_IN_MULTICALL)
    const [first = [], ...others] = chunked(calls, Math.max(1, size))
    const ask = (bundle: Call[]) => this.#bundled(bundle, at, areStrangers)
    // The first shows whether there is a Multicall3, and how much the node takes.
    const bundled = [
      await ask(first),
      ...(await pMap(others, ask, { concurrency: PARALLEL.multicalls })),
    ].flat()
    const complete = async (call: Call, i: number) => {
      if (bundled[i] || (areStrangers && bundled[i] === false)) return bundled[i] || undefined
      return this.one(call, at).catch((error) => {
        // Nodes have too many words for a contract that breaks down to know them all.
        if (areStrangers && isKind(error, 'refused')) return undefined
        throw error
      })
    }
    return pMap(calls, complete, { concurrency: PARALLEL.calls })
  }

  /** False for a call that failed, and undefined for one that Multicall3 could not be asked. */
  async #bundled(calls: Call[], at: At, areStrangers: boolean): Promise<(Hex | false | undefined)[]> {
    const unasked = calls.map(() => undefined)
    if (calls.length < LEAST_IN_MULTICALL || at.number <= this.#noMulticallUpTo) return unasked
    const quarter = Math.ceil(calls.length / 4)
    if (calls.length <= this.#perMulticall) {
      try {
        return (await this.#multicall(calls, at)) ?? unasked
      } catch (error) {
        if (!mayGoAnotherWay(error)) throw error
        if (!areStrangers) this.#perMulticall = Math.min(this.#perMulticall, quarter)
      }
    }
    const ask = (part: Call[]) => this.#bundled(part, at, areStrangers)
    return (await pMap(chunked(calls, quarter), ask, { concurrency: 1 })).flat()
  }

  async #multicall(calls: Call[], at: At): Promise<(Hex | false)[] | undefined> {
    const { decodeFunctionResult, encodeFunctionData, multicall3Abi } = await import('viem')
    const aggregate = { abi: multicall3Abi, functionName: 'aggregate3' } as const
    const args = [
      calls.map(({ to, data }) => ({ target: to as Hex, allowFailure: true, callData: data as Hex })),
    ] as const
    const data = await this.#send({ to: MULTICALL3, data: encodeFunctionData({ ...aggregate, args }) }, at, 1)
    try {
      const results = decodeFunctionResult({ ...aggregate, data })
      if (results.length === calls.length)
        return results.map(({ success, returnData }) => success && returnData)
    } catch {
      // Whatever is at that address is not Multicall3.
    }
    this.#noMulticallUpTo = Math.max(this.#noMulticallUpTo, at.number)
    return undefined
  }

  #send({ to, data }: Call, { number, hash }: At, retries: number): Promise<Hex> {
    const attempt = async () => {
      const body = await this.node.at(number).send({
        method: 'eth_call',
        params: [{ to, data }, hash ? { blockHash: hash } : toQuantity(number)],
        isSmall: to !== MULTICALL3,
        hasAlternative: true,
        purpose: this.purpose,
      })
      const reply = resultOf<Hex>(body)
      if (reply === null)
        throw new RpcError('pruned', `the node answered eth_call at block ${number} with null`)
      if (!/^0x([0-9a-f]{2})*$/i.test(reply)) throw new BadReplyError('the reply to eth_call is not hex')
      return reply.toLowerCase() as Hex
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
