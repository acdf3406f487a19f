import type { BlockBundle, Quantity, RpcLog } from './replies.js'

/** `address`, `hash` and `u256` are bytes of a fixed length. */
export type ColumnType =
  'u32' | 'u64' | 'f32' | 'f64' | 'bool' | 'text' | 'bytes' | 'address' | 'hash' | 'u256'

export interface Column<Row = never> {
  name: string
  type: ColumnType
  about: string
  /** The value as a node writes it: hex for bytes, and hex or a number for integers. */
  read(row: Row, chainId: number): unknown
  /** `imported`: a node always gives it, but files from other tools may not. */
  nullable?: true | 'imported'
  /** Kept in the lake, but in an export only on request, as in cryo. */
  optIn?: true
  /** For each form of a 256-bit integer, the name that the forms share. */
  family?: string
  /** A part of the block that is fetched only when this column is wanted. */
  needs?: BlockPart
}

export type BlockPart = 'transactions' | 'receipts' | 'traces'

interface Declaration<Row> {
  name: string
  aliases: string[]
  /** What one row is. */
  about: string
  /** Rows are ordered by these columns, which identify them across filters. */
  key: string[]
  columns: Column<Row>[]
}

/** Read with `eth_getLogs`, so it takes a filter. */
export interface LogDataset extends Declaration<RpcLog> {
  source: 'logs'
  topic0?: string
  keeps?(log: RpcLog): boolean
}

/** Read block by block. */
export interface BlockDataset<Row = unknown> extends Declaration<Row> {
  source: 'blocks'
  needs: BlockPart[]
  rows(bundle: BlockBundle): Row[]
}

/** Fetched for the project, as its stored logs call for it. */
export interface FollowUpDataset<Row = never> extends Declaration<Row> {
  source: 'follow-up'
}

export type Dataset = LogDataset | BlockDataset | FollowUpDataset

type Traits = Pick<Column, 'nullable' | 'optIn' | 'needs'>

export const nullable: Traits = { nullable: true }
export const importedNullable: Traits = { nullable: 'imported' }
export const optIn: Traits = { optIn: true }
export const optInNullable: Traits = { optIn: true, nullable: true }

export const column = <Row>(
  name: string,
  type: ColumnType,
  about: string,
  read: Column<Row>['read'],
  traits: Traits = {},
): Column<Row> => ({ name, type, about, read, ...traits })

export const chainIdColumn: Column<unknown> = column('chain_id', 'u64', 'The chain', (_, chainId) => chainId)

/** A quantity as decimal text. A malformed one gives NaN, which the column builder refuses. */
export function decimal(value: Quantity | null | undefined): string | number | undefined {
  if (value == null) return undefined
  const isExact = typeof value === 'string' ? /^0x[0-9a-f]{1,64}$/i.test(value) : Number.isSafeInteger(value)
  return isExact ? BigInt(value).toString() : Number.NaN
}

/** cryo's three forms of a 256-bit integer. */
export function u256Columns<Row>(
  family: string,
  about: string,
  read: (row: Row) => Quantity | null | undefined,
  traits: Traits = {},
): Column<Row>[] {
  const shared = { ...traits, family }
  return [
    column(`${family}_binary`, 'u256', `${about}, big-endian`, read, shared),
    column(`${family}_string`, 'text', `${about}, in decimal`, (row: Row) => decimal(read(row)), shared),
    column(`${family}_f64`, 'f64', `${about}, rounded`, read, shared),
  ]
}
