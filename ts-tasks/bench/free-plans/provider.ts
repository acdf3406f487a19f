/** A loopback node that serves the chain under a plan's limits. */
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Hex } from 'viem'
import { toQuantity } from '../../src/datasets/replies.js'
import { numbers } from '../../src/support/intervals.js'
import type { Chain } from './chain.js'
import { FIRST_BLOCK, LAST_BLOCK } from './day.js'
import { Meter } from './meter.js'
import type { Plan, Refusal } from './plans.js'
import { CallError, type State } from './state.js'

interface Call {
  id: unknown
  method: string
  params?: never[]
}

interface LogFilter {
  fromBlock: string
  toBlock: string
  address: string | string[]
}

type Answer = Refusal | { status: 200; result: unknown }

const LATENCY_MS = 50
const HEAD = LAST_BLOCK + 64
const ok = (result: unknown): Answer => ({ status: 200, result })

function methodsOf(plan: Plan, chain: Chain, state: State): Record<string, (...params: never[]) => Answer> {
  const numberOf = (tag: string | { blockHash: string }) =>
    typeof tag === 'string'
      ? ({ latest: HEAD, finalized: LAST_BLOCK }[tag] ?? Number(tag))
      : (chain.numbers.get(tag.blockHash) as number)

  function logs({ fromBlock, toBlock, address }: LogFilter): Answer {
    const [from, to, emitters] = [Number(fromBlock), Number(toBlock), new Set([address].flat())]
    const isWanted = (log: { address: string }) => emitters.has(log.address)
    const reach = (most: number) => {
      let logs = 0
      for (let block = from; block <= to; block++) {
        logs += chain.day.transactions[block - FIRST_BLOCK]?.flat().filter(isWanted).length ?? 0
        if (logs > most) return block - 1
      }
      return to
    }
    return (
      plan.refuseLogs(from, to, reach) ??
      ok(numbers([from, to]).flatMap((block) => chain.logs(block).filter(isWanted)))
    )
  }

  return {
    eth_chainId: () => ok('0x1'),
    eth_blockNumber: () => ok(toQuantity(HEAD)),
    eth_getBlockByNumber: (tag: string) => ok(chain.block(numberOf(tag))),
    eth_getBlockReceipts: (tag: string) => ok(chain.receipts(numberOf(tag))),
    eth_getTransactionReceipt: (hash: string) => ok(chain.receipt(hash)),
    eth_getCode: (address: string) => ok(state.code(address)),
    eth_getLogs: logs,
    eth_call({ to, data }: { to: string; data: Hex }, tag: string) {
      try {
        return ok(state.call(to, data, numberOf(tag)))
      } catch (error) {
        if (!(error instanceof CallError)) throw error
        return { status: 200, error: { code: -32000, message: error.message } }
      }
    },
  }
}

export async function startProvider(
  plan: Plan,
  chain: Chain,
  state: State,
): Promise<{ url: string; meter: Meter } & AsyncDisposable> {
  const [meter, methods] = [new Meter(plan), methodsOf(plan, chain, state)]
  function answer({ method, params = [] }: Call): Answer {
    const run = methods[method]
    if (!run) throw new Error(`The benchmark's node lacks ${method}`)
    return run(...params)
  }
  const server = createServer(async (request, response) => {
    const body = (await json(request)) as Call | Call[]
    const latency = sleep(LATENCY_MS)
    const calls = [body].flat()
    // All are let in or turned away at one moment, however long they then take.
    const admitted = calls.map(({ method }) => meter.admits(method))
    if (Array.isArray(body) && admitted.includes(true)) meter.chargeBatch()
    const answers = calls.map((call, i) => (admitted[i] ? answer(call) : plan.throttled))
    const replies = answers.map(({ status: _, ...outcome }, i) => ({
      jsonrpc: '2.0',
      id: calls[i]?.id,
      ...outcome,
    }))
    const content = JSON.stringify(Array.isArray(body) ? replies : replies[0])
    await latency
    response
      .writeHead(Math.min(...answers.map(({ status }) => status)), { 'content-type': 'application/json' })
      .end(content)
  })
  server.keepAliveTimeout = 0
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  return { url, meter, [Symbol.asyncDispose]: () => server[Symbol.asyncDispose]() }
}
