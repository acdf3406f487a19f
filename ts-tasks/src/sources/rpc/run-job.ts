import { explained } from '../../rpc/failure.js'
import { Backlog } from '../../support/backlog.js'
import { sum } from '../../support/collections.js'
import { type Blocks, count, describe, extent, union } from '../../support/intervals.js'
import { log } from '../../support/log.js'
import type { Progress } from '../../support/progress.js'
import { ofReceipts, together, type Verdict } from '../../verify/verdict.js'
import { ChunkFiles, type Destination, removeOutgrownExports } from './chunk-files.js'
import { datasetsOf, type Job } from './jobs.js'
import { makeRoom } from './make-room.js'
import { DoubtError, type ReaderContext } from './slice.js'
import { bytesIn, slicesOf } from './slices.js'

export interface JobContext extends Destination, ReaderContext {
  progress: Progress
}

export interface JobOutcome {
  /** False if another process got to some chunks first. */
  wonAll: boolean
  stored: Set<Blocks>
  /** What stopped the job, if a check cast doubt on what it had fetched. */
  doubt?: DoubtError
}

const UNENCODED_BYTES = 32 << 20
const UNSTAGED_CHUNKS = 32
const UNCOMMITTED_CHUNKS = 20_000

/** Fetches, writes and commits a job's chunks. */
export async function runJob(job: Job, context: JobContext): Promise<JobOutcome> {
  const { node, progress } = context
  const encoding = new Backlog(UNENCODED_BYTES)
  const staging = new Backlog(UNSTAGED_CHUNKS)
  const committing = new Backlog(UNCOMMITTED_CHUNKS)
  const outcome: JobOutcome = { wonAll: true, stored: new Set() }
  const unchecked = { blocks: [] as Blocks[], names: new Set<string>() }

  async function finish(files: ChunkFiles, chunk: Blocks, verdict: Verdict, lastBlockHash: string) {
    if (verdict.unchecked.length > 0) unchecked.blocks.push(chunk)
    for (const name of verdict.unchecked) unchecked.names.add(name)
    const staged = files.finish({ ...(job.proves ? ofReceipts(verdict) : verdict), lastBlockHash })
    const committed = staged.then(async (changes) => {
      if ((await Promise.all(changes.map((change) => context.lake.commit(change)))).includes(false))
        outcome.wonAll = false
      outcome.stored.add(chunk)
    })
    await committing.add(committed)
    await staging.add(staged)
  }

  async function writeAll() {
    if (job.replaces) await makeRoom(context, node, job)
    const chunks = job.chunks.values()
    let open: { chunk: Blocks; files: ChunkFiles; verdict: Verdict } | undefined
    try {
      for await (const { parts, range, raw } of slicesOf(job, context)) {
        for (const part of parts) {
          const chunk = open?.chunk ?? (chunks.next().value as Blocks)
          const files = open?.files ?? new ChunkFiles(context, job, chunk)
          const verdict = together([open?.verdict ?? part.verdict, part.verdict])
          open = { chunk, files, verdict }
          if (raw) await files.keepRaw(raw)
          const bytes = bytesIn([part])
          await encoding.add(files.write(part.batches), bytes)
          if (part.last < extent(chunk)[1]) continue
          open = undefined
          await finish(files, chunk, verdict, part.lastHash as string)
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
    if (error instanceof DoubtError) return { ...outcome, doubt: error }
    const missing = union(job.chunks.filter((chunk) => !outcome.stored.has(chunk)).flat())
    throw explained(error, `Blocks ${describe(missing)} of ${datasetsOf(job)} are missing`)
  }
  if (unchecked.names.size > 0) {
    const [names, blocks] = [[...unchecked.names].join(', '), describe(union(unchecked.blocks.flat()))]
    log(`Left unchecked in blocks ${blocks}, since the chain or the node does not allow it: ${names}`)
  }
  await removeOutgrownExports(context.lake, job)
  return outcome
}
