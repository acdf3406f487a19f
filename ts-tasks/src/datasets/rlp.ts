/** RLP straight from a node's hex, since whole blocks pass through it. */
import { sum } from '../support/collections.js'
import { BadReplyError } from '../support/errors.js'
import { decodeHex, isPrefixed } from './hex.js'
import type { Hex } from './replies.js'

export type Item = Hex | Uint8Array | Item[]

const [BYTES, LIST] = [0x80, 0xc0]
const LONGEST_SHORT = 55

function refuse(value: unknown): never {
  throw new BadReplyError(`${JSON.stringify(value)?.slice(0, 80)} stands where hex should`)
}

/** A quantity as RLP has it: whole bytes, with no leading zero. */
export function integer(value: unknown): Hex {
  const hex = Number.isSafeInteger(value) ? `0x${(value as number).toString(16)}` : value
  if (!isPrefixed(hex)) return refuse(value)
  let start = 2
  while (hex[start] === '0') start++
  return `${(hex.length - start) % 2 === 0 ? '0x' : '0x0'}${hex.slice(start)}`
}

function sizeOf(bytes: Hex | Uint8Array): number {
  if (bytes instanceof Uint8Array) return bytes.length
  return isPrefixed(bytes) && bytes.length % 2 === 0 ? bytes.length / 2 - 1 : refuse(bytes)
}

const standsForItself = (bytes: Hex | Uint8Array, size: number) =>
  size === 1 && Number(typeof bytes === 'string' ? bytes : bytes[0]) < BYTES

const prefixSize = (size: number) => (size <= LONGEST_SHORT ? 1 : 5 - (Math.clz32(size) >> 3))

export function rlpLength(item: Item): number {
  const size = Array.isArray(item) ? sum(item.map(rlpLength)) : sizeOf(item)
  return !Array.isArray(item) && standsForItself(item, size) ? 1 : size + prefixSize(size)
}

/** Writes backwards, so that each prefix comes once its length is known. Gives where the item starts. */
function writeBefore(end: number, item: Item, out: Uint8Array, view: DataView): number {
  let start = end
  if (Array.isArray(item)) {
    for (let i = item.length - 1; i >= 0; i--) start = writeBefore(start, item[i] as Item, out, view)
  } else {
    start -= sizeOf(item)
    if (typeof item !== 'string') out.set(item, start)
    else if (!decodeHex(item, view, start, end)) refuse(item)
    if (standsForItself(item, end - start)) return start
  }
  const size = end - start
  const sizeBytes = prefixSize(size) - 1
  for (let i = 0; i < sizeBytes; i++) out[--start] = size >>> (8 * i)
  out[--start] = (Array.isArray(item) ? LIST : BYTES) + (sizeBytes > 0 ? LONGEST_SHORT + sizeBytes : size)
  return start
}

/** A `type` other than 0 comes first, as in EIP-2718. */
export function rlp(item: Item, type = 0): Buffer {
  const out = Buffer.allocUnsafe(rlpLength(item) + (type === 0 ? 0 : 1))
  out[0] = type
  writeBefore(out.length, item, out, new DataView(out.buffer, out.byteOffset, out.length))
  return out
}
