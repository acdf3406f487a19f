import { FILTER_FIELDS, type Filter } from '../datasets/filter.js'
import type { Hex, RpcLog } from '../datasets/replies.js'
import { keccak } from './keccak.js'

const BLOOM_BYTES = 256
const MOST_REMEMBERED = 20_000

/** The same few contracts and events make up most logs. */
const remembered = new Map<Hex, number[]>()

function bitsOf(value: Hex): number[] {
  let bits = remembered.get(value)
  if (!bits) {
    const hash = keccak(Buffer.from(value.slice(2), 'hex'))
    bits = [0, 2, 4].map((i) => (((hash[i] as number) << 8) | (hash[i + 1] as number)) & 2047)
    if (remembered.size >= MOST_REMEMBERED) remembered.clear()
    remembered.set(value, bits)
  }
  return bits
}

const byteOf = (bit: number) => BLOOM_BYTES - 1 - (bit >> 3)
const maskOf = (bit: number) => 1 << (bit & 7)

export function bloomOf(logs: RpcLog[]): Hex {
  const bloom = Buffer.alloc(BLOOM_BYTES)
  for (const { address, topics } of logs) {
    for (const value of [address, ...(topics as Hex[])])
      for (const bit of bitsOf(value)) bloom[byteOf(bit)] = (bloom[byteOf(bit)] as number) | maskOf(bit)
  }
  return `0x${bloom.toString('hex')}`
}

export const isBlank = (bloom: Hex | undefined): boolean => /^(0x0*)?$/.test(bloom ?? '')

/** False only if no log behind the bloom can match the filter. */
export function admits(bloom: Hex, filter: Filter): boolean {
  const bytes = Buffer.from(bloom.slice(2), 'hex')
  const has = (value: Hex) => bitsOf(value).every((bit) => (bytes[byteOf(bit)] ?? 0) & maskOf(bit))
  return !isBlank(bloom) && FILTER_FIELDS.every((field) => filter[field]?.some(has) ?? true)
}
