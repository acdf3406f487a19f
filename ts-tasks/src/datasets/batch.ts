/** Rows as column buffers in Arrow's layout. Values are checked as they are copied. */
import { BadReplyError } from '../support/errors.js'
import type { Column, ColumnType } from './dataset.js'
import { decodeHex, isPrefixed, Span, toNumber } from './hex.js'

export interface ColumnBuffers {
  values: Uint8Array | Uint32Array | BigUint64Array | Float32Array | Float64Array
  /** For text and bytes: where each row starts in `values`, and where the last ends. */
  offsets?: Int32Array
  /** One bit for each row that is not null. Absent when none is. */
  validity?: Uint8Array
}

export interface Batch {
  rows: number
  columns: Record<string, ColumnBuffers>
}

/** Fills buffers from values, skipping nulls, and calls `refuse` on the first that does not fit. */
type Builder = (values: unknown[], refuse: (value: unknown) => never) => ColumnBuffers

const u32: Builder = (values, refuse) => {
  const numbers = new Uint32Array(values.length)
  for (let i = 0; i < values.length; i++) {
    const number = toNumber(values[i] ?? 0)
    numbers[i] = number < 2 ** 32 ? number : refuse(values[i])
  }
  return { values: numbers }
}

const u64: Builder = (values, refuse) => {
  const numbers = new BigUint64Array(values.length)
  const halves = new Uint32Array(numbers.buffer)
  for (let i = 0; i < values.length; i++) {
    const number = toNumber(values[i] ?? 0)
    if (Number.isSafeInteger(number)) {
      halves[2 * i] = number % 2 ** 32
      halves[2 * i + 1] = number / 2 ** 32
    } else {
      const exact = Number.isNaN(number) ? refuse(values[i]) : BigInt(values[i] as string)
      numbers[i] = exact < 2n ** 64n ? exact : refuse(values[i])
    }
  }
  return { values: numbers }
}

const float =
  (Floats: typeof Float32Array | typeof Float64Array): Builder =>
  (values, refuse) => {
    const numbers = new Floats(values.length)
    for (let i = 0; i < values.length; i++) {
      const number = toNumber(values[i] ?? 0)
      numbers[i] = Number.isNaN(number) ? refuse(values[i]) : number
    }
    return { values: numbers }
  }

function bitmap(values: unknown[], isSet: (value: unknown) => boolean): Uint8Array {
  const bits = new Uint8Array(Math.ceil(values.length / 8))
  for (let i = 0; i < values.length; i++)
    if (isSet(values[i])) bits[i >> 3] = (bits[i >> 3] as number) | (1 << (i & 7))
  return bits
}

const text: Builder = (values, refuse) => {
  const offsets = new Int32Array(values.length + 1)
  let end = 0
  for (let i = 0; i < values.length; i++) {
    const value = values[i] ?? ''
    end += Buffer.byteLength(typeof value === 'string' ? value : refuse(value))
    offsets[i + 1] = end
  }
  // The separator's absence could join two lone surrogates, so the length is checked.
  const bytes = new TextEncoder().encode(values.join(''))
  return bytes.length === end ? { values: bytes, offsets } : refuse('text that is not Unicode')
}

/** `isValid` checks the length of a value's text. */
const binary =
  (isValid: (length: number) => boolean): Builder =>
  (values, refuse) => {
    const offsets = new Int32Array(values.length + 1)
    let end = 0
    for (let i = 0; i < values.length; i++) {
      const value = values[i]
      const isText = typeof value === 'string' || value instanceof Span
      if (value != null) end += isText && isValid(value.length) ? value.length / 2 - 1 : refuse(value)
      offsets[i + 1] = end
    }
    const bytes = new Uint8Array(end)
    const view = new DataView(bytes.buffer)
    for (let i = 0, next = 1; i < values.length; i = next++) {
      const value = values[i] as string | Span | null | undefined
      if (value == null) continue
      const from = offsets[i] as number
      const to = offsets[i + 1] as number
      if (!decodeHex(value, view, from, to)) refuse(value)
      // Block hashes and addresses come in long runs, which are filled by doubling.
      while (typeof value === 'string' && value === values[next]) next++
      const runEnd = offsets[next] as number
      for (let filled = to; filled < runEnd; filled += filled - from)
        bytes.copyWithin(filled, from, from + Math.min(filled - from, runEnd - filled))
    }
    return { values: bytes, offsets }
  }

const word = binary((length) => length === 66)

/** A quantity has no leading zeros, so it is padded first. */
const u256: Builder = (values, refuse) =>
  word(
    values.map((value) =>
      isPrefixed(value) && value.length > 2 && value.length < 66
        ? `0x${value.slice(2).padStart(64, '0')}`
        : value,
    ),
    refuse,
  )

const BUILDERS: Record<ColumnType, Builder> = {
  u32,
  u64,
  f32: float(Float32Array),
  f64: float(Float64Array),
  bool: (values) => ({ values: bitmap(values, (value) => value === true) }),
  text,
  bytes: binary((length) => length >= 2 && length % 2 === 0),
  address: binary((length) => length === 42),
  hash: word,
  u256,
}

export function buildColumn({ name, type }: Pick<Column, 'name' | 'type'>, values: unknown[]): ColumnBuffers {
  const buffers = BUILDERS[type](values, (value) => {
    throw new BadReplyError(
      `${name} is ${JSON.stringify(value).slice(0, 80)}, which does not fit its type, ${type}`,
    )
  })
  if (values.some((value) => value == null)) buffers.validity = bitmap(values, (value) => value != null)
  return buffers
}

export function buildBatch<Row>(columns: Column<Row>[], rows: Row[], chainId: number): Batch {
  const batch: Batch = { rows: rows.length, columns: {} }
  for (const column of columns) {
    const buffers = buildColumn(
      column,
      rows.map((row) => column.read(row, chainId)),
    )
    if (buffers.validity && column.nullable !== true) throw new BadReplyError(`${column.name} is missing`)
    batch.columns[column.name] = buffers
  }
  return batch
}

/** The memory of a batch, for moving it to another thread. */
export const buffersOf = (batch: Batch): ArrayBuffer[] =>
  Object.values(batch.columns).flatMap((column) => Object.values(column).map((view) => view.buffer))

export const bytesOf = (batch: Batch): number =>
  buffersOf(batch).reduce((total, buffer) => total + buffer.byteLength, 0)
