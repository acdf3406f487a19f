import { closeSync, openSync, writeFileSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import type { Batch } from '../datasets/batch.js'
import { columnsOf, type Layout } from '../datasets/layout.js'
import { digest, type FileDigest } from '../support/digest.js'
import type { Blocks } from '../support/intervals.js'
import { asHexColumn, sorted, toHex } from './cells.js'
import { encodeParquet, excerptParquet, patchParquet, readColumn } from './parquet.js'
import { encodeCsv, encodeJson } from './text.js'

function encode(unsorted: AsyncIterable<Batch>, layout: Layout): AsyncIterable<Uint8Array | string> {
  const columns = columnsOf(layout)
  const batches = layout.sort.length > 0 ? sorted(unsorted, columns, layout.sort) : unsorted
  if (layout.format === 'csv') return encodeCsv(batches, columns)
  if (layout.format === 'json') return encodeJson(batches, columns)
  if (!layout.hex) return encodeParquet(batches, columns)
  async function* inHex() {
    for await (const batch of batches) yield toHex(batch, columns)
  }
  return encodeParquet(inHex(), columns.map(asHexColumn))
}

async function save(content: AsyncIterable<Uint8Array | string>, path: string): Promise<FileDigest> {
  // This is a worker thread, where writing in place is quicker than handing each piece to yet another thread.
  const file = openSync(path, 'wx')
  try {
    return await digest(content, (piece) => writeFileSync(file, piece))
  } finally {
    closeSync(file)
  }
}

/** Streams batches into a file, so that memory does not grow with the file. */
export const writeFile = (batches: AsyncIterable<Batch>, layout: Layout, path: string): Promise<FileDigest> =>
  save(encode(batches, layout), path)

export interface Split {
  layout: Layout
  source: string
  pieces: { blocks: Blocks; path: string }[]
}

/** Writes a lake file's rows again as several files. */
export async function splitFile({
  layout,
  source,
  pieces,
}: Split): Promise<(FileDigest & { rows: number })[]> {
  const file = await readFile(source)
  const blockNumbers = readColumn(file, 'block_number') as number[]
  const written = []
  for (const { blocks, path } of pieces) {
    const { rows, bytes } = excerptParquet(file, blockNumbers, blocks, columnsOf(layout))
    written.push({ rows, ...(await save(bytes, path)) })
  }
  return written
}

export interface Patch {
  layout: Layout
  source: string
  path: string
  patches: Map<number, Batch>
}

/** Writes a lake file again with other rows for some blocks. */
export async function patchFile({
  layout,
  source,
  path,
  patches,
}: Patch): Promise<FileDigest & { rows: number }> {
  const file = await readFile(source)
  const { rows, bytes } = patchParquet(
    file,
    readColumn(file, 'block_number') as number[],
    patches,
    columnsOf(layout),
  )
  return { rows, ...(await save(bytes, path)) }
}
