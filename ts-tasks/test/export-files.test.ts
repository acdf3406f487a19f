/** Values that the demo chain does not have, over marts that are filled by hand. */
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { formatUnits, maxUint256, zeroAddress } from 'viem'
import { afterAll, expect, test } from 'vitest'
import { totalBalances } from '../src/export/balances.js'
import { caveatsOf, evidenceOf } from '../src/export/evidence.js'
import { fillFolder } from '../src/export/folder.js'
import { scopeOf } from '../src/export/scope.js'
import { writeTables } from '../src/export/tables.js'
import { Warehouse } from '../src/warehouse/warehouse.js'
import { holder, OTHER, WBTC } from './support/chain.js'
import { duck, tempFolder } from './support/workspace.js'

const HUGE = { address: OTHER, symbol: '=HYPERLINK("x")', decimals: 18 }
const REBASING = { address: WBTC, symbol: 'REB', decimals: 0 }
const TXID = '@SUM(1);-2,"3"\n+4'
const [ann, bob, cy] = [1, 2, 3].map(holder)
const RANGES = [
  [1, 4],
  [10, 20],
]
const covered = new Map([OTHER, WBTC].map((token) => [token, RANGES]))

const warehouse = await Warehouse.open({ home: tempFolder() })
afterAll(() => warehouse[Symbol.asyncDispose]())
const EVENT = `block_number UInt32, token_address String, amount_raw UInt256, log_index UInt32 DEFAULT 0,
  block_timestamp DateTime('UTC') DEFAULT 1700000000, transaction_hash String DEFAULT ''`
for (const statement of [
  'CREATE DATABASE analytics',
  `CREATE TABLE analytics.raw_ethereum_logs (${EVENT}, from_address String, to_address String) ENGINE = Memory`,
  `CREATE TABLE analytics.token_mints_and_burns (${EVENT}, kind String, address String, nonce Nullable(UInt64),
    btc_txid Nullable(String)) ENGINE = Memory`,
  `CREATE TABLE analytics.wbtc_requests (kind String, nonce UInt64, request_transaction_hash Nullable(String),
    btc_txid String) ENGINE = Memory`,
  `CREATE TABLE analytics.int_holdings (token_address String, stretch UInt32, address String,
    opening_raw Nullable(UInt256), closing_raw Nullable(UInt256)) ENGINE = Memory`,
  // Block 7 is not covered, as when a filter took only some of its transfers.
  `INSERT INTO analytics.raw_ethereum_logs (block_number, token_address, amount_raw, from_address, to_address) VALUES
    (7, '${OTHER}', 9, '${ann}', '${bob}'), (10, '${OTHER}', ${maxUint256}, '${zeroAddress}', '${ann}'),
    (11, '${OTHER}', ${maxUint256}, '${ann}', '${bob}'), (12, '${OTHER}', ${maxUint256}, '${bob}', '${ann}'),
    (13, '${OTHER}', 1, '${ann}', '${cy}'), (14, '${WBTC}', 5, '${ann}', '${bob}'), (16, '${OTHER}', 2, '${ann}', '${cy}')`,
  `INSERT INTO analytics.token_mints_and_burns (block_number, token_address, amount_raw, kind, address, btc_txid) VALUES
    (10, '${OTHER}', ${maxUint256}, 'mint', '${ann}', unhex('${Buffer.from(TXID).toString('hex')}ff'))`,
  `INSERT INTO analytics.int_holdings VALUES
    ${[zeroAddress, ann, bob, cy].map((address) => `('${OTHER}', 10, '${address}', 0, NULL)`)},
    ('${WBTC}', 10, '${zeroAddress}', NULL, 100), ('${WBTC}', 10, '${ann}', NULL, 60), ('${WBTC}', 10, '${bob}', NULL, 6)`,
])
  await warehouse.execute(statement)

test.each([
  ['csv', `'${HUGE.symbol}`, `'@SUM(1);'-2,"3"\n'+4\uFFFD`, '2023-11-14T22:13:20Z'],
  ['parquet', HUGE.symbol, `${TXID}\uFFFD`, new Date(1700000000_000)],
])('%s keeps every digit, and text stays text', async (format, token, btc_txid, block_timestamp) => {
  const folder = tempFolder()
  const files = await writeTables(warehouse, scopeOf([HUGE, REBASING], covered, 15), format, folder)
  const read = (name) =>
    duck(
      `FROM read_${format}('${folder}/${name}.${format}'${format === 'csv' ? ', all_varchar = true' : ''})`,
    )
  expect(files.map(({ rows }) => rows)).toEqual([5, 1, 0, 4])
  expect(await read('transfers')).toHaveLength(5)
  expect(await read('burns')).toEqual([])
  expect(await read('mints')).toMatchObject([
    { token, btc_txid, block_timestamp, nonce: null, amount_raw: `${maxUint256}` },
  ])
  expect(await read('balances')).toMatchObject([
    { address: ann, balance_raw: `${maxUint256 - 1n}`, balance: formatUnits(maxUint256 - 1n, 18) },
    { address: cy, balance_raw: '1', balance: '0.000000000000000001' },
    { address: ann, token: 'REB', balance_raw: null, balance: null },
    { address: bob, token: 'REB', balance_raw: null, balance: null },
  ])
})

test('balances are called complete only where they add up to the supply', async () => {
  async function evidence(token, block) {
    const [exported] = scopeOf([token], covered, block).tokens
    return evidenceOf(exported, [], await totalBalances(warehouse, exported, block))
  }
  expect((await evidence(HUGE, 15)).balances).toMatchObject({ isComplete: true, supplyRaw: `${maxUint256}` })
  const [within, atEnd] = [await evidence(REBASING, 15), await evidence(REBASING, 20)]
  expect(within.balances).toMatchObject({ isComplete: false, unknown: 2, supplyRaw: null })
  expect(caveatsOf(within).join()).toMatch(/missing for blocks 5 to 9.*not reconciled.*2 balances unknown/)
  expect(atEnd.balances).toMatchObject({ isComplete: false, unknown: 0 })
  expect(caveatsOf(atEnd).at(-1)).toContain('they add up to 66 of a supply of 100')
})

test('a failed export leaves nothing, and none overwrites or joins another', async () => {
  const folder = join(tempFolder(), 'out')
  const write = async (scratch) => writeFileSync(join(scratch, 'manifest.json'), '{}')
  const failing = (scratch) => write(scratch).then(() => Promise.reject(new Error('disk full')))
  await expect(fillFolder(folder, failing)).rejects.toThrow('disk full')
  expect(existsSync(folder)).toBe(false)

  mkdirSync(folder)
  await fillFolder(folder, async (scratch) => {
    await write(scratch)
    expect(readdirSync(folder)).toEqual(['unfinished'])
    await expect(fillFolder(folder, write)).rejects.toThrow('under way or was cut short')
  })
  await expect(fillFolder(folder, write)).rejects.toThrow('never overwrites')
  await expect(fillFolder(join(folder, 'manifest.json'), write)).rejects.toThrow('cannot be used')
  expect(readdirSync(folder)).toEqual(['manifest.json'])
})
