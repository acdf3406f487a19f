/** Holds the rows that `eth_raw` shows against the lake's files. */
import { randomBytes } from 'node:crypto'
import type { Dataset } from '../datasets/dataset.js'
import type { Lake } from '../lake/lake.js'
import { type Blocks, overlaps } from '../support/intervals.js'
import { type Bucket, blocksOfBuckets, emptyBucket, lakeBuckets } from './buckets.js'
import { insertLoad, within } from './insert.js'
import { intoLoads } from './into-loads.js'
import { AUDIT_PREFIX, bucketOf, columnDefinitions, columnNames } from './schema.js'
import type { Warehouse } from './warehouse.js'

async function checksums(warehouse: Warehouse, dataset: Dataset, table: string, where = '1') {
  const rows = await warehouse.rows<{ bucket: number; checksum: string }>(`
    SELECT toUInt32(${bucketOf}) AS bucket,
      toString((count(), sum(cityHash64(formatRow('RowBinary', ${columnNames(dataset)}))))) AS checksum
    FROM ${table} WHERE ${where} GROUP BY bucket`)
  return new Map(rows.map(({ bucket, checksum }) => [bucket, checksum]))
}

/** The files go into a scratch table just as they would be loaded, so that both sides are read by one engine. */
async function checksumsInLake(warehouse: Warehouse, lake: Lake, dataset: Dataset, buckets: Bucket[]) {
  const table = `eth_raw.${AUDIT_PREFIX}${randomBytes(8).toString('hex')}`
  await warehouse.execute(`CREATE TABLE ${table} (${columnDefinitions(dataset)}, load_id UInt64)
    ENGINE = MergeTree ORDER BY block_number`)
  try {
    await insertLoad(warehouse, lake, { id: '0', dataset, buckets, table })
    return await checksums(warehouse, dataset, table)
  } finally {
    await warehouse.execute(`DROP TABLE ${table} SYNC`)
  }
}

export async function dropAbandonedAudits(warehouse: Warehouse): Promise<void> {
  const tables = await warehouse.rows<{ name: string }>(`SELECT name FROM system.tables
    WHERE database = 'eth_raw' AND match(name, '^${AUDIT_PREFIX}[0-9a-f]+$') AND metadata_modification_time < now() - INTERVAL 1 DAY`)
  for (const { name } of tables) await warehouse.execute(`DROP TABLE IF EXISTS eth_raw.${name}`)
}

/** The buckets in `scope` whose rows differ in any value. Those that touch `unreadable` are passed over. */
export async function differingBuckets(
  warehouse: Warehouse,
  lake: Lake,
  dataset: Dataset,
  { scope, unreadable }: { scope: Blocks; unreadable: Blocks },
): Promise<Bucket[]> {
  const isAudited = (number: number) =>
    overlaps(blocksOfBuckets([number]), scope) && !overlaps(blocksOfBuckets([number]), unreadable)
  const inLake = lakeBuckets(dataset, await lake.manifests({ datasets: [dataset.name] }))
  const view = `eth_raw.${dataset.name}`
  const differing: Bucket[] = []
  const buckets = [...inLake.values()].filter(({ number }) => isAudited(number))
  for (const some of intoLoads(buckets.sort((a, b) => a.number - b.number))) {
    const expected = await checksumsInLake(warehouse, lake, dataset, some)
    const actual = await checksums(
      warehouse,
      dataset,
      view,
      within(blocksOfBuckets(some.map(({ number }) => number))),
    )
    differing.push(...some.filter(({ number }) => actual.get(number) !== expected.get(number)))
  }
  const shown = await warehouse.rows<{ number: number }>(
    `SELECT DISTINCT toUInt32(${bucketOf}) AS number FROM ${view}`,
  )
  const extra = shown.filter(({ number }) => !inLake.has(number) && isAudited(number))
  return [...differing, ...extra.map(({ number }) => emptyBucket(number))].sort((a, b) => a.number - b.number)
}
