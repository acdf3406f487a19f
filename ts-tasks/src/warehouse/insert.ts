/** Copies lake files into a table of loads. Nothing that it writes is visible until it is committed. */
import pMap from 'p-map'
import type { Dataset } from '../datasets/dataset.js'
import { blocksIn } from '../lake/coverage.js'
import type { Manifest } from '../lake/documents.js'
import type { Lake } from '../lake/lake.js'
import { lakeFolder } from '../lake/names.js'
import type { LocalFile } from '../lake/store.js'
import { groupBy, sum } from '../support/collections.js'
import { IncompleteError } from '../support/errors.js'
import { type Blocks, extent, subtract } from '../support/intervals.js'
import { type Bucket, blocksOfBuckets } from './buckets.js'
import { columnDefinitions, columnNames } from './schema.js'
import { QueryError, quoted, type Warehouse } from './warehouse.js'

export interface Load {
  id: string
  dataset: Dataset
  buckets: Bucket[]
  table: string
}

const PARALLEL_FILES = 4
/** Keeps a statement within ClickHouse's 256 KiB. */
const FILES_PER_STATEMENT = 400

export const within = (blocks: Blocks) =>
  `(${blocks.map(([first, last]) => `block_number BETWEEN ${first} AND ${last}`).join(' OR ')})`

/** Whether the server reads this very file at this path: a server elsewhere may have another file there, or none. */
async function canRead(warehouse: Warehouse, path: string, { file }: Manifest): Promise<boolean> {
  if (/[*?{},]/.test(path)) return false
  try {
    const query = `SELECT lower(hex(SHA256(bytes))) AS sha256 FROM file(${quoted(path)}, 'RawBLOB', 'bytes String')`
    return (await warehouse.rows<{ sha256: string }>(query))[0]?.sha256 === file.sha256
  } catch (error) {
    if (error instanceof QueryError) return false
    throw error
  }
}

/** Files of one folder, which never share a row. */
async function insertFolder(
  warehouse: Warehouse,
  lake: Lake,
  manifests: Manifest[],
  statement: (source: string, files: Manifest[]) => string,
  structure: string,
) {
  const files: LocalFile[] = []
  try {
    const fetch = async (manifest: Manifest, i: number) => {
      files[i] = await lake.verifiedFile(manifest)
    }
    await pMap(manifests, fetch, { concurrency: 2 * PARALLEL_FILES })
    const paths = files.map(({ path }) => path)
    const smallest = manifests.reduce(
      (best, { file }, i) => (file.bytes < (manifests[best] as Manifest).file.bytes ? i : best),
      0,
    )
    if (await canRead(warehouse, paths[smallest] as string, manifests[smallest] as Manifest)) {
      await warehouse.execute(
        statement(`file([${paths.map(quoted).join(', ')}], 'Parquet', ${structure})`, manifests),
      )
    } else {
      const upload = (path: string, i: number) =>
        warehouse.execute(
          `${statement(`input(${structure})`, manifests.slice(i, i + 1))} FORMAT Parquet`,
          path,
        )
      await pMap(paths, upload, { concurrency: PARALLEL_FILES })
    }
  } finally {
    await Promise.all(files.map((file) => file[Symbol.asyncDispose]()))
  }
}

/** Writes each bucket as the union of its files, and gives the number of rows. */
export async function insertLoad(
  warehouse: Warehouse,
  lake: Lake,
  { id, dataset, buckets, table }: Load,
): Promise<number> {
  const blocks = blocksOfBuckets(buckets.map(({ number }) => number))
  const thisLoad = `FROM ${table} WHERE load_id = ${id} AND ${within([extent(blocks)])}`
  const manifests = [...new Set(buckets.flatMap(({ files }) => files))]
  const rowsIn = (files: Manifest[]) => sum(files.map(({ rows }) => rows))
  const folders = [...groupBy(manifests, lakeFolder).values()].sort((a, b) => rowsIn(b) - rowsIn(a))

  const key = `(${dataset.key.join(', ')})`
  for (const [position, folder] of folders.entries()) {
    const statement = (source: string, files: Manifest[]) => {
      // Filters overlap, so a later folder adds only the rows that the earlier ones lacked.
      const earlier = `SELECT ${dataset.key.join(', ')} ${thisLoad} AND ${within([extent(blocksIn(files))])}`
      const isNew = position > 0 ? `AND ${key} NOT IN (${earlier})` : ''
      return `INSERT INTO ${table} SELECT ${columnNames(dataset)}, ${id} FROM ${source} WHERE ${within(blocks)} ${isNew}`
    }
    for (let i = 0; i < folder.length; i += FILES_PER_STATEMENT) {
      await insertFolder(
        warehouse,
        lake,
        folder.slice(i, i + FILES_PER_STATEMENT),
        statement,
        quoted(columnDefinitions(dataset)),
      )
    }
  }

  const rows = Number((await warehouse.rows<{ rows: string }>(`SELECT count() AS rows ${thisLoad}`))[0]?.rows)
  const isWhollyIn = (manifest: Manifest) => subtract(manifest.blocks, blocks).length === 0
  const [least, most] = [
    Math.max(0, ...folders.map((folder) => rowsIn(folder.filter(isWhollyIn)))),
    rowsIn(manifests),
  ]
  if (rows >= least && rows <= most) return rows
  throw new IncompleteError(
    `ClickHouse took ${rows} rows of ${dataset.name} where the lake has ${least} to ${most}. Run the command again.`,
  )
}
