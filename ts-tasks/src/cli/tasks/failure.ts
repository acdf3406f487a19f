import { payloadOf, post } from '../../alerts/webhook.js'
import { loadWebhook } from '../../config/settings.js'
import { log } from '../../support/log.js'
import type { Task } from './task.js'

/** Reads no other setting and bypasses the lake's outbox, since any of those may be what has failed. */
export const failureTask: Task = async ({ about = 'A task failed' }) => {
  const webhook = await loadWebhook()
  if (!webhook) {
    log('ALERT_WEBHOOK_URL is not set, so nobody was told')
    return {}
  }
  const time = new Date().toISOString().replace(/\.\d+/, '')
  const notice = { kind: 'task_failed', key: `task_failed:${about}`, title: 'Pipeline failure', time }
  await post(webhook, payloadOf({ ...notice, message: `${about}. See its log in Airflow`, details: {} }))
  log('Sent the failure alert')
  return {}
}
