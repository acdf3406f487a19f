/** Puts the made-up history into `eth_raw`, leaving it as `ethlake load` would. */
import { FEEDS, WBTC } from '../../src/config/mainnet.js'
import { DEFAULT_PROJECT } from '../../src/config/project.js'
import { contractReads } from '../../src/datasets/contract-reads.js'
import type { Dataset } from '../../src/datasets/dataset.js'
import { logs } from '../../src/datasets/logs.js'
import { pools } from '../../src/datasets/pools.js'
import { swapReceipts } from '../../src/datasets/swap-receipts.js'
import type { Lake } from '../../src/lake/lake.js'
import type { Interval } from '../../src/support/intervals.js'
import { publishTable, staleProjectTables } from '../../src/warehouse/project-tables.js'
import {
  BUCKET,
  bucketOf,
  COMMITS,
  columnNames,
  ensureSchema,
  loadsTable,
  publishTokens,
} from '../../src/warehouse/schema.js'
import type { Warehouse } from '../../src/warehouse/warehouse.js'
import { FIRST_BLOCK, timeOf } from './history.js'
import { logsIn, type Rows, receiptLogsIn } from './logs.js'
import { poolsFoundAt, readsAfter } from './reads.js'

/** A load of the real loader spans at most this many blocks. */
const LOAD_BLOCKS = 1000 * BUCKET
const SUBJECTS = [
  ...['transfers', 'balances', 'reconciled', 'trades', 'receipts'].map((subject) => [subject, WBTC.address]),
  ...Object.values(FEEDS).map((proxy) => ['feeds', proxy]),
  ['requests', ''],
]

function selectOf(dataset: Dataset, { columns, from }: Rows): string {
  const all: Record<string, string> = {
    ...columns,
    chain_id: '1',
    block_hash: 'SHA256(toString(-block_number))',
    block_timestamp: timeOf('block_number'),
  }
  const items = columnNames(dataset)
    .split(', ')
    .map((name) => (name === 'block_number' ? name : `${all[name] ?? 'NULL'} AS ${name}`))
  return `SELECT ${items.join(', ')} FROM ${from}`
}

/** The first bucket is written anew, with the rows that it has already. The load's id is its last block. */
async function loadRows(warehouse: Warehouse, dataset: Dataset, [first, last]: Interval, rows: Rows[]) {
  const table = loadsTable(dataset)
  const stored = `SELECT * FROM eth_raw.${dataset.name} WHERE block_number BETWEEN ${first - (first % BUCKET)} AND ${first - 1}`
  for (const select of [stored, ...rows.map((each) => selectOf(dataset, each))])
    await warehouse.execute(`INSERT INTO ${table} SELECT *, ${last} FROM (${select})`)
  await warehouse.execute(`INSERT INTO ${COMMITS} (dataset, bucket, load_id)
    SELECT DISTINCT '${dataset.name}', ${bucketOf}, load_id FROM ${table} WHERE load_id = ${last}`)
}

async function publishCoverage(warehouse: Warehouse, lake: Lake, last: number): Promise<void> {
  const { address, symbol, decimals } = WBTC
  await lake.claim({ chainId: 1 }, (record) => ({ ...record, wanted: [[FIRST_BLOCK, last]] }))
  for (const table of await staleProjectTables(warehouse, DEFAULT_PROJECT, await lake.existingRecord(), []))
    await publishTable(warehouse, table)
  await publishTokens(warehouse, [{ address, symbol, decimals }])
  // The lake has no files to say so.
  await warehouse.execute('TRUNCATE TABLE eth_raw.coverage')
  await warehouse.insert(
    'eth_raw.coverage',
    SUBJECTS.map((subject) => [...subject, FIRST_BLOCK, last, true]),
  )
}

/** What one `run` over these blocks would load. */
export async function loadBlocks(warehouse: Warehouse, lake: Lake, range: Interval): Promise<void> {
  const [first, last] = range
  await ensureSchema(warehouse)
  for (let from = first; from <= last; from += LOAD_BLOCKS) {
    const part: Interval = [from, Math.min(last, from + LOAD_BLOCKS - 1)]
    await Promise.all([
      loadRows(warehouse, logs, part, logsIn(part)),
      loadRows(warehouse, swapReceipts, part, receiptLogsIn(part)),
    ])
  }
  await loadRows(warehouse, contractReads, range, readsAfter(range))
  if (first === FIRST_BLOCK) await loadRows(warehouse, pools, range, poolsFoundAt(last))
  await publishCoverage(warehouse, lake, last)
}
