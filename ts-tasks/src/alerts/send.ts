import type { Project } from '../config/project.js'
import type { Settings } from '../config/settings.js'
import type { Lake } from '../lake/lake.js'
import { counted, log } from '../support/log.js'
import type { Warehouse } from '../warehouse/warehouse.js'
import { deliver } from './deliver.js'
import { type Occasion, withDueAlerts } from './due.js'
import { type Notice, updateRecord } from './record.js'
import { payloadOf, post } from './webhook.js'

/** While this many wait, new blocks are left unseen. That bounds the record and loses nothing. */
const FULL_OUTBOX = 50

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
  const { chainId } = await lake.existingRecord()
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
