import { bytesOf } from '../../datasets/batch.js'
import type { Probed } from '../../rpc/node.js'
import { groupBy, sum } from '../../support/collections.js'
import { type Blocks, extent, type Interval, search, union } from '../../support/intervals.js'
import { blockReader } from './block-reader.js'
import type { Part } from './decode.js'
import { type Fetched, fetchInOrder, type Lane } from './fetch-in-order.js'
import { type Job, readsRanges } from './jobs.js'
import { linked } from './links.js'
import { logReader } from './log-reader.js'
import { recording } from './raw.js'
import type { Cut, ReaderContext, Slice } from './slice.js'

type FetchedSlice = Slice & Fetched & { range: Interval; raw?: Buffer }

/** Each chunk's share of a reply takes memory even when it has no rows. */
const [CHUNKS_PER_REQUEST, BYTES_PER_PART] = [1000, 16 << 10]

export const bytesIn = (parts: Part[]): number =>
  parts.length * BYTES_PER_PART + sum(parts.flatMap(({ batches }) => batches.map(bytesOf)))

/** A request may span many chunks, so its range is cut where they end. */
function cutOf(range: Interval, chunkExtents: Blocks): Cut {
  const [first, last] = range
  const touched = chunkExtents.slice(search(chunkExtents, first), search(chunkExtents, last) + 1)
  const sections = touched.map(([start, end]): Interval => [Math.max(first, start), Math.min(last, end)])
  return { range, sections, endsChunk: touched.at(-1)?.[1] === last }
}

/** The job's checked rows, in order, from all the endpoints that can be trusted with it. */
export function slicesOf(job: Job, context: ReaderContext): AsyncGenerator<FetchedSlice> {
  const extents = job.chunks.map(extent)
  // A raw file holds only its own chunk's replies, so then no request may span two.
  const perRange = job.raw ? 1 : CHUNKS_PER_REQUEST
  const groups = groupBy(job.chunks.entries(), ([i]) => Math.floor(i / perRange))
  const ranges = [...groups.values()].flatMap((group) => union(group.flatMap(([, chunk]) => chunk)))

  function laneOf(probed: Probed): Lane<FetchedSlice> {
    const { endpoint } = probed
    const reader = (readsRanges(job) ? logReader : blockReader)(job, probed, context)
    return {
      final: readsRanges(job) ? probed.trustedTo : probed.final,
      size: reader.size,
      concurrency: () => endpoint.channel.concurrency,
      isWell: () => endpoint.isWell,
      async fetch(range) {
        const recorder = job.raw ? recording(endpoint) : undefined
        const slice = await reader.read(recorder ?? endpoint, cutOf(range, extents))
        const raw = await recorder?.compressed()
        return { ...slice, range, raw, heldBytes: bytesIn(slice.parts) + (raw?.length ?? 0) }
      },
    }
  }
  return linked(fetchInOrder(ranges, context.node.probed.map(laneOf)), job, context.node)
}
