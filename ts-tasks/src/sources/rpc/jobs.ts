/** What a plan is made of. Work is what is wanted minus what is complete. */
import { canonicalFilter, type Filter, isUnfiltered } from '../../datasets/filter.js'
import { datasetNamed } from '../../datasets/index.js'
import { type Layout, lakeLayout } from '../../datasets/layout.js'
import type { Manifest } from '../../lake/documents.js'
import { lakeFolder, SPAN } from '../../lake/names.js'
import { groupBy, sum } from '../../support/collections.js'
import { fingerprint } from '../../support/digest.js'
import { UsageError } from '../../support/errors.js'
import {
  type Blocks,
  count,
  extent,
  splitAtMultiples,
  splitByCount,
  subtract,
  union,
} from '../../support/intervals.js'

/** Files to write from one pass over the chain. Each chunk gives one file for each output. */
export interface Job {
  outputs: { layout: Layout; folder: string }[]
  filter: Filter
  /** Ascending, and each ends before the next begins. */
  chunks: Blocks[]
  replaces: boolean
  raw: boolean
  /** Filtered logs come from proved receipts: of the blocks whose bloom admits the filter, or of every block. */
  proves?: 'by bloom' | 'every block'
}

export const datasetsOf = ({ outputs }: Job): string => outputs.map(({ layout }) => layout.dataset).join(', ')

/** Only filtered logs can be had for many blocks at once. All else is read, and proved, block by block. */
export function readsRanges({ outputs, filter, proves }: Job): boolean {
  return !proves && outputs.some(({ layout }) => !isUnfiltered(nodeFilter(layout, filter)))
}

/** The filter, with what its dataset adds. */
export function nodeFilter(layout: Layout, filter: Filter): Filter {
  const dataset = datasetNamed(layout.dataset)
  const topic0 = dataset.source === 'logs' && dataset.topic0
  return canonicalFilter({ ...filter, ...(topic0 && { topic0: [topic0] }) })
}

export interface Plan {
  jobs: Job[]
  /** Folders that are gone with all their files, and that the indexes still list. */
  deletedFolders: string[]
  /** Damaged files that are dropped, after which the logs that led to them call for them again. */
  lostFollowUps?: Manifest[]
  /** The blocks that were asked for. Files outside them may be another process's work in hand. */
  scope?: Blocks
}

export interface PlanOptions {
  chunkSize: number
  overwrite?: boolean
  raw?: boolean
  /** Filtered logs are taken from proved receipts. */
  prove?: boolean
}

const MOST_FILES = 1_000_000

/** Cuts each piece from its own start, as cryo does. A block goes to the first piece that has it. */
export function cut(pieces: Blocks[], chunkSize: number): Blocks[] {
  const files = sum(pieces.map((piece) => Math.ceil(count(piece) / chunkSize)))
  if (files > MOST_FILES) {
    throw new UsageError(
      `--chunk-size ${chunkSize} would write ${files} files, and the limit is ${MOST_FILES}. Use a larger size.`,
    )
  }
  const isDisjoint = sum(pieces.map(count)) === count(union(pieces.flat()))
  return pieces.flatMap((piece, i) => {
    const taken = isDisjoint ? [] : union(pieces.slice(0, i).flat())
    const chunks = splitByCount(piece, chunkSize).flatMap((chunk) => [
      ...splitAtMultiples(chunk, SPAN).values(),
    ])
    return without(chunks, taken)
  })
}

/** A plain range stays plain, so that its file's name says what it holds. */
export function without(chunks: Blocks[], done: Blocks): Blocks[] {
  return chunks.flatMap((chunk) => {
    const left = subtract(chunk, done)
    return chunk.length === 1 ? left.map((interval) => [interval]) : left.length > 0 ? [left] : []
  })
}

/** Sampled chunks may interleave, and then they need passes of their own. */
export function jobsFor(chunks: Blocks[], job: Omit<Job, 'chunks'>): Job[] {
  const passes: Blocks[][] = []
  for (const chunk of chunks.toSorted((a, b) => extent(a)[0] - extent(b)[0])) {
    const pass = passes.find((earlier) => extent(earlier.at(-1) as Blocks)[1] < extent(chunk)[0])
    if (pass) pass.push(chunk)
    else passes.push([chunk])
  }
  return passes.map((pass) => ({ ...job, chunks: pass }))
}

export function lakeJobs(
  dataset: string,
  filter: Filter,
  chunks: Blocks[],
  how: Pick<Job, 'replaces' | 'raw'>,
): Job[] {
  const output = { layout: lakeLayout(datasetNamed(dataset)), folder: lakeFolder({ dataset, filter }) }
  return jobsFor(chunks, { outputs: [output], filter, ...how })
}

export const proving = (jobs: Job[], { prove }: Pick<PlanOptions, 'prove'>): Job[] =>
  jobs.map((job) => (prove && readsRanges(job) ? { ...job, proves: 'by bloom' } : job))

/** Datasets that are read block by block share their calls where they need the same chunks. */
export function shareCalls(jobs: Job[]): Job[] {
  const groups = groupBy(jobs, (job) =>
    readsRanges(job) || job.proves ? job : fingerprint([job.chunks, job.replaces, job.raw]),
  )
  return [...groups.values()].map((group) => ({
    ...group[0],
    outputs: group.flatMap(({ outputs }) => outputs),
  }))
}
