/** What has been alerted. It lives in the lake, so that it outlasts the warehouse and is shared by every command. */
import { isDeepStrictEqual } from 'node:util'
import * as z from 'zod'
import { FORMAT_VERSION, isWhole } from '../lake/documents.js'
import type { Store } from '../lake/store.js'
import { IncompleteError } from '../support/errors.js'
import type { Blocks } from '../support/intervals.js'

const KEY = '_alerts.json'

const notice = z.object({
  kind: z.string(),
  key: z.string(),
  title: z.string(),
  /** ISO 8601. */
  time: z.string().nullable(),
  message: z.string(),
  details: z.record(z.string(), z.unknown()),
})

const alertRecord = z.object({
  format: z.literal(FORMAT_VERSION),
  /** By token address: the blocks whose events have been dealt with. Ranges stay small where keys would not. */
  seen: z.record(z.string(), z.array(z.tuple([z.int(), z.int()])) as z.ZodType<Blocks>),
  /** By condition: the first block of the last spell that has been dealt with. */
  spells: z.record(z.string(), z.int()),
  /** The newest block that a run has loaded, and when, in Unix milliseconds. */
  progress: z.object({ block: z.int(), at: z.number() }).optional(),
  /** Due and not yet delivered, oldest first. */
  outbox: z.array(notice),
  /** The command that is delivering the first of them. */
  lease: z.object({ owner: z.string(), until: z.number() }).optional(),
})

export type Notice = z.infer<typeof notice>
export type AlertRecord = z.infer<typeof alertRecord>

function parseRecord(store: Store, text: string | undefined): AlertRecord {
  if (text === undefined) return { format: FORMAT_VERSION, seen: {}, spells: {}, outbox: [] }
  const { data } = alertRecord.safeParse(isWhole(text) ? JSON.parse(text) : undefined)
  if (data) return data
  throw new IncompleteError(
    `${store.location}/${KEY} is damaged, or is from a newer ethlake. Delete it, and alerts start afresh with a summary.`,
  )
}

export const readRecord = async (store: Store): Promise<AlertRecord> =>
  parseRecord(store, await store.read(KEY))

/** Gives the record as it was left. `change` may run more than once. */
export async function updateRecord(
  store: Store,
  change: (record: AlertRecord) => AlertRecord | Promise<AlertRecord>,
): Promise<AlertRecord> {
  let next: AlertRecord | undefined
  await store.update(KEY, async (text) => {
    const current = parseRecord(store, text)
    next = await change(current)
    return isDeepStrictEqual(next, current) ? undefined : `${JSON.stringify(next)}\n`
  })
  return next as AlertRecord
}
