/** From replies to checked columns. This runs on worker threads. */
import { type Batch, buildBatch } from '../../datasets/batch.js'
import type { BlockDataset, LogDataset } from '../../datasets/dataset.js'
import { type Filter, logMatcher } from '../../datasets/filter.js'
import { datasetNamed } from '../../datasets/index.js'
import { columnsOf, type Layout } from '../../datasets/layout.js'
import type {
  BlockBundle,
  RpcBlock,
  RpcLog,
  RpcReceipt,
  RpcTrace,
  RpcTracedTransaction,
} from '../../datasets/replies.js'
import { scanLogs } from '../../datasets/scan-logs.js'
import { fromCallTracer, withoutPrecompileCalls } from '../../datasets/trace-formats.js'
import { resultOf } from '../../rpc/reply.js'
import { BadReplyError } from '../../support/errors.js'
import type { Interval } from '../../support/intervals.js'
import {
  checkHeader,
  checkLink,
  checkReceipts,
  checkTraces,
  checkTransactions,
  type Header,
  headerOf,
} from '../../verify/blocks.js'
import { checkLogs, mayBeCutOff } from '../../verify/logs.js'

/** The replies about one block. */
export interface BlockReplies {
  number: number
  block: Uint8Array
  /** One reply with a list, or one for each transaction. */
  receipts?: Uint8Array[]
  traces?: { format: 'trace_block' | 'callTracer'; body: Uint8Array }
}

/** The rows of a range that belong to one chunk. */
export interface Part {
  last: number
  /** Absent when no log tells it. */
  lastHash?: string
  /** One for each layout. */
  batches: Batch[]
  /** Runs of rows whose time has to come from a header. */
  untimed: { number: number; hash: string; start: number; end: number }[]
}

interface Task {
  chainId: number
  layouts: Layout[]
  /** The range, cut where chunks end. */
  sections: Interval[]
}

export interface LogsTask extends Task {
  range: Interval
  filter: Filter
  reply: Uint8Array | BlockReplies
}

export interface BlocksTask extends Task {
  replies: BlockReplies[]
}

function listIn<T>(body: Uint8Array, what: string): T[] {
  const result = resultOf<T[]>(body)
  if (Array.isArray(result)) return result
  throw new BadReplyError(`the node gave no list of ${what}`)
}

function readBlock(replies: BlockReplies, chainId: number): BlockBundle {
  const block = resultOf<RpcBlock>(replies.block) as RpcBlock
  checkHeader(block, replies.number)
  checkTransactions(block)
  const bundle: BlockBundle = { block, receipts: [], traces: [] }
  if (replies.receipts) {
    bundle.receipts = replies.receipts.flatMap((body) => resultOf<RpcReceipt | RpcReceipt[]>(body) ?? [])
    checkReceipts(block, bundle.receipts)
  }
  if (replies.traces) {
    const { format, body } = replies.traces
    const what = `traces for block ${replies.number}`
    const traces =
      format === 'callTracer'
        ? fromCallTracer(listIn<RpcTracedTransaction>(body, what), block)
        : listIn<RpcTrace>(body, what)
    checkTraces(block, traces)
    bundle.traces = withoutPrecompileCalls(traces, block, chainId)
  }
  return bundle
}

function readLogs({ reply, filter, chainId }: LogsTask): RpcLog[] {
  if (!(reply instanceof Uint8Array)) {
    return readBlock(reply, chainId)
      .receipts.flatMap(({ logs }) => logs)
      .filter(logMatcher(filter))
  }
  const logs = scanLogs(reply)
  if (mayBeCutOff(logs.length))
    throw new BadReplyError(`the reply has exactly ${logs.length} logs, so it may have been cut off`)
  return logs
}

export function decodeLogs(task: LogsTask): { parts: Part[] } {
  const layout = task.layouts[0] as Layout
  const { keeps } = datasetNamed(layout.dataset) as LogDataset
  const columns = columnsOf<RpcLog>(layout)
  const blocks = checkLogs(readLogs(task), task.range, task.filter)
  let next = 0
  const parts = task.sections.map(([, last]) => {
    const part: Part = { last, batches: [], untimed: [] }
    const rows: RpcLog[] = []
    for (let block = blocks[next]; block && block.number <= last; block = blocks[++next]) {
      const start = rows.length
      for (const log of block.logs) if (!keeps || keeps(log)) rows.push(log)
      const { number, hash, timestamp } = block
      if (timestamp === 0 && rows.length > start) part.untimed.push({ number, hash, start, end: rows.length })
      if (number === last) part.lastHash = hash.toLowerCase()
    }
    part.batches.push(buildBatch(columns, rows, task.chainId))
    return part
  })
  return { parts }
}

export function decodeBlocks({ replies, layouts, sections, chainId }: BlocksTask): {
  parts: Part[]
  headers: Header[]
} {
  const bundles = replies.map((block) => readBlock(block, chainId))
  const headers = bundles.map(({ block }) => headerOf(block))
  for (const [i, header] of headers.entries()) checkLink(headers[i - 1], header)
  const offset = replies[0]?.number ?? 0
  const parts = sections.map(([first, last]) => {
    const inSection = bundles.slice(first - offset, last - offset + 1)
    const batches = layouts.map((layout) => {
      const { rows } = datasetNamed(layout.dataset) as BlockDataset
      return buildBatch(columnsOf(layout), inSection.flatMap(rows), chainId)
    })
    return { last, lastHash: headers[last - offset]?.hash, batches, untimed: [] }
  })
  return { parts, headers }
}
