/** The files of an export, and the SQL that fills each. */
import { createWriteStream } from 'node:fs'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { ZERO_ADDRESS } from '../config/mainnet.js'
import { digestFile, type FileDigest } from '../support/digest.js'
import { inTokenBlocks } from '../warehouse/covered.js'
import { quoted, type Warehouse } from '../warehouse/warehouse.js'
import { balancesAt } from './balances.js'
import { byToken, type Format, freeText, inWholeTokens, time } from './columns.js'
import type { Scope } from './scope.js'

interface Table {
  name: string
  columns: string[]
  /** A table and the condition on it. */
  from: string
  order: string
}

export interface ExportedFile extends FileDigest {
  name: string
  rows: number
}

const FORMATS = { csv: 'CSVWithNames', parquet: 'Parquet' }
/** Columns take the names of those that they are made from, and must not stand in for them. */
const SETTINGS = `prefer_column_name_to_alias = 1, format_csv_null_representation = '',
  max_bytes_before_external_sort = 500000000, max_bytes_ratio_before_external_sort = 0`

/** A burn's Bitcoin transaction is named only later, when the custodian confirms it. */
const WITH_PAYOUTS = `(
  SELECT changes.* EXCEPT btc_txid, payouts.txid AS btc_txid FROM analytics.token_mints_and_burns AS changes
  LEFT JOIN (
    SELECT request_transaction_hash, nonce AS request_nonce, nullIf(btc_txid, '') AS txid
    FROM analytics.wbtc_requests WHERE kind = 'burn'
  ) AS payouts ON changes.transaction_hash = payouts.request_transaction_hash AND changes.nonce = payouts.request_nonce
)`

function tablesOf({ tokens, block }: Scope, format: Format): Table[] {
  const inScope = inTokenBlocks(tokens.map(({ address, covered }) => [address, covered]))
  const token = [
    `${byToken(tokens, ({ symbol }) => freeText(quoted(symbol), format))} AS token`,
    'token_address',
  ]
  const amounts = (name: string, raw: string) => [
    `${inWholeTokens(raw, tokens)} AS ${name}`,
    `toString(${raw}) AS ${name}_raw`,
  ]
  const events = (name: string, from: string, parties: string[], more: string[] = []): Table => ({
    name,
    columns: [
      'block_number',
      'log_index',
      `${time('block_timestamp', format)} AS block_timestamp`,
      'transaction_hash',
      ...token,
      ...parties,
      ...amounts('amount', 'amount_raw'),
      ...more,
    ],
    from,
    order: 'block_number, log_index',
  })
  const supplyChanges = (kind: string, source: string) =>
    events(
      `${kind}s`,
      `${source} WHERE kind = '${kind}' AND ${inScope}`,
      ['address'],
      ['toString(nonce) AS nonce', `${freeText('btc_txid', format)} AS btc_txid`],
    )
  const balances = tokens.map((each) => balancesAt(each, block)).join(' UNION ALL ')
  return [
    events('transfers', `analytics.raw_ethereum_logs WHERE ${inScope}`, ['from_address', 'to_address']),
    supplyChanges('mint', 'analytics.token_mints_and_burns'),
    supplyChanges('burn', WITH_PAYOUTS),
    {
      name: 'balances',
      columns: [`toUInt32(${block}) AS block_number`, ...token, 'address', ...amounts('balance', 'raw')],
      from: `(${balances}) WHERE address != '${ZERO_ADDRESS}' AND ifNull(raw > 0, true)`,
      order: 'token_address, raw DESC NULLS LAST, address',
    },
  ]
}

export async function writeTables(
  warehouse: Warehouse,
  scope: Scope,
  format: Format,
  folder: string,
): Promise<ExportedFile[]> {
  const files: ExportedFile[] = []
  for (const { name: table, columns, from, order } of tablesOf(scope, format)) {
    const name = `${table}.${format}`
    const query = `SELECT ${columns.join(', ')} FROM ${from} ORDER BY ${order} SETTINGS ${SETTINGS}`
    const content = await warehouse.stream(query, FORMATS[format])
    await pipeline(content, createWriteStream(join(folder, name), { flush: true }))
    const [counted] = await warehouse.rows<{ rows: string }>(`SELECT count() AS rows FROM ${from}`)
    files.push({ name, rows: Number(counted?.rows), ...(await digestFile(join(folder, name))) })
  }
  return files
}
