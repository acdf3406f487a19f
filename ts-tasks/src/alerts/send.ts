import type { Project } from '../config/project.js'
import type { Settings } from '../config/settings.js'
import { DEMO_ID_PREFIX, type Lake } from '../lake/lake.js'
import { counted, log } from '../support/log.js'
import { holdsOnlyDemo } from '../warehouse/load.js'
import type { Warehouse } from '../warehouse/warehouse.js'
import { deliver } from './deliver.js'
import { type Occasion, withDueAlerts } from './due.js'
import { type Notice, updateRecord } from './record.js'
import { payloadOf, post } from './webhook.js'

/** While this many wait, new blocks are left unseen. That bounds the record and loses nothing. */
const FULL_OUTBOX = 50

/** As they are for a while when a real lake takes over the demo's warehouse. */
async function areOfAnotherLake(warehouse: Warehouse, chainId: number, lakeId: string): Promise<boolean> {
  const elsewhere = await warehouse.rows(
    `SELECT 1 FROM analytics.pipeline_health WHERE chain_id != ${chainId}`,
  )
  return elsewhere.length > 0 || (!lakeId.startsWith(DEMO_ID_PREFIX) && (await holdsOnlyDemo(warehouse)))
}

/**
 * Sends what is due, and gives it. Does nothing without a webhook. A run says that it is one, and so never calls
 * itself stale.
 */
export async function sendAlerts(
  warehouse: Warehouse,
  lake: Lake,
  { settings: { alertWebhook }, project }: { settings: Pick<Settings, 'alertWebhook'>; project: Project },
  run?: Occasion['run'],
): Promise<Notice[]> {
  if (!alertWebhook) return []
  const { chainId, id } = await lake.existingRecord()
  if (await areOfAnotherLake(warehouse, chainId, id)) {
    log('The models hold the demo or another chain, so alerts wait until they are rebuilt')
    return []
  }
  const sent: Notice[] = []
  let isFull: boolean
  do {
    isFull = false
    await updateRecord(lake.store, (record) => {
      isFull = record.outbox.length >= FULL_OUTBOX
      return isFull ? record : withDueAlerts(record, { warehouse, thresholds: project.alerts, run })
    })
    await deliver(lake.store, async (notice) => {
      await post(alertWebhook, payloadOf(notice, chainId))
      sent.push(notice)
    })
  } while (isFull)
  log(sent.length > 0 ? `Sent ${counted(sent.length, 'alert')}` : 'No alerts are due')
  return sent
}
