import { fingerprint } from '../support/digest.js'
import type { Alert } from './definitions.js'
import type { Notice } from './record.js'

/** Times are ClickHouse's text, in UTC. */
export interface AlertRow {
  key: string
  time: string | null
  message: string
  block_number: number | string
  ended_at?: string | null
}

/** Alerts of one kind that are counted instead of being sent. */
export interface Tally {
  count: number
  firstBlock: number
  lastBlock: number
  /** The message of the one that is worth most, where any has a price. */
  largest?: string
}

/** What one kind of alert has to say. */
export interface Findings {
  alert: Alert
  rows: AlertRow[]
  tally?: Tally
}

/** More alerts of one kind at once than this are a flood, and are only counted. */
export const MOST_AT_ONCE = 20

export const isoTime = (time: string): string => `${time.replace(' ', 'T')}Z`

function noticeOf({ id, title }: Alert, { key, time, message, ...details }: AlertRow): Notice {
  const { ended_at: end } = details
  return {
    kind: id,
    key,
    title,
    time: time && isoTime(time),
    message: end ? `${message}. That ended at ${end} UTC` : message,
    details: { ...details, ...(end && { ended_at: isoTime(end) }) },
  }
}

function summaryOf(findings: Findings[]): Notice[] {
  const tallies = findings.flatMap(({ alert, tally }) => (tally ? { alert, ...tally } : []))
  if (tallies.length === 0) return []
  const sentences = tallies.map(
    ({ alert, count, firstBlock, lastBlock, largest }) =>
      `${alert.title}: ${count} in blocks ${firstBlock} to ${lastBlock}${largest ? `, the largest ${largest}` : ''}`,
  )
  return [
    {
      kind: 'summary',
      key: `summary:${fingerprint(sentences)}`,
      title: 'Summary',
      time: new Date().toISOString().replace(/\.\d+/, ''),
      message: ['These are history, or too many to send one by one', ...sentences].join('. '),
      details: Object.fromEntries(
        tallies.map(({ alert, count, firstBlock, lastBlock }) => [
          alert.id,
          { count, first_block: firstBlock, last_block: lastBlock },
        ]),
      ),
    },
  ]
}

/** One summary at most, then each alert in the order of the chain. */
export const noticesOf = (findings: Findings[]): Notice[] => [
  ...summaryOf(findings),
  ...findings
    .flatMap(({ alert, rows }) => rows.map((row) => noticeOf(alert, row)))
    .sort((a, b) => Number(a.details.block_number) - Number(b.details.block_number)),
]
