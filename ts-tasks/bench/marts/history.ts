/**
 * Makes up WBTC's transactions, in the scratch database `bench`. Most belong to a visit: an account gets tokens from a
 * pool or a service, and later passes the same amount on to another, so that no balance is ever negative.
 */
import type { Warehouse } from '../../src/warehouse/warehouse.js'
import {
  accountOfPool,
  CONTROLLER,
  FIRST_VISITOR,
  MARKET_COUNT,
  MERCHANTS,
  POOLS,
  REGULARS,
  ROUTERS,
  SERVICES,
  ZERO,
} from './cast.js'
import { chance, pick, wave } from './sql.js'

export const FIRST_BLOCK = 7_000_000
/** Generated past the history's end, for increments. */
export const SPARE_BLOCKS = 30_000
const BLOCKS_PER_TRANSFER = 1.8
/** Set so that the count of transfers comes out a little over what was asked for. */
const TRANSFERS_PER_VISIT = 2.63
const BLOCKS_PER_REQUEST = 14_000
const SHARES = { regular: 0.4, staying: 0.2, routed: 0.4, swap: 0.4, cycle: 0.022 }

export const lastBlockOf = (transfers: number): number =>
  FIRST_BLOCK + Math.round(transfers * BLOCKS_PER_TRANSFER) - 1
export const timeOf = (block: string): string =>
  `toUInt32(${1_550_000_000 - 12 * FIRST_BLOCK} + 12 * ${block})`

const among = ({ first, count }: typeof ROUTERS, skew: number, of: string, seed: string) =>
  `toUInt32(${first} + ${pick(count, skew, of, seed)})`

/** In satoshis, with a heavy tail. */
const amountAround = (median: string, spread: number, of: string) =>
  `toInt64(1 + least(5e11, ${median} * pow(1 / ${chance(of, 'amount')} - 1, ${spread})))`

/** Traffic grows over the years, and comes in waves. */
const blockOf = (count: number, blocks: number) =>
  `toUInt32(${FIRST_BLOCK} + abs(${blocks} * pow(number / ${count}, 0.8) + 2000 * ${wave('number', 1000, 'rush')}))`

const visits = (count: number, blocks: number) => `
  WITH
    ${chance('number', 'regular')} < ${SHARES.regular} AS is_regular,
    toUInt32(if(is_regular, ${among(REGULARS, 4, 'number', 'who')},
      ${FIRST_VISITOR} + toUInt32(number / 3.5 * (1 - pow(${chance('number', 'returning')}, 12))))) AS visitor,
    not is_regular AND ${chance('number', 'staying')} < ${SHARES.staying} AS stays,
    ${chance('id', 'swap')} < ${SHARES.swap} AS is_swap,
    toUInt32(if(is_swap, ${accountOfPool('pool')}, ${among(SERVICES, 5, 'id', 'service')})) AS other
  SELECT
    toUInt32(${blockOf(count, blocks)} + leaves * (1 + exp(13 * pow(${chance('number', 'stay')}, 2)))) AS block_number,
    toUInt64(4 * number + leaves) AS id,
    if(leaves, visitor, other) AS sender,
    if(${chance('id', 'routed')} < ${SHARES.routed}, ${among(ROUTERS, 5, 'id', 'router')}, 0) AS via,
    if(leaves, other, visitor) AS receiver,
    ${amountAround('if(is_regular, 2e7, 1e6)', 0.95, 'number')} AS amount,
    toUInt8(is_swap * (1 + ${pick(POOLS.length, 3, 'id', 'pool')})) AS pool,
    toUInt8(0) AS second_pool,
    toUInt8(not leaves) AS is_buy
  FROM numbers_mt(${count}) ARRAY JOIN [0, 1] AS leaves
  WHERE not (leaves AND stays)`

/** An arbitrageur buys in one pool and sells in another of the same market. */
const cycles = (count: number, blocks: number) => `
  SELECT
    ${blockOf(count, blocks)} AS block_number,
    toUInt64(4 * number + 2) AS id,
    toUInt32(${accountOfPool('pool')}) AS sender,
    ${among(ROUTERS, 2, 'id', 'router')} AS via,
    toUInt32(${accountOfPool('second_pool')}) AS receiver,
    ${amountAround('2e7', 0.6, 'id')} AS amount,
    toUInt8(1 + ${pick(POOLS.length, 2, 'id', 'pool')}) AS pool,
    toUInt8(1 + (pool - 1 + ${MARKET_COUNT} * (1 + ${pick(4, 1, 'id', 'second')})) % ${POOLS.length}) AS second_pool,
    toUInt8(1) AS is_buy
  FROM numbers_mt(${count})`

/** Mints and burns take turns. A burn goes through the controller. */
const requests = (blocks: number) => `
  WITH number % 2 = 0 AS is_mint, ${among(MERCHANTS, 3, 'intDiv(number, 2)', 'merchant')} AS merchant
  SELECT
    toUInt32(${FIRST_BLOCK} + (number + 0.5) * ${BLOCKS_PER_REQUEST}) AS block_number,
    toUInt64(4 * number + 3) AS id,
    toUInt32(if(is_mint, ${ZERO}, merchant)) AS sender,
    toUInt32(if(is_mint, 0, ${CONTROLLER})) AS via,
    toUInt32(if(is_mint, merchant, ${ZERO})) AS receiver,
    ${amountAround('if(is_mint, 1.2e10, 1e10)', 0.5, 'id')} AS amount,
    toUInt8(0) AS pool,
    toUInt8(0) AS second_pool,
    toUInt8(0) AS is_buy
  FROM numbers(${Math.floor(blocks / BLOCKS_PER_REQUEST)})`

/** What each transaction does to each account's balance. An account that tokens only pass through counts too. */
export const CHANGES = `(
  SELECT block_number, change.1 AS account, change.2 AS delta FROM bench.transactions
  ARRAY JOIN [(sender, -amount), (receiver, amount), (via, toInt64(0))] AS change WHERE account != ${ZERO})`

/** Pools, merchants and services open with enough for their leanest day. */
const OPENINGS = `
  SELECT account, toInt64(greatest(0, -min(low))) AS opening FROM (
    SELECT account, sum(net) OVER (PARTITION BY account ORDER BY day) - received AS low FROM (
      SELECT account, intDiv(block_number, 7200) AS day, sum(delta) AS net, sumIf(delta, delta > 0) AS received
      FROM ${CHANGES} WHERE account < ${ROUTERS.first} GROUP BY account, day))
  GROUP BY account`

export async function makeHistory(warehouse: Warehouse, transfers: number): Promise<void> {
  const blocks = lastBlockOf(transfers) + 1 + SPARE_BLOCKS - FIRST_BLOCK
  const count = Math.round(blocks / BLOCKS_PER_TRANSFER / TRANSFERS_PER_VISIT)
  const parts = [visits(count, blocks), cycles(Math.round(count * SHARES.cycle), blocks), requests(blocks)]
  await warehouse.execute('CREATE DATABASE bench')
  await warehouse.execute(`CREATE TABLE bench.transactions ENGINE = MergeTree ORDER BY block_number AS
    SELECT *, row_number() OVER (PARTITION BY block_number ORDER BY id) AS position
    FROM (${parts.map((part) => `(${part})`).join(' UNION ALL ')})`)
  await warehouse.execute(`CREATE TABLE bench.openings ENGINE = MergeTree ORDER BY account AS ${OPENINGS}`)
}
