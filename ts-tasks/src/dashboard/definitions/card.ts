export type Filter = 'token' | 'start_date' | 'end_date'

export const NO_FILTERS: Filter[] = []
export const BY_TOKEN: Filter[] = ['token']
export const BY_DATES: Filter[] = ['start_date', 'end_date']
export const BY_TOKEN_AND_DATES: Filter[] = [...BY_TOKEN, ...BY_DATES]

export const GRID_WIDTH = 24

export type Format =
  | 'text'
  /** One of a few words, such as "pending". */
  | 'state'
  | 'count'
  /** Whole tokens. */
  | 'amount'
  | 'usd'
  /** One token in another, or any other plain ratio. */
  | 'price'
  /** From 0 to 1. */
  | 'share'
  /** A share that may be negative, shown with its sign. */
  | 'change'
  | 'bps'
  | 'seconds'
  /** Seconds before the query ran. The page keeps counting. */
  | 'lag'
  | 'block'
  /** A day, or a moment in UTC. */
  | 'time'
  | 'address'
  | 'transaction'
  | 'bitcoinTxid'

export interface Column {
  /** As in the card's SQL. */
  name: string
  label: string
  format: Format
  /** Another column of the SQL, which holds this address's name or nothing. */
  namedBy?: string
}

export const column = (name: string, label: string, format: Format = 'text'): Column => ({
  name,
  label,
  format,
})

/** An address whose name is in the column `<prefix>_name`. */
export const namedAddress = (prefix: string, label: string): Column => ({
  ...column(`${prefix}_address`, label, 'address'),
  namedBy: `${prefix}_name`,
})

/** One row. `unit` names a column that holds the value's unit, such as the token's symbol. */
export interface Headline {
  type: 'number'
  value: Column
  unit?: string
  /** A second figure, in small type. */
  detail?: Column
}

/**
 * A `row` chart has its bars lying down. Bars are stacked.
 * Over time, the SQL adds a column `per` with the step: hour, day, week or month.
 */
export interface Plot {
  type: 'line' | 'bar' | 'row'
  x: Column
  y: [Column, ...Column[]]
  /** A column whose values each get a series of the one `y`. */
  series?: string
}

/** `notes` is one column of sentences, which the page sets as plain text. */
export interface Table {
  type: 'table' | 'notes'
  columns: Column[]
}

/**
 * Any card's SQL may add a column `note`, with what qualifies that row: "Partial day", say.
 * A plot's column `caveat`, and a table's row that holds nothing but a note, speak for the whole card.
 */
export type Chart = Headline | Plot | Table

export interface Card {
  /** Its SQL is `dbt/cards/<id>.sql`. */
  id: string
  title: string
  /** What it shows, and its limits. */
  description: string
  chart: Chart
  /** In cells of a grid that is `GRID_WIDTH` wide. Cards fill it in order, from left to right. */
  size: { width: number; height: number }
  filters: Filter[]
  /** A card over a large mart shows only this many days, from the window's end. */
  mostDays?: number
  needs?: 'trades' | 'receipts' | 'wbtc'
  /** What to say when there are no rows. */
  empty: string
}

export interface Dashboard {
  id: string
  title: string
  description: string
  /** A card may be on several dashboards. */
  cards: Card[]
}

export const headlineSize = (width = 6): Card['size'] => ({ width, height: 3 })
export const plotSize = (width = 12): Card['size'] => ({ width, height: 7 })
export const tableSize = (width = GRID_WIDTH): Card['size'] => ({ width, height: 8 })
