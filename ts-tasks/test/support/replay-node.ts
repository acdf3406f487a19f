import { numberToHex } from 'viem'
import { logsIn } from './chain.js'
import { serve } from './servers.js'

const allows = (wanted, value) => wanted == null || [wanted].flat().includes(value)

/**
 * Serves the given blocks over JSON-RPC. Its fields may be changed while it runs. `intercept(call, answer)` may return
 * `{ result }`, `{ error }` or `{ status, body, headers }` to reply in the node's place.
 */
export async function replayNode(blocks, options = {}) {
  const node = { blocks, chainId: 1337, finalized: undefined, intercept: undefined, calls: [], ...options }
  const head = () => node.blocks.at(-1).number
  const find = (tag) => {
    const number = { latest: head(), finalized: node.finalized ?? head() }[tag] ?? Number(tag)
    return node.blocks.find((entry) => entry.number === number)
  }
  const methods = {
    eth_chainId: () => numberToHex(node.chainId),
    eth_blockNumber: () => numberToHex(head()),
    eth_getCode: () => '0x60',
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

  const server = await serve(async (incoming, body, response) => {
    const { id, method, params } = JSON.parse(body)
    const call = { method, params, path: incoming.url, headers: incoming.headers, socket: incoming.socket }
    if (method === 'eth_getLogs') call.range = [Number(params[0].fromBlock), Number(params[0].toBlock)]
    node.calls.push(call)
    const answer = () => structuredClone(methods[method](...params) ?? null)
    const reply =
      (await node.intercept?.(call, answer)) ?? (methods[method] ? { result: answer() } : notFound(method))
    const { status = 200, headers, body: raw, ...message } = reply
    response.writeHead(status, headers).end(raw ?? JSON.stringify({ jsonrpc: '2.0', id, ...message }))
  })
  return Object.assign(node, server, {
    callsOf: (method) => node.calls.filter((call) => call.method === method),
  })
}

export const notFound = (method) => ({
  error: { code: -32601, message: `the method ${method} does not exist/is not available` },
})
