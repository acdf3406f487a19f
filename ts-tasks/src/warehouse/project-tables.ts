/** What dbt needs to know of the project and the lake besides their rows. */
import { randomBytes } from 'node:crypto'
import { loadLabels } from '../config/labels.js'
import { FEEDS, QUOTES, type Quote, UNISWAP_V4 } from '../config/mainnet.js'
import { type Project, wbtcContractsOf } from '../config/project.js'
import { blocksIn } from '../lake/coverage.js'
import type { LakeRecord, Manifest } from '../lake/documents.js'
import { subjectsOf } from '../lake/subjects.js'
import { groupBy } from '../support/collections.js'
import { fingerprint } from '../support/digest.js'
import { count, subtract } from '../support/intervals.js'
import { AUDIT_PREFIX } from './schema.js'
import type { Warehouse } from './warehouse.js'

interface Table {
  name: string
  columns: string
  rows: unknown[][]
}

function contracts(project: Project): Table {
  const ownFeeds = project.tokens.flatMap(({ priceFeed }) => priceFeed ?? [])
  const feeds = new Map([
    ...ownFeeds.map((address) => [address, address] as const),
    ...Object.entries(FEEDS).map(([name, address]) => [address, name] as const),
  ])
  return {
    name: 'contracts',
    columns: 'address String, role String, name String',
    rows: [
      ...wbtcContractsOf(project).map(({ address, role }) => [address, role, role.replace('wbtc_', '')]),
      ...[...feeds].map(([address, name]) => [address, 'feed', name]),
      [UNISWAP_V4.poolManager, 'pool_manager', 'Uniswap V4 pool manager'],
    ],
  }
}

function quotes({ tokens }: Project): Table {
  const rows = new Map<string, unknown[]>(
    Object.entries<Quote>(QUOTES).map(([symbol, { address, decimals, feeds, isDollar }]) => [
      address,
      [address, symbol, decimals, feeds.map((feed) => FEEDS[feed]), Boolean(isDollar)],
    ]),
  )
  for (const { address, priceFeed } of tokens)
    if (priceFeed) rows.set(address, [address, null, null, [priceFeed], false])
  const columns =
    'address String, symbol Nullable(String), decimals Nullable(UInt8), feeds Array(String), is_dollar Bool'
  return { name: 'quotes', columns, rows: [...rows.values()] }
}

const whaleThresholds = ({ tokens, alerts }: Project): Table => ({
  name: 'whale_thresholds',
  columns: 'address String, least_usd Float64, least_amount Nullable(Float64)',
  rows: tokens.map(({ address, whaleAmount }) => [address, alerts.whaleUsd, whaleAmount ?? null]),
})

const labels = async (project: Project): Promise<Table> => ({
  name: 'labels',
  columns: 'address String, name String, category String, source String',
  rows: (await loadLabels(project)).map(({ address, name, category, source }) => [
    address,
    name,
    category,
    source,
  ]),
})

const coverage = (project: Project, record: LakeRecord, manifests: Manifest[]): Table => ({
  name: 'coverage',
  columns: 'subject String, token_address String, first_block UInt32, last_block UInt32, is_covered Bool',
  rows: subjectsOf(project, record, manifests).flatMap(({ subject, token = '', covered, wanted }) => [
    ...covered.map((range) => [subject, token, ...range, true]),
    ...subtract(wanted, covered).map((range) => [subject, token, ...range, false]),
  ]),
})

function checks(manifests: Manifest[]): Table {
  const outcomes = manifests.flatMap((file) => [
    ...file.checks.map((check) => ({ file, outcome: [file.dataset, check, true] })),
    ...(file.unchecked ?? []).map((check) => ({ file, outcome: [file.dataset, check, false] })),
  ])
  const groups = [...groupBy(outcomes, ({ outcome }) => outcome.join()).values()]
  return {
    name: 'checks',
    columns: 'dataset String, check String, is_passed Bool, files UInt32, blocks UInt32',
    rows: groups.map((group) => [
      ...group[0].outcome,
      group.length,
      count(blocksIn(group.map(({ file }) => file))),
    ]),
  }
}

const commentOf = ({ name, columns, rows }: Table) => fingerprint([name, columns, rows])

/** A table is filled aside and then takes over in one step. Its comment tells whether it is current. */
export async function publishTable(warehouse: Warehouse, table: Table): Promise<void> {
  const { name, columns, rows } = table
  const draft = `eth_raw.${AUDIT_PREFIX}${randomBytes(8).toString('hex')}`
  await warehouse.execute(`CREATE TABLE ${draft} (${columns}) ENGINE = MergeTree ORDER BY ()
    SETTINGS fsync_after_insert = 1 COMMENT '${commentOf(table)}'`)
  await warehouse.insert(draft, rows)
  await warehouse.execute(
    `CREATE TABLE IF NOT EXISTS eth_raw.${name} (${columns}) ENGINE = MergeTree ORDER BY ()`,
  )
  await warehouse.execute(`EXCHANGE TABLES ${draft} AND eth_raw.${name}`)
  await warehouse.execute(`DROP TABLE ${draft}`)
}

export async function staleProjectTables(
  warehouse: Warehouse,
  project: Project,
  record: LakeRecord,
  manifests: Manifest[],
): Promise<Table[]> {
  const tables = [
    { name: 'chain', columns: 'chain_id UInt64', rows: [[record.chainId]] },
    contracts(project),
    quotes(project),
    whaleThresholds(project),
    await labels(project),
    checks(manifests),
    coverage(project, record, manifests),
  ]
  const comments = await warehouse.rows<{ comment: string }>(
    `SELECT comment FROM system.tables WHERE database = 'eth_raw' AND NOT startsWith(name, '${AUDIT_PREFIX}')`,
  )
  const current = new Set(comments.map(({ comment }) => comment))
  return tables.filter((table) => !current.has(commentOf(table)))
}
