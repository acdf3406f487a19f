/** Holds stored logs against proved receipts, and replaces the blocks that differ. */
import { readFile } from 'node:fs/promises'
import type { Batch } from '../../datasets/batch.js'
import type { Column } from '../../datasets/dataset.js'
import { datasetNamed } from '../../datasets/index.js'
import { columnsOf, lakeLayout } from '../../datasets/layout.js'
import { fingerprintBlocks, rowsOf } from '../../files/cells.js'
import type { Manifest } from '../../lake/documents.js'
import type { Lake } from '../../lake/lake.js'
import { scratchPath } from '../../lake/store.js'
import { fetchHeader } from '../../rpc/headers.js'
import { BadReplyError, IncompleteError } from '../../support/errors.js'
import { type Blocks, count, describe, extent, numbers, union } from '../../support/intervals.js'
import type { Progress } from '../../support/progress.js'
import { PROVED, together, type Verdict } from '../../verify/verdict.js'
import type { Session } from './extract.js'
import { type Job, lakeJobs } from './jobs.js'
import { DoubtError } from './slice.js'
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

/** Receipts that cannot be proved may show that logs are missing, but never that stored ones are wrong. */
function assertOnlyAdds(
  stored: Iterable<Batch>,
  unproved: Comparison['corrections'],
  columns: Column[],
): void {
  const offered = new Set([...unproved.values()].flatMap((batch) => rowsOf(batch, columns).map(String)))
  const at = columns.findIndex(({ name }) => name === 'block_number')
  for (const batch of stored) {
    const lost = rowsOf(batch, columns).find((row) => unproved.has(Number(row[at])) && !offered.has(`${row}`))
    if (lost) {
      throw new IncompleteError(
        `The receipts of block ${lost[at]} lack a stored log, and cannot be proved, so either may be wrong. Try another node, or fetch the block again with "extract --overwrite".`,
      )
    }
  }
}

/** With `by bloom`, a difference is confirmed from the receipts too, since a chain's blooms may be stale. */
export async function compareWithReceipts(
  session: Session,
  manifest: Manifest,
  blocks: Blocks,
  proves: Job['proves'],
  progress?: Progress,
): Promise<Comparison> {
  const columns = columnsOf(lakeLayout(datasetNamed(manifest.dataset)))
  const readStored = () => storedBatches(session.lake, manifest, columns)
  const stored = fingerprintBlocks(await readStored(), columns)
  const eachBlock = blocks.flatMap(numbers).map((block) => asBlocks([block]))
  const [corrections, unproved] = [new Map<number, Batch>(), new Map<number, Batch>()]
  const verdicts: Verdict[] = []
  try {
    for await (const { parts, range } of slicesOf(provingJob(manifest, eachBlock, proves), session)) {
      for (const { last, batches, verdict } of parts) {
        if (fingerprintBlocks(batches, columns).get(last) === stored.get(last)) continue
        corrections.set(last, batches[0] as Batch)
        if (!verdict.checks.includes(PROVED)) unproved.set(last, batches[0] as Batch)
      }
      verdicts.push(together(parts.map(({ verdict }) => verdict)))
      progress?.advance(count([range]), 0)
    }
  } catch (error) {
    throw error instanceof DoubtError ? new BadReplyError(error.message) : error
  }
  const verdict = together(verdicts)
  if (corrections.size > 0 && proves === 'by bloom') {
    const confirmed = await compareWithReceipts(
      session,
      manifest,
      asBlocks(corrections.keys()),
      'every block',
    )
    return { corrections: confirmed.corrections, verdict: together([verdict, confirmed.verdict]) }
  }
  if (unproved.size > 0) assertOnlyAdds(await readStored(), unproved, columns)
  return { corrections, verdict }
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
  const mended: Manifest = {
    ...manifest,
    lastBlockHash,
    rows,
    file: { key, ...digest },
    reconciled: undefined,
    mended: true,
  }
  await lake.commit({ manifests: [mended], moves: await lake.stage(new Map([[key, path]])), replaces: true })
  return mended
}

export const describeRepair = ({ file }: Manifest, wrong: Blocks): string =>
  `The node had given wrong logs for blocks ${describe(wrong)}. ${file.key} now has those of their receipts.`
