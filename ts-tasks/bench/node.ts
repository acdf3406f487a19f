// A loopback node that serves logs faster than any client can take them, or else with a provider's limits.
// It prints its URL. A GET gives the calls since the last one, and may set the limits.
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { toQuantity } from '../src/datasets/replies.js'
import { Blocks } from './blocks.js'
import { FIRST_BLOCK, reachOf, type Shape } from './chain.js'

export interface Limits {
  latencyMs: number
  /** Each call of a batch counts, in windows of one second. */
  perSecond: number
  mostLogs: number
  /** Whether refusals suggest a range, and say when to retry. */
  hints: boolean
}

export interface Calls {
  throttled: number
  /** By method. Those refused for their size count too. */
  taken: Record<string, number>
}

interface Call {
  id: unknown
  method: string
  params?: [never] | null
}

const shape: Shape = JSON.parse(process.argv[2] ?? '')
const blocks = new Blocks(shape)
const HEAD = FIRST_BLOCK + 50_000_000
let limits: Limits | undefined
let calls: Calls = { throttled: 0, taken: {} }
let window = { second: 0, calls: 0 }

const RESULTS: Record<string, (param: never) => unknown> = {
  eth_chainId: () => '0x1',
  eth_blockNumber: () => toQuantity(HEAD),
  eth_getBlockByNumber: (tag: string) => blocks.header(tag.startsWith('0x') ? Number(tag) : HEAD),
  eth_getBlockReceipts: (tag: string) => blocks.receipts(Number(tag)),
  eth_getCode: () => '0x00',
}

function isThrottled(): boolean {
  const second = Math.floor(performance.now() / 1000)
  if (second > window.second) window = { second, calls: 0 }
  return ++window.calls > (limits?.perSecond ?? window.calls)
}

function answer({ id, method, params }: Call): Buffer[] {
  const param = params?.[0] as never
  const opening = Buffer.from(`{"jsonrpc":"2.0","id":${JSON.stringify(id)},`)
  const refusal = (message: string) => [
    opening,
    Buffer.from(`"error":${JSON.stringify({ code: -32005, message })}}`),
  ]
  if (isThrottled()) {
    calls.throttled++
    return refusal('Too Many Requests')
  }
  calls.taken[method] = (calls.taken[method] ?? 0) + 1
  if (method === 'eth_call') return refusal('historical state is not available')
  if (method !== 'eth_getLogs')
    return [opening, Buffer.from(`"result":${JSON.stringify(RESULTS[method]?.(param) ?? null)}}`)]

  const { fromBlock, toBlock } = param
  const [from, to] = [Number(fromBlock), Number(toBlock)]
  const reach = limits ? reachOf(shape, from, to, limits.mostLogs) : to
  const hint = limits?.hints ? `. Try with this block range [${toQuantity(from)}, ${toQuantity(reach)}].` : ''
  if (reach < to) return refusal(`query returned more than ${limits?.mostLogs} results${hint}`)
  return [opening, Buffer.from('"result":[') as Buffer].concat(blocks.renderLogs(from, to), Buffer.from(']}'))
}

const server = createServer(async (request, response) => {
  response.setHeader('content-type', 'application/json')
  if (request.method === 'GET') {
    response.end(JSON.stringify(calls))
    calls = { throttled: 0, taken: {} }
    limits = JSON.parse(request.headers.limits?.toString() ?? 'null') ?? undefined
    return
  }
  const body: Call | Call[] = JSON.parse(await text(request))
  const latency = limits && sleep(limits.latencyMs)
  const throttledBefore = calls.throttled
  const replies = [body].flat().map(answer)
  if (calls.throttled > throttledBefore) response.writeHead(429, limits?.hints ? { 'retry-after': '1' } : {})
  const [open, comma, close] = [...'[,]'].map((mark) => Buffer.from(mark)) as [Buffer, Buffer, Buffer]
  const listed = () =>
    ([] as Buffer[]).concat(...replies.flatMap((reply, i) => [[i > 0 ? comma : open], reply]), close)
  const content = Buffer.concat(Array.isArray(body) ? listed() : (replies[0] as Buffer[]))
  await latency
  response.end(content)
})
// A busy client may reuse a connection just as it is closed for being idle, which would fail its request.
server.keepAliveTimeout = 0
server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}`))
