/**
 * Each dataset has an append-only table of loads, and a view of the rows whose load is its bucket's latest commit.
 * A failed, repeated or stale load is therefore never seen, and no lock or FINAL is needed.
 */
import type { Column, ColumnType, Dataset } from '../datasets/dataset.js'
import { DATASETS } from '../datasets/index.js'
import type { KnownToken } from '../lake/tokens.js'
import { quoted, type Warehouse } from './warehouse.js'

/** Blocks in a bucket, the unit that is loaded and rebuilt. dbt's `bucket_blocks` must agree. */
export const BUCKET = 1000
export const COMMITS = 'eth_raw._commits'
/** Begins the names of the scratch tables in `eth_raw`: drafts, and what `verify` compares it with. */
export const AUDIT_PREFIX = '_audit_'
/** A commit must never reach the disk before its rows. */
const DURABLE = 'fsync_after_insert = 1, fsync_part_directory = 1'

const SQL_TYPES: Record<ColumnType, string> = {
  u32: 'UInt32',
  u64: 'UInt64',
  f32: 'Float32',
  f64: 'Float64',
  bool: 'Bool',
  text: 'String',
  bytes: 'String',
  address: 'FixedString(20)',
  hash: 'FixedString(32)',
  u256: 'FixedString(32)',
}

export const sqlType = ({ type, nullable }: Column): string =>
  nullable ? `Nullable(${SQL_TYPES[type]})` : SQL_TYPES[type]

const columnsOf = (dataset: Dataset) => dataset.columns as Column[]

export const columnNames = (dataset: Dataset): string =>
  columnsOf(dataset)
    .map(({ name }) => name)
    .join(', ')

export const columnDefinitions = (dataset: Dataset): string =>
  columnsOf(dataset)
    .map((column) => `${column.name} ${sqlType(column)}`)
    .join(', ')

export const loadsTable = (dataset: Dataset): string => `eth_raw._${dataset.name}_loads`

export const bucketOf = `intDiv(block_number, ${BUCKET})`

export const latestLoads = (dataset: Dataset): string =>
  `SELECT bucket, max(load_id) FROM ${COMMITS} WHERE dataset = '${dataset.name}' GROUP BY bucket`

export async function existingTables(warehouse: Warehouse): Promise<Set<string>> {
  const query = "SELECT concat(database, '.', name) AS name FROM system.tables WHERE database = 'eth_raw'"
  return new Set((await warehouse.rows<{ name: string }>(query)).map(({ name }) => name))
}

/** Creates whatever is missing, so that any part of the warehouse may be dropped. */
export async function ensureSchema(warehouse: Warehouse): Promise<void> {
  const existing = await existingTables(warehouse)
  if (existing.size === 0) await warehouse.execute('CREATE DATABASE IF NOT EXISTS eth_raw')
  if (!existing.has(COMMITS)) {
    await warehouse.execute(`CREATE TABLE IF NOT EXISTS ${COMMITS} (
      dataset LowCardinality(String), bucket UInt32, load_id UInt64, lake_id String, fingerprint String,
      committed_at DateTime('UTC') DEFAULT now()
    ) ENGINE = MergeTree ORDER BY (dataset, bucket, load_id) SETTINGS ${DURABLE}`)
  }
  for (const dataset of DATASETS) {
    if (!existing.has(loadsTable(dataset))) {
      // Commits that outlived their table would vouch for rows that are gone.
      const orphans = `FROM ${COMMITS} WHERE dataset = '${dataset.name}'`
      if (existing.has(COMMITS) && (await warehouse.rows(`SELECT 1 ${orphans} LIMIT 1`)).length > 0) {
        await warehouse.execute(`DELETE ${orphans}`)
      }
      await warehouse.execute(`CREATE TABLE IF NOT EXISTS ${loadsTable(dataset)} (${columnDefinitions(dataset)}, load_id UInt64)
        ENGINE = MergeTree ORDER BY (${dataset.key.join(', ')}) SETTINGS allow_nullable_key = 1, ${DURABLE}`)
    }
    if (!existing.has(`eth_raw.${dataset.name}`)) {
      // A query sees each table as it was when first named. The empty branch names the commits before the rows,
      // or else a load that ended in between would show as a commit with no rows.
      await warehouse.execute(`CREATE VIEW IF NOT EXISTS eth_raw.${dataset.name} AS
        SELECT ${columnNames(dataset)} FROM (SELECT count() FROM ${COMMITS}) AS commits_first, ${loadsTable(dataset)} WHERE 0
        UNION ALL
        SELECT ${columnNames(dataset)} FROM ${loadsTable(dataset)} WHERE (${bucketOf}, load_id) IN (${latestLoads(dataset)})`)
    }
  }
}

const tokenRows = (tokens: KnownToken[]) =>
  tokens
    .map(({ address, symbol, decimals }) => `(unhex('${address.slice(2)}'), ${quoted(symbol)}, ${decimals})`)
    .sort()
    .join(', ')

/** A view of constants, so that it changes in one step and dbt sees the change in its definition. */
export async function publishTokens(warehouse: Warehouse, tokens: KnownToken[]): Promise<void> {
  await warehouse.execute(`CREATE OR REPLACE VIEW eth_raw.tokens AS
    SELECT toFixedString(token.1, 20) AS address, token.2 AS symbol, token.3 AS decimals
    FROM (SELECT arrayJoin(CAST([${tokenRows(tokens)}], 'Array(Tuple(String, String, UInt8))')) AS token)`)
}

export async function hasTokens(warehouse: Warehouse, tokens: KnownToken[]): Promise<boolean> {
  const shown = await warehouse.rows<KnownToken>(
    "SELECT concat('0x', lower(hex(tokens.address))) AS address, symbol, decimals FROM eth_raw.tokens",
  )
  return tokenRows(shown) === tokenRows(tokens)
}
