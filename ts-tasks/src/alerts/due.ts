/** Decides what is due: what the marts show, less what the record has dealt with. */
import type { Thresholds } from '../config/project.js'
import { type Blocks, union } from '../support/intervals.js'
import { log } from '../support/log.js'
import { coveredByToken } from '../warehouse/covered.js'
import { currentBuild } from '../warehouse/dbt.js'
import type { Warehouse } from '../warehouse/warehouse.js'
import { findSpells, newSpells } from './conditions.js'
import { ALERTS, STALE_PIPELINE } from './definitions.js'
import { findEvents } from './events.js'
import { type Findings, noticesOf } from './notices.js'
import type { AlertRecord } from './record.js'

const RECENT_SECONDS = 24 * 3600

export interface Occasion {
  warehouse: Warehouse
  thresholds: Thresholds
  /** Set at the end of a run. The Unix time of the node's last final block tells news from a run over old blocks. */
  run?: { finalTime?: number }
}

/** What one reading of the marts goes by. Times are the chain's, in Unix seconds. */
export interface Look extends Occasion {
  record: AlertRecord
  covered: Map<string, Blocks>
  newestTime: number
  recentSince: number
}

function withFindings(record: AlertRecord, findings: Findings[]): AlertRecord {
  const spells = { ...record.spells }
  for (const { alert, rows, tally } of findings.filter(({ alert }) => alert.isCondition)) {
    const last = Math.max(tally?.lastBlock ?? -1, ...rows.map(({ block_number }) => Number(block_number)))
    if (last >= 0) spells[alert.id] = last
  }
  return { ...record, spells, outbox: [...record.outbox, ...noticesOf(findings)] }
}

async function readNewest(warehouse: Warehouse) {
  const [newest] = await warehouse.rows<{ block: number; time: number }>(`
    SELECT toUInt32(ifNull(last_block, 0)) AS block, ifNull(toUInt32(last_block_time), 0) AS time
    FROM analytics.pipeline_health`)
  return newest ?? { block: 0, time: 0 }
}

/** Undefined unless one finished build stood throughout. With a half-built one, blocks would pass as seen and their events be lost. */
async function withChainAlerts(record: AlertRecord, occasion: Occasion): Promise<AlertRecord | undefined> {
  const { warehouse, run } = occasion
  const build = await currentBuild(warehouse)
  if (!build) return undefined
  const [covered, { time: newestTime }] = [await coveredByToken(warehouse), await readNewest(warehouse)]
  // The chain's clock, not this machine's: a fork's newest block is news however old its timestamp.
  const recentSince = Math.max(newestTime, run?.finalTime ?? 0) - RECENT_SECONDS
  const look = { ...occasion, record, covered, newestTime, recentSince }
  const findings: Findings[] = []
  for (const alert of ALERTS.filter((alert) => alert !== STALE_PIPELINE))
    findings.push(await (alert.isCondition ? findSpells : findEvents)(alert, look))
  if ((await currentBuild(warehouse)) !== build) return undefined

  const seen = { ...record.seen }
  for (const [token, blocks] of covered) seen[token] = union([...(seen[token] ?? []), ...blocks])
  return { ...withFindings(record, findings), seen }
}

/** Old blocks are not stale while runs go on adding newer ones. */
async function withStaleness(record: AlertRecord, occasion: Occasion): Promise<AlertRecord> {
  const { warehouse, thresholds, run } = occasion
  if (run) {
    const { block } = await readNewest(warehouse)
    return block > (record.progress?.block ?? -1)
      ? { ...record, progress: { block, at: Date.now() } }
      : record
  }
  if (Date.now() - (record.progress?.at ?? 0) <= thresholds.staleMinutes * 60_000) return record
  const rows = await newSpells(STALE_PIPELINE, { ...occasion, record })
  return withFindings(record, [{ alert: STALE_PIPELINE, rows }])
}

/** The record with all that is due added to its outbox. */
export async function withDueAlerts(record: AlertRecord, occasion: Occasion): Promise<AlertRecord> {
  const next = await withChainAlerts(record, occasion)
  if (!next)
    log('The models are not up to date, so new blocks wait for "ethlake run" or "ethlake transform" to end')
  return withStaleness(next ?? record, occasion)
}
