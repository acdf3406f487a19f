import type { BlockPart } from '../../datasets/dataset.js'
import { hashOf, type RpcBlock, toQuantity } from '../../datasets/replies.js'
import { isRefusal, RpcError } from '../../rpc/failure.js'
import { briefly, resultOf, type Sender } from '../../rpc/reply.js'
import { checkHeader } from '../../verify/blocks.js'
import type { BlockReplies } from './decode.js'

type Way<T> = (sender: Sender, number: number, block: Promise<Buffer>) => Promise<T>

/** Keeps to the first way that the node accepts, so that one job's rows all come the same way. */
function eitherWay<T>(preferred: Way<T>, other: Way<T>): Way<T> {
  let chosen: Promise<Way<T>> | undefined
  return async (...args) => {
    if (chosen) return (await chosen)(...args)
    const tryWay = async (way: Way<T>) => ({ way, value: await briefly(() => way(...args)) })
    const trial = tryWay(preferred).catch(async (refusal) => {
      if (!isRefusal(refusal)) throw refusal
      return tryWay(other).catch((error) => {
        throw isRefusal(error) ? new RpcError('refused', `${refusal.message}, and ${error.message}`) : error
      })
    })
    chosen = trial.then(({ way }) => way)
    chosen.catch(() => {
      chosen = undefined
    })
    return (await trial).value
  }
}

const blockReceipts: Way<Buffer[]> = async (sender, number) => [
  await sender.send({ method: 'eth_getBlockReceipts', params: [toQuantity(number)] }),
]

const singleReceipts: Way<Buffer[]> = async (sender, number, body) => {
  const block = resultOf<RpcBlock>(await body)
  checkHeader(block, number)
  const hashes = block?.transactions.map(hashOf) ?? []
  return Promise.all(
    hashes.map((hash) => sender.send({ method: 'eth_getTransactionReceipt', params: [hash] })),
  )
}

const parityTraces: Way<BlockReplies['traces']> = async (sender, number) => ({
  format: 'trace_block',
  body: await sender.send({ method: 'trace_block', params: [toQuantity(number)] }),
})

const gethTraces: Way<BlockReplies['traces']> = async (sender, number) => ({
  format: 'callTracer',
  body: await sender.send({
    method: 'debug_traceBlockByNumber',
    params: [toQuantity(number), { tracer: 'callTracer' }],
  }),
})

/** Asks for a block and the given parts of it, by whichever methods the node has. */
export function blockCalls(parts: BlockPart[]): (sender: Sender, number: number) => Promise<BlockReplies> {
  const fetchReceipts = eitherWay(blockReceipts, singleReceipts)
  const fetchTraces = eitherWay(parityTraces, gethTraces)
  return async (sender, number) => {
    const body = sender.send({
      method: 'eth_getBlockByNumber',
      params: [toQuantity(number), parts.includes('transactions')],
    })
    const [block, receipts, traces] = await Promise.all([
      body,
      parts.includes('receipts') ? fetchReceipts(sender, number, body) : undefined,
      // Genesis ran nothing, and geth refuses to trace it.
      parts.includes('traces') && number > 0 ? fetchTraces(sender, number, body) : undefined,
    ])
    return { number, block, receipts, traces }
  }
}

export const bodiesOf = ({ block, receipts = [], traces }: BlockReplies): Uint8Array[] =>
  traces ? [block, ...receipts, traces.body] : [block, ...receipts]
