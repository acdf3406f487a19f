/** What the command hands to the page. */
import type { Dashboard } from './definitions/card.js'

/** 64-bit and decimal numbers are strings. */
export type Cell = string | number | boolean | null
export type Row = Record<string, Cell>

export interface Days {
  first: string
  last: string
}

export interface Answer {
  /** An index into `Snapshot.results`. */
  result: number
  /** The days that the card covers, if it takes dates. Null where none of them is loaded. */
  days?: Days | null
  /** Why what the card needs is incomplete in those days, if it is. */
  lack: string
}

/** One token in one window. */
export interface View {
  token: string
  window: string
  /** By card id. A card that does not apply to the token has none. */
  answers: Record<string, Answer>
}

export interface Snapshot {
  dashboards: Dashboard[]
  isDemo: boolean
  chainId: number
  lastBlock: number | null
  lastBlockTime: string | null
  /** Unix milliseconds. */
  takenAt: number
  windows: { id: string; label: string }[]
  defaultWindow: string
  views: View[]
  results: Row[][]
}

/** Where a served page asks for news. */
export const SNAPSHOT_PATH = '/snapshot.json'
