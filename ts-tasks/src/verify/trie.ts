import { type Item, integer, rlp } from '../datasets/rlp.js'
import { keccak, keccakHex } from './keccak.js'

/** The key is in hex digits, one for each step down the trie. */
interface Entry {
  key: string
  value: Uint8Array
}

const DIGITS = [...'0123456789abcdef']
const [EXTENSION, LEAF] = [0, 2]

const path = (digits: string, kind: number) =>
  digits.length % 2 === 1 ? `0x${kind + 1}${digits}` : `0x${kind}0${digits}`

function reference(node: Item): Item {
  const bytes = rlp(node)
  return bytes.length < 32 ? node : keccak(bytes)
}

/** The entries are sorted, share their first `depth` digits, and no key begins with another. */
function nodeOf(entries: Entry[], depth: number): Item {
  const [first, last] = [entries[0], entries.at(-1)]
  if (!first || !last) return '0x'
  if (first === last) return [path(first.key.slice(depth), LEAF), first.value]
  let shared = depth
  while (first.key[shared] === last.key[shared]) shared++
  if (shared > depth)
    return [path(first.key.slice(depth, shared), EXTENSION), reference(nodeOf(entries, shared))]
  const under = (digit: string) => entries.filter(({ key }) => key[depth] === digit)
  return [...DIGITS.map((digit) => reference(nodeOf(under(digit), depth + 1))), '0x']
}

/** The root of the Merkle Patricia trie that holds each value under its position. */
export function listRoot(values: Uint8Array[]): string {
  const entries = values.map((value, i) => ({ key: rlp(integer(i)).toString('hex'), value }))
  entries.sort((a, b) => (a.key < b.key ? -1 : 1))
  return keccakHex(rlp(nodeOf(entries, 0)))
}
