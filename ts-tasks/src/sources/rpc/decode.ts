/** From replies to checked columns. This runs on worker threads. */
import { type Batch, buildBatch } from '../../datasets/batch.js'
import type { Dataset, LogDataset } from '../../datasets/dataset.js'
import { type Filter, logMatcher } from '../../datasets/filter.js'
import { datasetNamed } from '../../datasets/index.js'
import { columnsOf, type Layout } from '../../datasets/layout.js'
import { logs as logsDataset } from '../../datasets/logs.js'
import type { RpcLog } from '../../datasets/replies.js'
import { scanLogs } from '../../datasets/scan-logs.js'
import type { Interval } from '../../support/intervals.js'
import { BLOCK_CHECKS, checkLink, type Header, headerOf } from '../../verify/blocks.js'
import { checkLogs, LOG_CHECKS } from '../../verify/logs.js'
import type { ChainRules } from '../../verify/proofs.js'
import { passed, together, type Verdict } from '../../verify/verdict.js'
import { type BlockReplies, type CheckedBlock, readBlock } from './read-block.js'

/** The rows of a range that belong to one chunk. */
export interface Part {
  last: number
  /** Absent when no log tells it. */
  lastHash?: string
  /** One for each layout. */
  batches: Batch[]
  /** Runs of rows whose time has to come from a header. */
  untimed: { number: number; hash: string; start: number; end: number }[]
  verdict: Verdict
}

interface Task {
  filter: Filter
  /** The range, cut where chunks end. */
  sections: Interval[]
}

export interface LogsTask extends Task {
  chainId: number
  layout: Layout
  range: Interval
  reply: Uint8Array
  samples: number[]
}

export interface DecodedLogs {
  parts: Part[]
  /** As many as the node sent. */
  logs: number
  /** The blocks that have any. */
  logged: number[]
  /** For each sample that was asked for, the first block from there on that has logs. */
  samples: { number: number; timestamp: number; batch: Batch }[]
}

export interface BlocksTask extends Task {
  rules: ChainRules
  layouts: Layout[]
  replies: BlockReplies[]
}

export function decodeLogs({ layout, chainId, ...task }: LogsTask): DecodedLogs {
  const { keeps } = datasetNamed(layout.dataset) as LogDataset
  const columns = columnsOf<RpcLog>(layout)
  const reply = scanLogs(task.reply)
  const blocks = checkLogs(reply, task.range, task.filter)
  let next = 0
  const parts = task.sections.map(([, last]) => {
    const part: Part = { last, batches: [], untimed: [], verdict: passed(...LOG_CHECKS) }
    const rows: RpcLog[] = []
    for (let block = blocks[next]; block && block.number <= last; block = blocks[++next]) {
      const start = rows.length
      for (const log of block.logs) if (!keeps || keeps(log)) rows.push(log)
      const { number, hash, timestamp } = block
      if (timestamp === 0 && rows.length > start) part.untimed.push({ number, hash, start, end: rows.length })
      if (number === last) part.lastHash = hash.toLowerCase()
    }
    part.batches.push(buildBatch(columns, rows, chainId))
    return part
  })
  const samples = task.samples
    .flatMap((start) => blocks.find(({ number }) => number >= start) ?? [])
    .map(({ number, timestamp, logs }) => ({
      number,
      timestamp,
      batch: buildBatch(logsDataset.columns, logs, chainId),
    }))
  return { parts, samples, logs: reply.length, logged: blocks.map(({ number }) => number) }
}

function rowsOf(dataset: Dataset, blocks: CheckedBlock[], filter: Filter): unknown[] {
  if (dataset.source === 'blocks') return blocks.flatMap(dataset.rows)
  const matches = logMatcher(filter)
  return blocks
    .flatMap(({ logs }) => logs)
    .filter((log) => matches(log) && ((dataset as LogDataset).keeps?.(log) ?? true))
}

export function decodeBlocks({ replies, layouts, sections, filter, rules }: BlocksTask): {
  parts: Part[]
  headers: Header[]
} {
  const blocks = replies.map((block) => readBlock(block, rules))
  const headers = blocks.map(({ block }) => headerOf(block))
  for (const [i, header] of headers.entries()) checkLink(headers[i - 1], header)
  const offset = replies[0]?.number ?? 0
  const parts = sections.map(([first, last]) => {
    const inSection = blocks.slice(first - offset, last - offset + 1)
    const batches = layouts.map((layout) =>
      buildBatch(columnsOf(layout), rowsOf(datasetNamed(layout.dataset), inSection, filter), rules.chainId),
    )
    const { checks, unchecked } = together(inSection.map(({ verdict }) => verdict))
    const verdict = { checks: [...BLOCK_CHECKS, ...checks], unchecked }
    return { last, lastHash: headers[last - offset]?.hash, batches, untimed: [], verdict }
  })
  return { parts, headers }
}
