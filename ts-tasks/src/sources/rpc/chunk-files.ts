import { appendFile, copyFile, rm } from 'node:fs/promises'
import type { Batch } from '../../datasets/batch.js'
import { traces } from '../../datasets/traces.js'
import type { Change } from '../../lake/commit.js'
import { FORMAT_VERSION, type Manifest } from '../../lake/documents.js'
import type { Lake } from '../../lake/lake.js'
import { fileName, rangeInName, rawKey } from '../../lake/names.js'
import { scratchPath } from '../../lake/store.js'
import { digestFile } from '../../support/digest.js'
import { type Blocks, extent, subtract, union } from '../../support/intervals.js'
import { PROVED, type Verdict } from '../../verify/verdict.js'
import { type Job, readsRanges } from './jobs.js'
import type { FileWriter, Workers } from './workers.js'

export interface Destination {
  lake: Lake
  workers: Workers
  chainId: number
}

type Evidence = Verdict & Pick<Manifest, 'lastBlockHash'>
type Output = Job['outputs'][number] & { path: string; writer: FileWriter; rows: number }

/** One chunk's files, from the first batch until they are ready to commit. */
export class ChunkFiles {
  private readonly outputs: Output[]
  private readonly rawPath: string

  constructor(
    private readonly destination: Destination,
    private readonly job: Job,
    private readonly blocks: Blocks,
  ) {
    const { lake, workers } = destination
    this.rawPath = scratchPath(lake.store)
    this.outputs = job.outputs.map((output) => {
      const path = scratchPath(lake.store)
      return { ...output, path, writer: workers.openFile(output.layout, path), rows: 0 }
    })
  }

  /** One batch for each output. Resolves once they are encoded. */
  write(batches: Batch[]): Promise<unknown> {
    const written = this.outputs.map((output, i) => {
      const batch = batches[i] as Batch
      output.rows += batch.rows
      return batch.rows > 0 ? output.writer.write(batch) : undefined
    })
    return Promise.all(written)
  }

  keepRaw(compressed: Buffer): Promise<void> {
    return appendFile(this.rawPath, compressed)
  }

  /** Stores exports, and stages lake files. Gives the changes that are left to commit. */
  async finish(evidence: Evidence): Promise<Change[]> {
    try {
      return (await Promise.all(this.outputs.map((output) => this.#finish(output, evidence)))).flat()
    } catch (error) {
      await this.discard()
      throw error
    } finally {
      if (this.job.raw) await rm(this.rawPath, { force: true })
    }
  }

  async discard(): Promise<void> {
    await Promise.allSettled(this.outputs.map(({ writer }) => writer.end()))
    for (const path of [this.rawPath, ...this.outputs.map((output) => output.path)])
      await rm(path, { force: true })
  }

  async #finish({ layout, folder, path, writer, rows }: Output, evidence: Evidence): Promise<Change[]> {
    const { lake, chainId } = this.destination
    const { blocks, job } = this
    const file = { key: folder + fileName(chainId, layout, blocks), ...(await writer.end()) }
    const paths = new Map([[file.key, path]])
    let raw: Manifest['raw']
    if (job.raw) {
      const copy = scratchPath(lake.store)
      await copyFile(this.rawPath, copy)
      raw = { key: rawKey(file.key), ...(await digestFile(copy)) }
      paths.set(raw.key, copy)
    }
    if (layout.isExport) {
      for (const [key, local] of paths) await lake.store.put(key, local)
      return []
    }
    const { dataset } = layout
    const manifest = {
      format: FORMAT_VERSION,
      chainId,
      dataset,
      filter: job.filter,
      blocks,
      rows,
      file,
      raw,
      source: 'rpc',
      lastBlockHash: evidence.lastBlockHash,
      // No root covers traces, so a proved block does not make them proved.
      checks: evidence.checks.filter((check) => check !== PROVED || dataset !== traces.name),
      unchecked: evidence.unchecked,
      provisional: readsRanges(job) || undefined,
    } as const
    return [{ manifests: [manifest], moves: await lake.stage(paths), replaces: job.replaces }]
  }
}

/** An export that has grown, as the newest one does, would otherwise repeat the rows of its shorter self. */
export async function removeOutgrownExports(lake: Lake, job: Job): Promise<void> {
  const ranges = job.chunks.map(extent)
  const written = union(ranges)
  const names = new Set(ranges.map(String))
  for (const { folder } of job.outputs.filter(({ layout }) => layout.isExport)) {
    for (const { key } of await lake.store.list(folder)) {
      const range = rangeInName(key)
      if (range && !names.has(`${range}`) && subtract([range], written).length === 0)
        await lake.store.remove(key)
    }
  }
}
