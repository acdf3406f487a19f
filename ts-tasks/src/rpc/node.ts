import { setTimeout as sleep } from 'node:timers/promises'
import { toNumber } from '../datasets/hex.js'
import type { RpcBlock } from '../datasets/replies.js'
import { IncompleteError, messageOf, UsageError } from '../support/errors.js'
import { counted, log } from '../support/log.js'
import { headerOf } from '../verify/blocks.js'
import { type ChainRules, rulesOf } from '../verify/proofs.js'
import type { Pacing } from './channel.js'
import { Endpoint } from './endpoint.js'
import { ifRefused, isRefusal, RpcError } from './failure.js'
import { call, type Request, type Sender } from './reply.js'
import { Tally } from './tally.js'

/** How far behind the head a block counts as final on a node with no `finalized` tag. */
const DEFAULT_REORG_BUFFER = 7200
/** How long the other endpoints are waited for, once one has answered. */
const STRAGGLER_MS = 10_000

/** An endpoint that is further behind than this cannot stand in for another. */
const NEARLY_LEVEL = 64

export interface NodeOptions extends Pacing {
  reorgBuffer?: number
  /** For a glance at the node, where a failure is not worth waiting out. */
  isGlance?: boolean
}

export interface Probed {
  endpoint: Endpoint
  rules: ChainRules
  head: number
  /** -1 when no block is final yet. A node that is behind answers with nothing, so it is never asked past this. */
  final: number
  /** The last block for which its `eth_getLogs` is believed. It falls when the endpoint is caught out. */
  trustedTo: number
}

async function probe(endpoint: Endpoint, reorgBuffer: number | undefined): Promise<Probed> {
  const number = async (method: string) => {
    const reply = await call(endpoint, method)
    if (Number.isSafeInteger(toNumber(reply))) return toNumber(reply)
    throw new IncompleteError(`${endpoint.name} answered ${method} with something that is not a number`)
  }
  const tagged = (tag: string) =>
    call<RpcBlock>(endpoint, 'eth_getBlockByNumber', [tag, false]).catch(ifRefused)
  const chainId = await number('eth_chainId')
  const [finalized, head] = await Promise.all([tagged('finalized'), number('eth_blockNumber')])
  const buffer = reorgBuffer ?? (finalized ? 0 : DEFAULT_REORG_BUFFER)
  if (!finalized)
    log(`${endpoint.name} names no finalized block, so the last ${counted(buffer, 'block')} are not final`)
  const final = Math.min(head - buffer, finalized ? headerOf(finalized).number : head)
  const rules = rulesOf(chainId, finalized ?? (await tagged('latest')))
  return { endpoint, rules, head, final: Math.max(-1, final), trustedTo: final }
}

async function probeAll(endpoints: Endpoint[], reorgBuffer?: number): Promise<[Probed, ...Probed[]]> {
  const probes = endpoints.map((endpoint) => probe(endpoint, reorgBuffer))
  const late = Promise.any(probes).then(
    () => sleep(STRAGGLER_MS, undefined, { ref: false }),
    () => {},
  )
  const outcomes = await Promise.all(
    probes.map((probing, i) =>
      Promise.race([probing.catch(messageOf), late.then(() => `${endpoints[i]?.name} is slow to answer`)]),
    ),
  )
  const [first, ...others] = outcomes.filter((outcome) => typeof outcome !== 'string')
  const failures = outcomes.filter((outcome) => typeof outcome === 'string')
  await Promise.all(endpoints.filter((_, i) => typeof outcomes[i] === 'string').map((each) => each.close()))
  if (!first)
    throw new IncompleteError(`${failures.join('; ')}. Check RPC_URL, its key and that the node is up.`)
  for (const failure of failures) log(`${failure}. Going on without it.`)
  const stranger = others.find(({ rules }) => rules.chainId !== first.rules.chainId)
  if (!stranger) return [first, ...others]
  const chains = [first, stranger].map(
    ({ endpoint, rules }) => `${endpoint.name} serves chain ${rules.chainId}`,
  )
  throw new UsageError(`${chains.join(' but ')}. List only endpoints of one chain in RPC_URL.`)
}

/** A chain, reached through whichever of its endpoints work. */
export class Node implements AsyncDisposable {
  readonly rules: ChainRules
  readonly chainId: number
  readonly head: number
  /** The last block that may enter the lake. */
  readonly final: number
  #turn = 0

  private constructor(
    readonly probed: [Probed, ...Probed[]],
    readonly tally: Tally,
  ) {
    this.rules = (probed.find(({ rules }) => rules.hashesAsEthereum) ?? probed[0]).rules
    this.chainId = this.rules.chainId
    this.head = Math.max(...probed.map(({ head }) => head))
    this.final = Math.max(...probed.map(({ final }) => final))
  }

  static async connect(urls: URL[], options: NodeOptions = {}): Promise<Node> {
    if (urls.length === 0) {
      throw new UsageError('RPC_URL is not set. Set it in the environment or in .env, or try "ethlake demo".')
    }
    const tally = new Tally()
    let probed: Probed[] = []
    const endpoints = urls.map((url, i) => {
      const hasStandIn = (): boolean => {
        const own = probed.find(({ endpoint }) => endpoint === endpoints[i])
        return probed.some(
          (other) =>
            own && other !== own && other.endpoint.isWell && other.trustedTo >= own.trustedTo - NEARLY_LEVEL,
        )
      }
      return new Endpoint(url, { ...options, tally, isImpatient: () => options.isGlance || hasStandIn() })
    })
    const node = new Node(await probeAll(endpoints, options.reorgBuffer), tally)
    probed = node.probed
    return node
  }

  /** For requests about one block. The endpoints where it is final take turns, and stand in for one another. */
  at(block: number): Sender {
    return { send: (request) => this.#send(request, block) }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all(this.probed.map(({ endpoint }) => endpoint.close()))
  }

  async #send(request: Request, block: number): Promise<Buffer> {
    const able = this.probed.filter(({ final }) => final >= block).map(({ endpoint }) => endpoint)
    able.push(...able.splice(0, this.#turn++ % able.length))
    let failure: unknown
    for (const endpoint of able.sort((a, b) => Number(b.isWell) - Number(a.isWell))) {
      // An endpoint that is down is not waited for just to confirm a refusal.
      if (isRefusal(failure) && !endpoint.isWell) break
      try {
        return await endpoint.send(request)
      } catch (error) {
        if (!(error instanceof RpcError)) throw error
        // A refusal tells the caller what to do next, so it outranks another endpoint's outage.
        if (!failure || isRefusal(error)) failure = error
      }
    }
    throw failure ?? new IncompleteError(`Block ${block} is not final on any endpoint. Try again later.`)
  }
}
