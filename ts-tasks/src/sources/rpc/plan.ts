/** Work is what is wanted minus what is complete. */
import type { Project } from '../../config/project.js'
import { canonicalFilter, type Filter, filterName } from '../../datasets/filter.js'
import { datasetNamed } from '../../datasets/index.js'
import { type Layout, lakeLayout } from '../../datasets/layout.js'
import { blocksIn, projectNeeds } from '../../lake/coverage.js'
import type { Manifest } from '../../lake/documents.js'
import type { Lake } from '../../lake/lake.js'
import { exportFolder, fileName, lakeFolder, rawKey, SPAN } from '../../lake/names.js'
import { groupBy, sum } from '../../support/collections.js'
import { fingerprint } from '../../support/digest.js'
import { UsageError } from '../../support/errors.js'
import {
  type Blocks,
  count,
  extent,
  intersect,
  overlaps,
  splitAtMultiples,
  splitByCount,
  subtract,
  union,
} from '../../support/intervals.js'
import { log } from '../../support/log.js'

export interface Target {
  layout: Layout
  filter: Filter
}

/** Files to write from one pass over the chain. Each chunk gives one file for each output. */
export interface Job {
  outputs: { layout: Layout; folder: string }[]
  filter: Filter
  /** Ascending, and each ends before the next begins. */
  chunks: Blocks[]
  replaces: boolean
  raw: boolean
}

export interface PlanOptions {
  chunkSize: number
  overwrite?: boolean
  raw?: boolean
}

const MOST_FILES = 1_000_000
/** geth takes 1,000 in one filter, and hosted providers fewer. */
const MOST_ADDRESSES = 100

/** Cuts each piece from its own start, as cryo does. A block goes to the first piece that has it. */
function cut(pieces: Blocks[], chunkSize: number): Blocks[] {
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
function jobsFor(chunks: Blocks[], job: Omit<Job, 'chunks'>): Job[] {
  const passes: Blocks[][] = []
  for (const chunk of chunks.toSorted((a, b) => extent(a)[0] - extent(b)[0])) {
    const pass = passes.find((earlier) => extent(earlier.at(-1) as Blocks)[1] < extent(chunk)[0])
    if (pass) pass.push(chunk)
    else passes.push([chunk])
  }
  return passes.map((pass) => ({ ...job, chunks: pass }))
}

const lakeOutput = (dataset: string, filter: Filter) => ({
  layout: lakeLayout(datasetNamed(dataset)),
  folder: lakeFolder(dataset, filter),
})

/** Datasets that are read block by block share their calls where they need the same chunks. */
function shareCalls(jobs: Job[]): Job[] {
  const isShareable = (job: Job) =>
    job.outputs.every(({ layout }) => datasetNamed(layout.dataset).source === 'blocks')
  const groups = groupBy(jobs, (job) =>
    isShareable(job) ? fingerprint([job.chunks, job.replaces, job.raw]) : job,
  )
  return [...groups.values()].map((group) => ({
    ...group[0],
    outputs: group.flatMap(({ outputs }) => outputs),
  }))
}

/** A file that is gone or cut short is fetched again just as it was. */
async function repairs(lake: Lake, manifests: Manifest[], raw = false): Promise<Job[]> {
  const damaged = await lake.damaged(manifests)
  if (damaged[0])
    log(
      `${damaged[0].file.key}${damaged[1] ? ` and ${damaged.length - 1} more` : ''}: missing or damaged, so fetched again`,
    )
  const groups = groupBy(
    damaged,
    (manifest) => lakeFolder(manifest.dataset, manifest.filter) + Boolean(manifest.raw),
  )
  return [...groups.values()].flatMap((group) => {
    const { dataset, filter } = group[0]
    const job = {
      outputs: [lakeOutput(dataset, filter)],
      filter,
      replaces: true,
      raw: raw || Boolean(group[0].raw),
    }
    return jobsFor(
      group.map(({ blocks }) => blocks),
      job,
    )
  })
}

export const folderOf = ({ layout, filter }: Target, pieces: Blocks[]): string =>
  layout.isExport
    ? exportFolder(layout, filter, pieces.some((piece) => piece.length > 1) ? pieces : undefined)
    : lakeFolder(layout.dataset, filter)

/** For datasets named on the command line. Only a filter's own folder counts, so that each folder is whole. */
export async function planTargets(
  lake: Lake,
  chainId: number,
  targets: Target[],
  pieces: Blocks[],
  options: PlanOptions,
): Promise<Job[]> {
  const { overwrite = false, raw = false } = options
  const chunks = cut(pieces, options.chunkSize)
  const wanted = union(pieces.flat())
  const jobs: Job[] = []
  for (const { layout, filter } of targets) {
    if (layout.isExport) {
      const folder = folderOf({ layout, filter }, pieces)
      const keys = overwrite ? [] : (await lake.store.list(folder)).map(({ key }) => key)
      const written = new Set(keys)
      const isThere = (key: string) => written.has(key) && (!raw || written.has(rawKey(key)))
      const missing = chunks.filter((chunk) => !isThere(folder + fileName(chainId, layout, chunk)))
      jobs.push(...jobsFor(missing, { outputs: [{ layout, folder }], filter, replaces: true, raw }))
      continue
    }
    const inFolder = (await lake.manifests({ datasets: [layout.dataset] })).filter(
      (manifest) => filterName(manifest.filter) === filterName(filter) && overlaps(manifest.blocks, wanted),
    )
    const mending = await repairs(lake, inFolder, raw)
    const kept = overwrite ? [] : inFolder.filter((manifest) => manifest.raw || !raw)
    const done = union([...blocksIn(kept), ...mending.flatMap((job) => job.chunks.flat())])
    const job = { outputs: [lakeOutput(layout.dataset, filter)], filter, replaces: overwrite || raw, raw }
    jobs.push(...mending, ...jobsFor(without(chunks, done), job))
  }
  return shareCalls(jobs)
}

/** For the project. Contracts that lack the same blocks share requests, and a new contract is fetched alone. */
export async function planProject(
  lake: Lake,
  chainId: number,
  project: Project,
  pieces: Blocks[],
  options: PlanOptions,
): Promise<Job[]> {
  const { overwrite = false, raw = false } = options
  const chunks = cut(pieces, options.chunkSize)
  const wanted = union(pieces.flat())
  const manifests = await lake.manifests()
  const kept = overwrite ? [] : manifests.filter((manifest) => manifest.raw || !raw)
  const needs = projectNeeds(project, chainId, wanted, kept)
  const wholeLogs = needs.find(({ dataset, filter }) => dataset === 'logs' && !filter.address)?.missing ?? []

  const mending = await repairs(lake, manifests)
  const jobs: Job[] = []
  const add = (dataset: string, filter: Filter, missing: Blocks) => {
    const job = { outputs: [lakeOutput(dataset, filter)], filter, replaces: overwrite || raw, raw }
    jobs.push(...jobsFor(without(chunks, subtract(wanted, missing)), job))
  }
  let shares: { addresses: string[]; blocks: Blocks }[] = [
    { addresses: [], blocks: subtract(wanted, wholeLogs) },
  ]
  for (const { dataset, filter, missing } of needs) {
    const { address } = filter
    if (!address) add(dataset, filter, missing)
    else {
      shares = shares
        .flatMap(({ addresses, blocks }) => [
          { addresses: [...addresses, ...address], blocks: intersect(blocks, missing) },
          { addresses, blocks: subtract(blocks, missing) },
        ])
        .filter(({ blocks }) => blocks.length > 0)
    }
  }
  for (const { addresses, blocks } of shares) {
    for (let i = 0; i < addresses.length; i += MOST_ADDRESSES) {
      add('logs', canonicalFilter({ address: addresses.slice(i, i + MOST_ADDRESSES) }), blocks)
    }
  }
  return [...mending, ...shareCalls(jobs)]
}
