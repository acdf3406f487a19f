/** Reads a range block by block, and proves what can be proved. */
import type { BlockPart } from '../../datasets/dataset.js'
import { type Filter, isUnfiltered } from '../../datasets/filter.js'
import { datasetNamed } from '../../datasets/index.js'
import { columnsOf, type Layout } from '../../datasets/layout.js'
import type { Probed } from '../../rpc/node.js'
import { sum } from '../../support/collections.js'
import { type Interval, numbers } from '../../support/intervals.js'
import { BlockCalls, type Wanted } from './block-calls.js'
import { type Job, nodeFilter } from './jobs.js'
import { RangeSize } from './range-size.js'
import type { BlockReplies } from './read-block.js'
import type { ReaderContext, Slice, SliceReader } from './slice.js'
import { movable } from './workers.js'

export function wantedFor(job: Job): Wanted {
  const layouts = job.outputs.map(({ layout }) => layout)
  const filter = nodeFilter(layouts[0] as Layout, job.filter)
  if (!isUnfiltered(filter))
    return { parts: ['receipts'], onlyFor: job.proves === 'by bloom' ? filter : undefined }
  const parts = layouts.flatMap((layout): BlockPart[] => {
    const dataset = datasetNamed(layout.dataset)
    if (dataset.source !== 'blocks') return ['transactions', 'receipts']
    return [...dataset.needs, ...columnsOf(layout).flatMap(({ needs }) => needs ?? [])]
  })
  const logsWillDo = !job.proves && layouts.every(({ dataset }) => dataset === 'logs')
  return { parts: [...new Set(parts)], logsWillDo }
}

export async function decodeReplies(
  { workers, node }: ReaderContext,
  replies: BlockReplies[],
  shape: { layouts: Layout[]; filter: Filter; sections: Interval[] },
): Promise<Slice> {
  const bodies = replies.flatMap(({ block, receipts = [], logs, traces }) =>
    [block, ...receipts, logs, traces?.body].filter((body) => body !== undefined),
  )
  const replyBytes = sum(bodies.map(({ length }) => length))
  const task = { replies, rules: node.rules, ...shape }
  return { replyBytes, ...(await workers.run('decodeBlocks', task, movable(bodies))) }
}

export function blockReader(job: Job, probed: Probed, context: ReaderContext): SliceReader {
  const layouts = job.outputs.map(({ layout }) => layout)
  const filter = nodeFilter(layouts[0] as Layout, job.filter)
  const calls = new BlockCalls(probed, context.node.rules)
  const wanted = wantedFor(job)
  return {
    size: new RangeSize({ first: 1, most: 64 }),
    async read(line, { range, sections }) {
      // Nothing is left under way after a failure, so that retries do not pile up.
      const outcomes = await Promise.allSettled(
        numbers(range).map((number) => calls.fetch(line, number, wanted)),
      )
      const replies = outcomes.map((outcome) => {
        if (outcome.status === 'rejected') throw outcome.reason
        return outcome.value
      })
      return decodeReplies(context, replies, { layouts, filter, sections })
    },
  }
}
