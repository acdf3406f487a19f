import { appendFile, copyFile, rm } from 'node:fs/promises'
import type { Batch } from '../../datasets/batch.js'
import { FORMAT_VERSION, type Manifest } from '../../lake/documents.js'
import type { Lake } from '../../lake/lake.js'
import { fileName, rangeInName, rawKey } from '../../lake/names.js'
import { scratchPath } from '../../lake/store.js'
import { digestFile } from '../../support/digest.js'
import { type Blocks, extent, subtract, union } from '../../support/intervals.js'
import type { Job } from './plan.js'
import type { FileWriter, Workers } from './workers.js'

export interface Destination {
  lake: Lake
  workers: Workers
  chainId: number
}

type Output = Job['outputs'][number] & { path: string; writer: FileWriter; rows: number }

/** One chunk's files, from the first batch to their commit. */
export class ChunkFiles {
  private constructor(
    private readonly destination: Destination,
    private readonly job: Job,
    private readonly blocks: Blocks,
    private readonly outputs: Output[],
    private readonly rawPath: string,
  ) {}

  static async open(destination: Destination, job: Job, blocks: Blocks): Promise<ChunkFiles> {
    const { lake, workers } = destination
    const outputs = job.outputs.map(async (output) => {
      const path = await scratchPath(lake.store)
      return { ...output, path, writer: workers.openFile(output.layout, path), rows: 0 }
    })
    return new ChunkFiles(destination, job, blocks, await Promise.all(outputs), await scratchPath(lake.store))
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

  /** Gives false if another process stored some of these blocks first. */
  async commit(evidence: Pick<Manifest, 'lastBlockHash' | 'checks'>): Promise<boolean> {
    try {
      const outcomes = await Promise.all(this.outputs.map((output) => this.#commit(output, evidence)))
      return outcomes.every(Boolean)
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

  async #commit(
    { layout, folder, path, writer, rows }: Output,
    evidence: Pick<Manifest, 'lastBlockHash' | 'checks'>,
  ) {
    const { lake, chainId } = this.destination
    const { blocks, job } = this
    const file = { key: folder + fileName(chainId, layout, blocks), ...(await writer.end()) }
    const paths = new Map([[file.key, path]])
    let raw: Manifest['raw']
    if (job.raw) {
      const copy = await scratchPath(lake.store)
      await copyFile(this.rawPath, copy)
      raw = { key: rawKey(file.key), ...(await digestFile(copy)) }
      paths.set(raw.key, copy)
    }
    if (layout.isExport) {
      for (const [key, local] of paths) await lake.store.put(key, local)
      return true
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
      ...evidence,
    } as const
    return lake.add([manifest], paths, job.replaces)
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
