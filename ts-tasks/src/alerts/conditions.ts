/** Reserves, the peg and staleness: each spell is dealt with once. */
import type { Alert } from './definitions.js'
import type { Look } from './due.js'
import { type AlertRow, type Findings, isoTime, MOST_AT_ONCE } from './notices.js'

/** A backfill can move a spell's start back but never forward, so only a later start is a new spell. */
export const newSpells = (
  alert: Alert,
  { warehouse, thresholds, record }: Pick<Look, 'warehouse' | 'thresholds' | 'record'>,
): Promise<AlertRow[]> =>
  warehouse.rows(
    `SELECT * FROM (${alert.sql(thresholds)}) WHERE block_number > ${record.spells[alert.id] ?? -1} ORDER BY block_number`,
  )

export async function findSpells(alert: Alert, look: Look): Promise<Findings> {
  const { record, recentSince, newestTime } = look
  const spells = await newSpells(alert, look)
  const newestSeen = Math.max(...Object.values(record.seen).map((blocks) => blocks.at(-1)?.[1] ?? -1), -1)
  const news = spells.filter(
    ({ block_number, ended_at }) =>
      ended_at &&
      newestSeen >= 0 &&
      Number(block_number) > newestSeen &&
      Date.parse(isoTime(ended_at)) / 1000 >= recentSince,
  )
  const ended = news.length > MOST_AT_ONCE ? [] : news
  // One that holds at the end of old blocks is left until a later run shows whether it still does.
  const holding = spells.filter(({ ended_at }) => !ended_at && newestTime >= recentSince)
  const counted = spells
    .filter((spell) => spell.ended_at && !ended.includes(spell))
    .map(({ block_number }) => Number(block_number))
  const tally = { count: counted.length, firstBlock: Math.min(...counted), lastBlock: Math.max(...counted) }
  return { alert, rows: [...ended, ...holding], tally: tally.count > 0 ? tally : undefined }
}
