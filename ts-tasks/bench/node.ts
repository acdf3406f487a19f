// A loopback node that serves WBTC-shaped Transfer logs faster than any client can take them. It prints its URL.
import { createHash } from 'node:crypto'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { WBTC } from '../src/config/wbtc.js'
import { erc20Transfers } from '../src/datasets/erc20-transfers.js'
import { toQuantity } from '../src/datasets/replies.js'
import { FIRST_BLOCK, logsInBlock, type Shape } from './chain.js'

const shape: Shape = JSON.parse(process.argv[2] ?? '')
/** Logs repeat only after this many, which is more than a Parquet page holds, so compression is not flattered. */
const DISTINCT_LOGS = 200_000
const HOLDERS = 20_000
const HEAD = FIRST_BLOCK + 50_000_000

const digest = (seed: string) => createHash('sha256').update(seed).digest('hex')
const timeOf = (block: number) => 1_680_000_000 + 12 * (block - FIRST_BLOCK)
const hashOf = (block: number) => `0x${digest(`block ${block}`)}`
const word = (hex: string) => `0x${hex.padStart(64, '0')}`

function renderLog(i: number): Buffer {
  const random = digest(`log ${i}`)
  const fraction = (at: number) => Number.parseInt(random.slice(at, at + 6), 16) / 2 ** 24
  const holder = (at: number) =>
    word(digest(`holder ${Math.floor(fraction(at) ** 3 * HOLDERS)}`).slice(0, 40))
  const log = {
    address: WBTC.address,
    topics: [erc20Transfers.topic0, holder(0), holder(6)],
    data: word(random.slice(12, 18 + (i % 4))),
    transactionHash: `0x${digest(`transaction ${i >> 1}`)}`,
    removed: false,
  }
  return Buffer.from(JSON.stringify(log).slice(0, -1))
}

const logs = Array.from({ length: DISTINCT_LOGS }, (_, i) => renderLog(i))
const positions = Array.from({ length: 2 * shape.logsPerBlock + 1 }, (_, i) =>
  Buffer.from(`,"transactionIndex":"${toQuantity(i >> 1)}","logIndex":"${toQuantity(3 * i)}"},`),
)

function renderLogs(id: unknown, from: number, to: number): Buffer {
  const pieces = [Buffer.from(`{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":[`)] as Buffer[]
  for (let block = from; block <= to; block++) {
    const context = Buffer.from(
      `,"blockNumber":"${toQuantity(block)}","blockHash":"${hashOf(block)}","blockTimestamp":"${toQuantity(timeOf(block))}"`,
    )
    const start = block * 2 * shape.logsPerBlock
    for (let i = 0, count = logsInBlock(shape, block); i < count; i++) {
      pieces.push(logs[(start + i) % DISTINCT_LOGS] as Buffer, context, positions[i] as Buffer)
    }
  }
  if (pieces.length > 1) pieces.push((pieces.pop() as Buffer).subarray(0, -1))
  pieces.push(Buffer.from(']}'))
  return Buffer.concat(pieces)
}

function header(tag: string) {
  const block = tag.startsWith('0x') ? Number(tag) : HEAD
  const timestamp = toQuantity(Math.max(0, timeOf(block)))
  return {
    number: toQuantity(block),
    hash: hashOf(block),
    parentHash: hashOf(block - 1),
    timestamp,
    transactions: [],
  }
}

const server = createServer(async (request, response) => {
  const { id, method, params } = JSON.parse(await text(request))
  response.setHeader('content-type', 'application/json')
  if (method === 'eth_getLogs')
    return response.end(renderLogs(id, Number(params[0].fromBlock), Number(params[0].toBlock)))
  const answers: Record<string, () => unknown> = {
    eth_chainId: () => '0x1',
    eth_blockNumber: () => toQuantity(HEAD),
    eth_getBlockByNumber: () => header(params[0]),
    eth_getCode: () => '0x00',
  }
  return response.end(JSON.stringify({ jsonrpc: '2.0', id, result: answers[method]?.() ?? null }))
})
// A busy client may reuse a connection just as it is closed for being idle, which would fail its request.
server.keepAliveTimeout = 0
server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}`))
