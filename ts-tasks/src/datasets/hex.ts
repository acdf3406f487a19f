/** Reading hex, checking each digit on the way. This is the innermost loop of an extraction. */

const NOT_HEX = 0x100
const DIGITS = '0123456789abcdefABCDEF'
const pairCode = (pair: string) => pair.charCodeAt(0) | (pair.charCodeAt(1) << 8)
const PREFIX = pairCode('0x')

/** From two characters, read as one 16-bit number, to their byte. */
const BYTES = new Uint16Array(0x10000).fill(NOT_HEX)
for (const high of DIGITS)
  for (const low of DIGITS) BYTES[pairCode(high + low)] = Number.parseInt(high + low, 16)

const NIBBLES = new Uint16Array(0x10000).fill(NOT_HEX)
for (const digit of DIGITS) NIBBLES[digit.charCodeAt(0)] = Number.parseInt(digit, 16)

/** A character's value as a hex digit. It is 16 or more if it is not one. */
export const digitOf = (code: number | undefined): number => NIBBLES[code ?? 0] as number

export const isPrefixed = (value: unknown): value is string =>
  typeof value === 'string' && value.charCodeAt(0) === 48 && value.charCodeAt(1) === 120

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

/** A string that is still in the bytes of a reply. Hex can be decoded from there with no string ever made. */
export class Span {
  constructor(
    readonly bytes: Buffer,
    readonly source: DataView,
    readonly start: number,
    readonly length: number,
  ) {}

  toString(): string {
    return this.bytes.toString('latin1', this.start, this.start + this.length)
  }

  toJSON(): string {
    return this.toString()
  }
}

function decodeAt(source: DataView, start: number, into: DataView, from: number, to: number): boolean {
  // A local name saves checking the table on every look-up.
  const bytes = BYTES
  let seen = source.getUint16(start, true) === PREFIX ? 0 : NOT_HEX
  let at = from
  let next = start + 2
  for (; at + 4 <= to; at += 4, next += 8) {
    const early = source.getInt32(next, true)
    const late = source.getInt32(next + 4, true)
    const a = bytes[early & 0xffff] as number
    const b = bytes[early >>> 16] as number
    const c = bytes[late & 0xffff] as number
    const d = bytes[late >>> 16] as number
    seen |= a | b | c | d
    into.setInt32(at, a | (b << 8) | (c << 16) | (d << 24), true)
  }
  for (; at < to; at++, next += 2) {
    const byte = bytes[source.getUint16(next, true)] as number
    seen |= byte
    into.setUint8(at, byte)
  }
  return seen < NOT_HEX
}

let scratch = Buffer.alloc(1 << 16)
let scratchView = new DataView(scratch.buffer)

/** Writes a `0x` value of an even length into its place. Gives false if it is not hex. */
export function decodeHex(value: string | Span, into: DataView, from: number, to: number): boolean {
  if (typeof value !== 'string') return decodeAt(value.source, value.start, into, from, to)
  if (value.length + 4 > scratch.length) {
    scratch = Buffer.alloc(2 * value.length)
    scratchView = new DataView(scratch.buffer)
  }
  // In UTF-8, no byte of a character outside ASCII is a digit.
  scratch.write(value)
  return decodeAt(scratchView, 0, into, from, to)
}
