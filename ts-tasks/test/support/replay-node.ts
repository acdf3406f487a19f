import { numberToHex } from 'viem'
import { UNISWAP_V4, WBTC_CONTRACTS } from '../../src/config/mainnet.js'
import { logsIn } from './chain.js'
import { serve } from './servers.js'
import { answerCall } from './token-state.js'

/** Unless they are listed in `deployed`. */
const ABSENT = [...Object.values(WBTC_CONTRACTS), UNISWAP_V4.poolManager]

const allows = (wanted, value) => wanted == null || [wanted].flat().includes(value)

/**
 * Serves the given blocks over JSON-RPC. Its fields may be changed while it runs. `intercept(call, answer)` may return
 * `{ result }`, `{ error }`, `{ status, body, headers }` or `{ send(response) }` to reply in the node's place.
 * `reorder(replies)` may change a batch's replies.
 */
export async function replayNode(blocks, options = {}) {
  const node = { blocks, chainId: 1337, finalized: undefined, intercept: undefined, calls: [], ...options }
  const head = () => node.blocks.at(-1).number
  const find = (tag) => {
    const number = { latest: head(), finalized: node.finalized ?? head() }[tag] ?? Number(tag)
    const guess = node.blocks[number - node.blocks[0].number]
    return guess?.number === number ? guess : node.blocks.find((entry) => entry.number === number)
  }
  const methods = {
    eth_chainId: () => numberToHex(node.chainId),
    eth_blockNumber: () => numberToHex(head()),
    eth_getCode: (address) => (ABSENT.includes(address) && !node.deployed?.includes(address) ? '0x' : '0x60'),
    eth_call(call, tag) {
      const named = tag.blockHash && node.blocks.findLast(({ block }) => block.hash === tag.blockHash)
      return answerCall(node, call, named?.number ?? (tag === 'latest' ? head() : Number(tag)))
    },
    eth_getBlockByNumber(tag, full) {
      const block = find(tag)?.block
      return block && !full ? { ...block, transactions: block.transactions.map(({ hash }) => hash) } : block
    },
    eth_getBlockReceipts: (tag) => find(tag)?.receipts,
    eth_getTransactionReceipt: (hash) =>
      node.blocks.flatMap(({ receipts }) => receipts).find((r) => r.transactionHash === hash),
    eth_getLogs: ({ fromBlock, toBlock, address, topics = [] }) =>
      logsIn(node.blocks, Number(fromBlock), Number(toBlock)).filter(
        (log) =>
          allows(address, log.address) &&
          topics.every((topic, i) => i < log.topics.length && allows(topic, log.topics[i])),
      ),
    trace_block: (tag) => find(tag)?.traces,
    debug_traceBlockByNumber: (tag) => find(tag)?.callTraces,
  }

  async function respond({ id, method, params }, incoming, batch) {
    const call = {
      method,
      params,
      batch,
      path: incoming.url,
      headers: incoming.headers,
      socket: incoming.socket,
    }
    if (method === 'eth_getLogs') call.range = [Number(params[0].fromBlock), Number(params[0].toBlock)]
    node.calls.push(call)
    const answer = () => structuredClone(methods[method](...params) ?? null)
    const reply =
      (await node.intercept?.(call, answer)) ?? (methods[method] ? { result: answer() } : notFound(method))
    const { status, headers, body, send, ...message } = reply
    return {
      status,
      headers,
      send,
      isRaw: body !== undefined,
      body: body ?? JSON.stringify({ jsonrpc: '2.0', id, ...message }),
    }
  }

  const server = await serve(async (incoming, text, response) => {
    const request = JSON.parse(text)
    const batch = Array.isArray(request) ? request : undefined
    const replies = await Promise.all([request].flat().map((call) => respond(call, incoming, batch)))
    // A raw body, or a reply that the test sends itself, stands for the whole batch.
    const whole = batch ? replies.find(({ isRaw, send }) => isRaw || send) : replies[0]
    if (whole?.send) return whole.send(response)
    const { status = 200, headers } = whole ?? replies.find((reply) => reply.status) ?? {}
    const bodies = (node.reorder?.(replies) ?? replies).map(({ body }) => body)
    return response.writeHead(status, headers).end(whole?.body ?? `[${bodies}]`)
  })
  return Object.assign(node, server, {
    callsOf: (method) => node.calls.filter((call) => call.method === method),
  })
}

export const notFound = (method) => ({
  error: { code: -32601, message: `the method ${method} does not exist/is not available` },
})
