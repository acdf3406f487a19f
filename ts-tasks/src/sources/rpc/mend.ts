/** Holds stored logs against proved receipts, and replaces the blocks that differ. */
import { readFile } from 'node:fs/promises'
import type { Batch } from '../../datasets/batch.js'
import type { Column } from '../../datasets/dataset.js'
import { datasetNamed } from '../../datasets/index.js'
import { columnsOf, lakeLayout } from '../../datasets/layout.js'
import { fingerprintBlocks } from '../../files/cells.js'
import type { Manifest } from '../../lake/documents.js'
import type { Lake } from '../../lake/lake.js'
import { scratchPath } from '../../lake/store.js'
import { fetchHeader } from '../../rpc/headers.js'
import { type Blocks, count, extent, numbers, union } from '../../support/intervals.js'
import type { Progress } from '../../support/progress.js'
import { together, type Verdict } from '../../verify/verdict.js'
import type { Session } from './extract.js'
import { type Job, lakeJobs } from './jobs.js'
import { slicesOf } from './slices.js'

export interface Comparison {
  /** The right rows of each block that differs, in ascending order. */
  corrections: Map<number, Batch>
  verdict: Verdict
}

export const holdsLogs = ({ dataset }: Manifest): boolean => datasetNamed(dataset).source === 'logs'

export const asBlocks = (list: Iterable<number>): Blocks => union([...list].map((block) => [block, block]))

export async function storedBatches(
  lake: Lake,
  manifest: Manifest,
  columns: Column[],
): Promise<Iterable<Batch>> {
  const { readBatches } = await import('../../files/parquet.js')
  await using file = await lake.verifiedFile(manifest)
  return readBatches(await readFile(file.path), columns, manifest.rows)
}

export const provingJob = ({ dataset, filter }: Manifest, chunks: Blocks[], proves: Job['proves']): Job => ({
  ...(lakeJobs(dataset, filter, chunks.slice(0, 1), { replaces: true, raw: false })[0] as Job),
  chunks,
  proves,
})

/** With `by bloom`, a difference is confirmed from the receipts too, since a chain's blooms may be stale. */
export async function compareWithReceipts(
  session: Session,
  manifest: Manifest,
  blocks: Blocks,
  proves: Job['proves'],
  progress?: Progress,
): Promise<Comparison> {
  const columns = columnsOf(lakeLayout(datasetNamed(manifest.dataset)))
  const stored = fingerprintBlocks(await storedBatches(session.lake, manifest, columns), columns)
  const eachBlock = blocks.flatMap(numbers).map((block) => asBlocks([block]))
  const corrections = new Map<number, Batch>()
  const verdicts: Verdict[] = []
  for await (const { parts, range } of slicesOf(provingJob(manifest, eachBlock, proves), session)) {
    for (const { last, batches } of parts)
      if (fingerprintBlocks(batches, columns).get(last) !== stored.get(last))
        corrections.set(last, batches[0] as Batch)
    verdicts.push(together(parts.map(({ verdict }) => verdict)))
    progress?.advance(count([range]), 0)
  }
  const verdict = together(verdicts)
  if (corrections.size === 0 || proves === 'every block') return { corrections, verdict }
  const confirmed = await compareWithReceipts(session, manifest, asBlocks(corrections.keys()), 'every block')
  return { corrections: confirmed.corrections, verdict: together([verdict, confirmed.verdict]) }
}

/** Replaces the file with one that has the corrections. The warehouse follows, as it does any new file. */
export async function correct(
  { lake, node, workers }: Session,
  manifest: Manifest,
  patches: Comparison['corrections'],
): Promise<Manifest> {
  await using source = await lake.verifiedFile(manifest)
  const layout = lakeLayout(datasetNamed(manifest.dataset))
  const path = scratchPath(lake.store)
  const { rows, ...digest } = await workers.run('patchFile', { layout, source: source.path, path, patches })
  const { key } = manifest.file
  // The old hash may have come from the very logs that were wrong.
  const last = extent(manifest.blocks)[1]
  const lastBlockHash = patches.has(last)
    ? (await fetchHeader(node.at(last), last, node.rules)).hash
    : manifest.lastBlockHash
  const mended = { ...manifest, lastBlockHash, rows, file: { key, ...digest }, reconciled: undefined }
  await lake.commit({ manifests: [mended], moves: await lake.stage(new Map([[key, path]])), replaces: true })
  return mended
}
