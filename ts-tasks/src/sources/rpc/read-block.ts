/** From the replies about one block to its checked parts. */
import type {
  BlockBundle,
  RpcBlock,
  RpcLog,
  RpcReceipt,
  RpcTrace,
  RpcTracedTransaction,
} from '../../datasets/replies.js'
import { fromCallTracer, withoutPrecompileCalls } from '../../datasets/trace-formats.js'
import { resultOf } from '../../rpc/reply.js'
import { BadReplyError } from '../../support/errors.js'
import { checkHeader, checkReceipts, checkTraces, checkTransactions } from '../../verify/blocks.js'
import { checkLogs } from '../../verify/logs.js'
import { type ChainRules, proveBlock } from '../../verify/proofs.js'
import type { Verdict } from '../../verify/verdict.js'

export interface BlockReplies {
  number: number
  block: Uint8Array
  /** Whole transactions were asked for, and not just their hashes. */
  hasTransactions: boolean
  /** One reply with a list, or one for each transaction. */
  receipts?: Uint8Array[]
  /** All of the block's, from a node that has no receipts. */
  logs?: Uint8Array
  traces?: { format: 'trace_block' | 'callTracer'; body: Uint8Array }
}

export interface CheckedBlock extends BlockBundle {
  logs: RpcLog[]
  verdict: Verdict
}

function listIn<T>(body: Uint8Array, what: string): T[] {
  const result = resultOf<T[]>(body)
  if (Array.isArray(result)) return result
  throw new BadReplyError(`the node gave no list of ${what}`)
}

function readTraces({ number, traces: reply }: BlockReplies, block: RpcBlock, chainId: number): RpcTrace[] {
  if (!reply) return []
  const what = `traces for block ${number}`
  const traces =
    reply.format === 'callTracer'
      ? fromCallTracer(listIn<RpcTracedTransaction>(reply.body, what), block)
      : listIn<RpcTrace>(reply.body, what)
  checkTraces(block, traces)
  return withoutPrecompileCalls(traces, block, chainId)
}

/** No root covers what a log says of its place. Proved receipts settle it, so there it is worked out afresh. */
function placeLogs(block: RpcBlock, receipts: RpcReceipt[]): RpcLog[] {
  const { hash: blockHash, number: blockNumber } = block
  let logIndex = 0
  return receipts.flatMap(({ logs, transactionHash, transactionIndex }) =>
    logs.map(({ address, topics, data }) => {
      return {
        address,
        topics,
        data,
        blockHash,
        blockNumber,
        transactionHash,
        transactionIndex,
        logIndex: logIndex++,
      }
    }),
  )
}

function checkedLogs(logs: RpcLog[], block: RpcBlock, number: number): RpcLog[] {
  const [found] = checkLogs(logs, [number, number], {})
  if (!found || found.hash === block.hash) return found?.logs ?? []
  throw new BadReplyError(`the logs and the header of block ${number} have different hashes`)
}

export function readBlock(replies: BlockReplies, rules: ChainRules): CheckedBlock {
  const { number, hasTransactions } = replies
  const block = resultOf<RpcBlock>(replies.block) as RpcBlock
  checkHeader(block, number)
  checkTransactions(block)
  const listed = replies.receipts?.flatMap((body) => resultOf<RpcReceipt | RpcReceipt[]>(body) ?? [])
  const receipts = listed && checkReceipts(block, listed)
  const bareLogs =
    replies.logs && checkedLogs(listIn(replies.logs, `logs for block ${number}`), block, number)
  const verdict = proveBlock(block, { hasTransactions, receipts, logs: bareLogs }, rules)

  const inReceipts = () =>
    checkedLogs(
      (receipts ?? []).flatMap(({ logs }) => logs),
      block,
      number,
    )
  const logs =
    bareLogs ?? (verdict.checks.includes('receipts-root') ? placeLogs(block, receipts ?? []) : inReceipts())
  for (const log of logs) log.blockTimestamp = block.timestamp
  return { block, receipts: receipts ?? [], logs, traces: readTraces(replies, block, rules.chainId), verdict }
}
