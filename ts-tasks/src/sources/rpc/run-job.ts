import { bytesOf } from '../../datasets/batch.js'
import { RpcError } from '../../rpc/failure.js'
import { fetchHeader, type Node } from '../../rpc/node.js'
import { Backlog } from '../../support/backlog.js'
import { groupBy, sum } from '../../support/collections.js'
import { BadReplyError, IncompleteError } from '../../support/errors.js'
import {
  type Blocks,
  count,
  describe,
  extent,
  type Interval,
  search,
  union,
} from '../../support/intervals.js'
import type { Progress } from '../../support/progress.js'
import { checkLink, type Header } from '../../verify/blocks.js'
import { ChunkFiles, type Destination, removeOutgrownExports } from './chunk-files.js'
import type { Part } from './decode.js'
import { fetchInOrder } from './fetch-in-order.js'
import type { Job } from './jobs.js'
import { makeRoom } from './make-room.js'
import { recording } from './raw.js'
import { type SliceReader, sliceReader } from './slices.js'

export interface JobContext extends Destination {
  node: Node
  progress: Progress
  innerRequestSize?: number
}

const UNENCODED_BYTES = 32 << 20
/** Each chunk's share of a reply takes memory even when it has no rows. */
const [CHUNKS_PER_REQUEST, BYTES_PER_PART] = [1000, 16 << 10]
const UNSTAGED_CHUNKS = 32
const UNCOMMITTED_CHUNKS = 20_000

const REMEDIES = {
  throttled: 'Run again later, or lower --requests-per-second',
  denied: "Check the key in RPC_URL and the plan's quota",
  unreachable: 'Check that the node is up, and run again',
  failing: 'Run again, or use another node',
  refused: 'Use a node that has these blocks and methods',
}

const bytesIn = (parts: Part[]) =>
  parts.length * BYTES_PER_PART + sum(parts.flatMap(({ batches }) => batches.map(bytesOf)))

/** A request may span many chunks, so its range is cut where they end. */
function sectionsOf([first, last]: Interval, chunkExtents: Blocks): Interval[] {
  const touched = chunkExtents.slice(search(chunkExtents, first), search(chunkExtents, last) + 1)
  return touched.map(([start, end]) => [Math.max(first, start), Math.min(last, end)])
}

function slicesOf(job: Job, reader: SliceReader, node: Node) {
  const extents = job.chunks.map(extent)
  // A raw file holds only its own chunk's replies, so then no request may span two.
  const perRange = job.raw ? 1 : CHUNKS_PER_REQUEST
  const groups = groupBy(job.chunks.entries(), ([i]) => Math.floor(i / perRange))
  const ranges = [...groups.values()].flatMap((group) => union(group.flatMap(([, chunk]) => chunk)))
  async function fetch(range: Interval) {
    const recorder = job.raw ? recording(node.at(range[1])) : undefined
    const slice = await reader.read(recorder ?? node.at(range[1]), range, sectionsOf(range, extents))
    const raw = await recorder?.compressed()
    return { ...slice, range, raw, heldBytes: bytesIn(slice.parts) + (raw?.length ?? 0) }
  }
  return fetchInOrder(ranges, { size: reader.size, concurrency: node.concurrency, fetch })
}

/** Fetches, writes and commits a job's chunks. Gives false if another process got to some of them first. */
export async function runJob(job: Job, context: JobContext): Promise<boolean> {
  const { node, progress } = context
  if (job.replaces) await makeRoom(context, node, job)
  const reader = sliceReader(job, context)
  const encoding = new Backlog(UNENCODED_BYTES)
  const staging = new Backlog(UNSTAGED_CHUNKS)
  const committing = new Backlog(UNCOMMITTED_CHUNKS)
  const stored = new Set<Blocks>()
  let wonAll = true

  async function finish(files: ChunkFiles, chunk: Blocks, { last, lastHash }: Part) {
    // Where no log gave the last block's hash, its header also shows that the node has that block.
    const evidence = async () => ({
      lastBlockHash: lastHash ?? (await fetchHeader(node.at(last), last)).hash,
      checks: reader.checks,
    })
    const staged = files.finish(evidence())
    const committed = staged.then(async (changes) => {
      if ((await Promise.all(changes.map((change) => context.lake.commit(change)))).includes(false))
        wonAll = false
      stored.add(chunk)
    })
    await committing.add(committed)
    await staging.add(staged)
  }

  async function writeAll() {
    const chunks = job.chunks.values()
    let open: { chunk: Blocks; files: ChunkFiles } | undefined
    let previous: Header | undefined
    try {
      for await (const { parts, headers, range, raw } of slicesOf(job, reader, node)) {
        if (headers?.[0]) checkLink(previous, headers[0])
        previous = headers?.at(-1)
        for (const part of parts) {
          const chunk = open?.chunk ?? (chunks.next().value as Blocks)
          const files = open?.files ?? new ChunkFiles(context, job, chunk)
          open = { chunk, files }
          if (raw) await files.keepRaw(raw)
          const bytes = bytesIn([part])
          await encoding.add(files.write(part.batches), bytes)
          if (part.last < extent(chunk)[1]) continue
          open = undefined
          await finish(files, chunk, part)
        }
        progress.advance(count([range]), sum(parts.flatMap(({ batches }) => batches.map(({ rows }) => rows))))
      }
    } finally {
      await open?.files.discard()
      await committing.finish()
    }
  }

  try {
    await writeAll()
  } catch (error) {
    if (!(error instanceof RpcError || error instanceof BadReplyError)) throw error
    const missing = union(job.chunks.filter((chunk) => !stored.has(chunk)).flat())
    const datasets = job.outputs.map(({ layout }) => layout.dataset).join(', ')
    const remedy = REMEDIES[error instanceof RpcError ? error.kind : 'failing']
    throw new IncompleteError(
      `Blocks ${describe(missing)} of ${datasets} are missing: ${error.message}. ${remedy}. Finished files are kept.`,
      { cause: error },
    )
  }
  await removeOutgrownExports(context.lake, job)
  return wonAll
}
