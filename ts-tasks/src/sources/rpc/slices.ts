/** The two ways to read a range of blocks: by `eth_getLogs`, or block by block. */
import type { BlockDataset, BlockPart, LogDataset } from '../../datasets/dataset.js'
import { canonicalFilter, isUnfiltered, rpcFilter } from '../../datasets/filter.js'
import { datasetNamed } from '../../datasets/index.js'
import { columnsOf, type Layout } from '../../datasets/layout.js'
import { toQuantity } from '../../datasets/replies.js'
import { mayGoAnotherWay } from '../../rpc/failure.js'
import { fetchHeader } from '../../rpc/node.js'
import type { Sender } from '../../rpc/reply.js'
import { sum } from '../../support/collections.js'
import { BadReplyError } from '../../support/errors.js'
import { type Interval, numbers } from '../../support/intervals.js'
import { BLOCK_CHECKS, type Header } from '../../verify/blocks.js'
import { LOG_CHECKS } from '../../verify/logs.js'
import { blockCalls, bodiesOf } from './block-calls.js'
import type { LogsTask, Part } from './decode.js'
import type { Job } from './jobs.js'
import { RangeSize } from './range-size.js'
import { movable, type Workers } from './workers.js'

export interface Slice {
  parts: Part[]
  replyBytes: number
  /** Every block's, where the range was read block by block. */
  headers?: Header[]
}

export interface SliceReader {
  size: RangeSize
  /** What the rows have passed. */
  checks: string[]
  read(sender: Sender, range: Interval, sections: Interval[]): Promise<Slice>
}

export interface ReaderContext {
  workers: Workers
  chainId: number
  innerRequestSize?: number
}

/** Wider ranges are where providers have been seen to drop logs without a word. */
export const WIDEST_LOG_RANGE = 10_000
/** A reply for several blocks is abandoned here and asked for in pieces, which bounds memory. */
const LOG_REPLY_LIMIT = 16 << 20

async function fillTimes(sender: Sender, part: Part): Promise<void> {
  const times = part.batches[0]?.columns.block_timestamp?.values as Uint32Array | undefined
  if (!times) return
  const fill = async ({ number, hash, start, end }: Part['untimed'][number]) => {
    const header = await fetchHeader(sender, number)
    if (header.hash !== hash.toLowerCase())
      throw new BadReplyError(`the logs and the header of block ${number} have different hashes`)
    times.fill(header.timestamp, start, end)
  }
  await Promise.all(part.untimed.map(fill))
}

function logReader(job: Job, layouts: Layout[], dataset: LogDataset, context: ReaderContext): SliceReader {
  const { workers, chainId, innerRequestSize: fixed } = context
  const filter = canonicalFilter({ ...job.filter, ...(dataset.topic0 && { topic0: [dataset.topic0] }) })
  const withReceipts = blockCalls(['receipts'])
  // Odd sizes make a round number of logs, which has to be asked for again, less likely.
  const first = isUnfiltered(filter) ? 7 : filter.address ? 1999 : 29
  return {
    size: new RangeSize(
      fixed ? { first: fixed, most: fixed, isFixed: true } : { first, most: WIDEST_LOG_RANGE },
    ),
    checks: LOG_CHECKS,
    async read(sender, range, sections) {
      const [from, to] = range
      const decode = async (reply: LogsTask['reply']) => {
        const bodies = reply instanceof Uint8Array ? [reply] : bodiesOf(reply)
        const replyBytes = sum(bodies.map(({ length }) => length))
        const task = { reply, range, sections, filter, layouts, chainId }
        return { replyBytes, ...(await workers.run('decodeLogs', task, movable(bodies))) }
      }
      const params = [{ fromBlock: toQuantity(from), toBlock: toQuantity(to), ...rpcFilter(filter) }]
      const slice = await sender
        .send({ method: 'eth_getLogs', params, softLimitBytes: to > from ? LOG_REPLY_LIMIT : undefined })
        .then(decode)
        .catch(async (error) => {
          if (to > from || !mayGoAnotherWay(error)) throw error
          // One block cannot be cut smaller, but its receipts hold the same logs.
          return withReceipts(sender, from)
            .then(decode)
            .catch(() => Promise.reject(error))
        })
      await Promise.all(slice.parts.map((part) => fillTimes(sender, part)))
      return slice
    },
  }
}

export const partsNeeded = (layouts: Layout[]): BlockPart[] => [
  ...new Set(
    layouts.flatMap((layout) => [
      ...(datasetNamed(layout.dataset) as BlockDataset).needs,
      ...columnsOf(layout).flatMap(({ needs }) => needs ?? []),
    ]),
  ),
]

function blockReader(layouts: Layout[], { workers, chainId }: ReaderContext): SliceReader {
  const fetchBlock = blockCalls(partsNeeded(layouts))
  return {
    size: new RangeSize({ first: 1, most: 64 }),
    checks: BLOCK_CHECKS,
    async read(sender, range, sections) {
      const replies = await Promise.all(numbers(range).map((number) => fetchBlock(sender, number)))
      const bodies = replies.flatMap(bodiesOf)
      const replyBytes = sum(bodies.map(({ length }) => length))
      return {
        replyBytes,
        ...(await workers.run('decodeBlocks', { replies, sections, layouts, chainId }, movable(bodies))),
      }
    },
  }
}

export function sliceReader(job: Job, context: ReaderContext): SliceReader {
  const layouts = job.outputs.map(({ layout }) => layout)
  const dataset = datasetNamed(layouts[0]?.dataset ?? '')
  return dataset.source === 'logs' ? logReader(job, layouts, dataset, context) : blockReader(layouts, context)
}
