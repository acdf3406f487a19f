import { setMaxListeners } from 'node:events'
import { toNumber } from '../datasets/hex.js'
import { type RpcBlock, toQuantity } from '../datasets/replies.js'
import { sum } from '../support/collections.js'
import { IncompleteError, messageOf, UsageError } from '../support/errors.js'
import { counted, log } from '../support/log.js'
import { checkHeader, type Header, headerOf } from '../verify/blocks.js'
import { DEFAULT_CONCURRENCY, Endpoint, type Pacing, type Request } from './endpoint.js'
import { ifRefused, RpcError } from './failure.js'
import { briefly, call, resultOf, type Sender } from './reply.js'

/** How far behind the head a block counts as final on a node with no `finalized` tag. */
const DEFAULT_REORG_BUFFER = 7200

export interface NodeOptions extends Pacing {
  reorgBuffer?: number
}

interface Probed {
  endpoint: Endpoint
  chainId: number
  head: number
  /** -1 when no block is final yet. */
  final: number
}

/** Undefined where the node does not have the block, as with a pruned node's genesis. */
export async function findHeader(sender: Sender, block: number): Promise<Header | undefined> {
  const reply = await call<RpcBlock>(sender, 'eth_getBlockByNumber', [toQuantity(block), false]).catch(
    ifRefused,
  )
  return reply ? checkHeader(reply, block) : undefined
}

export const fetchHeader = (sender: Sender, block: number): Promise<Header> =>
  briefly(async () => {
    const body = await sender.send({ method: 'eth_getBlockByNumber', params: [toQuantity(block), false] })
    return checkHeader(resultOf<RpcBlock>(body), block)
  })

async function probe(endpoint: Endpoint, reorgBuffer: number | undefined): Promise<Probed> {
  const number = async (method: string) => {
    const reply = await call(endpoint, method)
    if (Number.isSafeInteger(toNumber(reply))) return toNumber(reply)
    throw new IncompleteError(`${endpoint.name} answered ${method} with something that is not a number`)
  }
  const chainId = await number('eth_chainId')
  const [finalized, head] = await Promise.all([
    call<RpcBlock>(endpoint, 'eth_getBlockByNumber', ['finalized', false]).catch(ifRefused),
    number('eth_blockNumber'),
  ])
  const buffer = reorgBuffer ?? (finalized ? 0 : DEFAULT_REORG_BUFFER)
  if (!finalized)
    log(`${endpoint.name} names no finalized block, so the last ${counted(buffer, 'block')} are not final`)
  const final = Math.min(head - buffer, finalized ? headerOf(finalized).number : head)
  return { endpoint, chainId, head, final: Math.max(-1, final) }
}

/** A chain, reached through the first of its endpoints that works. */
export class Node implements Sender, AsyncDisposable {
  readonly chainId: number
  readonly head: number
  /** The last block that may enter the lake. */
  readonly final: number
  readonly concurrency: number
  readonly #endpoints: Probed[]
  readonly #closing = new AbortController()

  private constructor(endpoints: [Probed, ...Probed[]], options: NodeOptions) {
    this.#endpoints = endpoints
    this.chainId = endpoints[0].chainId
    this.head = Math.max(...endpoints.map(({ head }) => head))
    this.final = Math.max(...endpoints.map(({ final }) => final))
    this.concurrency = options.maxConcurrentRequests ?? DEFAULT_CONCURRENCY
    setMaxListeners(0, this.#closing.signal)
  }

  static async connect(urls: URL[], options: NodeOptions = {}): Promise<Node> {
    if (urls.length === 0) {
      throw new UsageError('RPC_URL is not set. Set it in the environment or in .env, or try "ethlake demo".')
    }
    const endpoints = urls.map((url) => new Endpoint(url, options))
    const outcomes = await Promise.allSettled(
      endpoints.map((endpoint) => probe(endpoint, options.reorgBuffer)),
    )
    const [first, ...others] = outcomes.flatMap((outcome) =>
      outcome.status === 'fulfilled' ? outcome.value : [],
    )
    const failures = outcomes.flatMap((outcome) =>
      outcome.status === 'rejected' ? messageOf(outcome.reason) : [],
    )
    if (!first)
      throw new IncompleteError(`${failures.join('; ')}. Check RPC_URL, its key and that the node is up.`)
    for (const failure of failures) log(`${failure}. Going on without it.`)
    const stranger = others.find(({ chainId }) => chainId !== first.chainId)
    if (stranger) {
      const chains = [first, stranger].map(
        ({ endpoint, chainId }) => `${endpoint.name} serves chain ${chainId}`,
      )
      throw new UsageError(`${chains.join(' but ')}. List only endpoints of one chain in RPC_URL.`)
    }
    return new Node([first, ...others], options)
  }

  get endpoints(): Endpoint[] {
    return this.#endpoints.map(({ endpoint }) => endpoint)
  }

  /** A node that is behind answers with nothing rather than an error, so it is never asked for `lastBlock`. */
  async send(request: Request & { lastBlock?: number }): Promise<Buffer> {
    const able = this.#endpoints.filter(({ final }) => final >= (request.lastBlock ?? -1))
    let failure: unknown
    for (const candidate of able) {
      try {
        return await candidate.endpoint.send({ ...request, signal: this.#closing.signal })
      } catch (error) {
        if (!(error instanceof RpcError)) throw error
        // A refusal tells the caller what to do next, so it outranks another endpoint's outage.
        if (!failure || error.kind === 'refused') failure = error
        if (error.kind !== 'refused')
          this.#endpoints.push(...this.#endpoints.splice(this.#endpoints.indexOf(candidate), 1))
      }
    }
    throw (
      failure ??
      new IncompleteError(`Block ${request.lastBlock} is not final on any endpoint. Try again later.`)
    )
  }

  /** For requests about one block, which only endpoints where it is final may answer. */
  at(block: number): Sender {
    return { send: (request) => this.send({ ...request, lastBlock: block }) }
  }

  describeCalls(): string {
    const methods = [...new Set(this.endpoints.flatMap(({ calls }) => [...calls.keys()]))].sort()
    const totals = methods.map((method) => sum(this.endpoints.map(({ calls }) => calls.get(method) ?? 0)))
    return `${counted(sum(totals), 'RPC call')}: ${methods.map((method, i) => `${method} ${totals[i]}`).join(', ')}`
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#closing.abort()
    await Promise.all(this.endpoints.map((endpoint) => endpoint.close()))
  }
}
