import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Store } from '../lake/store.js'
import { IncompleteError, messageOf } from '../support/errors.js'
import { counted, log } from '../support/log.js'
import { type AlertRecord, type Notice, updateRecord } from './record.js'

/** Longer than one delivery can take, with its retries. A killed command's lease ends by itself. */
const LEASE_MS = 60_000
const POLL_MS = 250

/** Sends the outbox in order, taking turns with other commands. A notice leaves it only once it has been accepted. */
export async function deliver(store: Store, send: (notice: Notice) => Promise<void>): Promise<void> {
  const owner = randomUUID()
  const claim = (record: AlertRecord): AlertRecord => {
    const { lease, outbox } = record
    const isTaken = lease && lease.owner !== owner && lease.until > Date.now()
    return isTaken || outbox.length === 0
      ? record
      : { ...record, lease: { owner, until: Date.now() + LEASE_MS } }
  }
  const release = (delivered?: Notice) =>
    updateRecord(store, (record) => ({
      ...record,
      outbox: record.outbox.filter(({ key }) => key !== delivered?.key),
      lease: record.lease?.owner === owner ? undefined : record.lease,
    }))

  for (let hasWaited = false; ; ) {
    const { outbox, lease } = await updateRecord(store, claim)
    const [notice] = outbox
    if (!notice) return
    if (lease?.owner !== owner) {
      if (!hasWaited) log('Waiting for another command to finish sending alerts')
      hasWaited = true
      await sleep(POLL_MS)
      continue
    }
    await send(notice).catch(async (cause) => {
      await release()
      throw new IncompleteError(
        `${messageOf(cause)}. The next "ethlake run" or "ethlake alerts" sends the ${counted(outbox.length, 'alert')} left. Check ALERT_WEBHOOK_URL.`,
        { cause },
      )
    })
    await release(notice)
  }
}
