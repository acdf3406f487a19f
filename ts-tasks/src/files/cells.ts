/** Column buffers as JavaScript values, for the exports that work row by row. */
import { type Batch, buildColumn, type ColumnBuffers } from '../datasets/batch.js'
import type { Column } from '../datasets/dataset.js'
import { chunked } from '../support/collections.js'
import { fingerprint } from '../support/digest.js'

/** Bytes are `0x` text. */
export type Cell = string | number | bigint | boolean | null

const bit = (bits: ColumnBuffers['values'], i: number) => (((bits[i >> 3] as number) >> (i & 7)) & 1) === 1

export function cellsOf(batch: Batch, { name, type }: Column): Cell[] {
  const { values, offsets, validity } = batch.columns[name] as ColumnBuffers
  const bytes = Buffer.from(values.buffer, values.byteOffset, values.byteLength)
  return Array.from({ length: batch.rows }, (_, i) => {
    if (validity && !bit(validity, i)) return null
    if (type === 'bool') return bit(values, i)
    if (!offsets) return values[i] as number | bigint
    if (type === 'text') return bytes.toString('utf8', offsets[i], offsets[i + 1])
    return `0x${bytes.toString('hex', offsets[i], offsets[i + 1])}`
  })
}

export function rowsOf(batch: Batch, columns: Column[]): Cell[][] {
  const cells = columns.map((column) => cellsOf(batch, column))
  return Array.from({ length: batch.rows }, (_, i) => cells.map((column) => column[i] as Cell))
}

/** A fingerprint of each block's rows, for telling where two copies differ. */
export function fingerprintBlocks(batches: Iterable<Batch>, columns: Column[]): Map<number, string> {
  const at = columns.findIndex(({ name }) => name === 'block_number')
  const fingerprints = new Map<number, string>()
  for (const batch of batches) {
    for (const row of rowsOf(batch, columns))
      fingerprints.set(Number(row[at]), fingerprint(`${fingerprints.get(Number(row[at]))} ${row}`))
  }
  return fingerprints
}

function fromCells(column: Column, cells: Cell[]): ColumnBuffers {
  const isFloat = column.type === 'f32' || column.type === 'f64'
  const asQuantity = (cell: Cell) =>
    cell !== null && (isFloat || typeof cell === 'bigint') ? `0x${BigInt(cell).toString(16)}` : cell
  return buildColumn(column, cells.map(asQuantity))
}

export function batchOf(rows: Cell[][], columns: Column[]): Batch {
  const built = columns.map((column, i) => [
    column.name,
    fromCells(
      column,
      rows.map((row) => row[i] as Cell),
    ),
  ])
  return { rows: rows.length, columns: Object.fromEntries(built) }
}

export const isBinary = ({ type }: Column): boolean => ['bytes', 'address', 'hash', 'u256'].includes(type)

/** The column that `--hex` writes in place of this one. */
export const asHexColumn = (column: Column): Column =>
  isBinary(column) ? { ...column, type: 'text' } : column

export function toHex(batch: Batch, columns: Column[]): Batch {
  const converted = columns
    .filter(isBinary)
    .map((column) => [column.name, fromCells(asHexColumn(column), cellsOf(batch, column))])
  return { rows: batch.rows, columns: { ...batch.columns, ...Object.fromEntries(converted) } }
}

/** Nulls come first, and equal rows keep the chain's order. The whole file is held in memory. */
export async function* sorted(
  batches: AsyncIterable<Batch>,
  columns: Column[],
  by: string[],
): AsyncGenerator<Batch> {
  const pieces: Cell[][][] = []
  for await (const batch of batches) pieces.push(rowsOf(batch, columns))
  const positions = by.map((name) => columns.findIndex((column) => column.name === name))
  const rows = pieces.flat().sort((a, b) => {
    const differing = positions.find((position) => a[position] !== b[position])
    if (differing === undefined) return 0
    const [x, y] = [a[differing], b[differing]]
    return x == null || (y != null && x < y) ? -1 : 1
  })
  const ROWS_PER_BATCH = 20_000
  for (const some of chunked(rows, ROWS_PER_BATCH)) yield batchOf(some, columns)
}
