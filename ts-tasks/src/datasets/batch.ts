/** Rows as column buffers in Arrow's layout. Values are checked as they are copied. */
import { BadReplyError } from '../support/errors.js'
import type { Column, ColumnType } from './dataset.js'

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

const NOT_HEX = 0x100
const NIBBLES = new Uint16Array(0x10000).fill(NOT_HEX)
for (const digit of '0123456789abcdefABCDEF') NIBBLES[digit.charCodeAt(0)] = Number.parseInt(digit, 16)

const isPrefixed = (value: unknown): value is string =>
  typeof value === 'string' && value.charCodeAt(0) === 48 && value.charCodeAt(1) === 120

/** Writes the digits of `hex` so that they end at `end`. Gives false if any is not hex. */
function copyHex(hex: string, into: Uint8Array, end: number): boolean {
  let seen = 0
  let at = end - ((hex.length - 1) >> 1)
  let i = 2
  if (hex.length & 1) into[at++] = seen = NIBBLES[hex.charCodeAt(i++)] as number
  for (; i < hex.length; i += 2) {
    const byte = ((NIBBLES[hex.charCodeAt(i)] as number) << 4) | (NIBBLES[hex.charCodeAt(i + 1)] as number)
    seen |= byte
    into[at++] = byte
  }
  return seen < NOT_HEX
}

/** A quantity as a number, or NaN. It is exact up to 2^53. */
export function toNumber(value: unknown): number {
  if (typeof value === 'number') return Number.isSafeInteger(value) && value >= 0 ? value : Number.NaN
  if (!isPrefixed(value) || value.length === 2) return Number.NaN
  let result = 0
  for (let i = 2; i < value.length; i++) {
    const nibble = NIBBLES[value.charCodeAt(i)] as number
    if (nibble === NOT_HEX) return Number.NaN
    result = result * 16 + nibble
  }
  return Number.isSafeInteger(result) ? result : Number(value)
}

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

/** `lengthOf` gives a value's length in bytes, or undefined if it cannot be one of this type. */
const binary =
  (lengthOf: (hex: string) => number | undefined): Builder =>
  (values, refuse) => {
    const offsets = new Int32Array(values.length + 1)
    let end = 0
    for (let i = 0; i < values.length; i++) {
      const value = values[i]
      if (value != null) end += (isPrefixed(value) ? lengthOf(value) : undefined) ?? refuse(value)
      offsets[i + 1] = end
    }
    const bytes = new Uint8Array(end)
    for (let i = 0; i < values.length; i++) {
      const value = values[i] as string | null | undefined
      if (value != null && !copyHex(value, bytes, offsets[i + 1] as number)) refuse(value)
    }
    return { values: bytes, offsets }
  }

const BUILDERS: Record<ColumnType, Builder> = {
  u32,
  u64,
  f32: float(Float32Array),
  f64: float(Float64Array),
  bool: (values) => ({ values: bitmap(values, (value) => value === true) }),
  text,
  bytes: binary((hex) => (hex.length % 2 === 0 ? hex.length / 2 - 1 : undefined)),
  address: binary((hex) => (hex.length === 42 ? 20 : undefined)),
  hash: binary((hex) => (hex.length === 66 ? 32 : undefined)),
  u256: binary((hex) => (hex.length > 2 && hex.length <= 66 ? 32 : undefined)),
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
