/** Whale transfers, mints and burns: each block's are dealt with once. */
import { type Blocks, intersect, subtract } from '../support/intervals.js'
import { inTokenBlocks } from '../warehouse/covered.js'
import type { Alert } from './definitions.js'
import type { Look } from './due.js'
import { type AlertRow, type Findings, MOST_AT_ONCE, type Tally } from './notices.js'

/** Blocks below those already seen are a backfill, and so is all of a token that is seen for the first time. */
function beyond(seen: Blocks, covered: Blocks): Blocks {
  const newest = seen.at(-1)?.[1]
  return newest === undefined ? [] : intersect(covered, [[newest + 1, Number.MAX_SAFE_INTEGER]])
}

export async function findEvents(alert: Alert, look: Look): Promise<Findings> {
  const { warehouse, thresholds, record, covered, recentSince } = look
  const within = (pick: (seen: Blocks, covered: Blocks) => Blocks) =>
    inTokenBlocks([...covered].map(([token, blocks]) => [token, pick(record.seen[token] ?? [], blocks)]))
  const unseen = `(${alert.sql(thresholds)}) WHERE ${within((seen, blocks) => subtract(blocks, seen))}`
  const isNews = `${within(beyond)} AND ifNull(toUInt32(time), 0) >= ${recentSince}`

  const news = await warehouse.rows<AlertRow>(
    `SELECT * FROM ${unseen} AND ${isNews} ORDER BY block_number, log_index LIMIT ${MOST_AT_ONCE + 1}`,
  )
  const isFlood = news.length > MOST_AT_ONCE
  const [tally] = await warehouse.rows<Tally>(`
    SELECT toUInt32(count()) AS count, toUInt32(min(block_number)) AS firstBlock, toUInt32(max(block_number)) AS lastBlock,
      argMax(message, amount_usd) AS largest
    FROM ${unseen} ${isFlood ? '' : `AND NOT (${isNews})`} HAVING count > 0`)
  return { alert, rows: isFlood ? [] : news, tally }
}
