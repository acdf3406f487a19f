import { DATASETS } from '../datasets/index.js'
import type { Manifest } from '../lake/documents.js'
import { IncompleteError, messageOf, UsageError } from '../support/errors.js'
import { extent, overlaps } from '../support/intervals.js'
import type { Warehouse } from '../warehouse/warehouse.js'
import type { Scope } from './scope.js'

/** How far to look for a stored hash. The end of each file gives one too. */
const NEAR = 1000

export interface KnownBlock {
  number: number
  hash: string
}

/** Gives the block's hash from a node that agrees on `later`, and so on all before it. */
export type AskNode = (block: number, later: KnownBlock) => Promise<string>

/** The blocks with a stored hash that are nearest to `block` on either side, from each dataset. */
async function storedNear(warehouse: Warehouse, block: number): Promise<KnownBlock[]> {
  const queries = DATASETS.filter(({ columns }) => columns.some(({ name }) => name === 'block_hash')).map(
    ({ name }) => `
      SELECT toUInt32(argMin(block_number, abs(block_number - ${block}))) AS number,
        concat('0x', lower(hex(argMin(block_hash, abs(block_number - ${block}))))) AS hash
      FROM eth_raw.${name} WHERE block_hash IS NOT NULL AND block_number BETWEEN ${block - NEAR} AND ${block + NEAR}
      GROUP BY sign(block_number - ${block})`,
  )
  return warehouse.rows(queries.join(' UNION ALL '))
}

export async function findBlockHash(
  warehouse: Warehouse,
  manifests: Manifest[],
  { block, possible }: Scope,
  askNode?: AskNode,
): Promise<{ hash: string; hashSource: 'lake' | 'node' }> {
  const known = [
    ...manifests.map(({ blocks, lastBlockHash }) => ({ number: extent(blocks)[1], hash: lastBlockHash })),
    ...(await storedNear(warehouse, block)),
  ].sort((a, b) => Math.abs(a.number - block) - Math.abs(b.number - block))
  const [hash, other] = new Set(known.filter(({ number }) => number === block).map(({ hash }) => hash))
  if (other)
    throw new IncompleteError(
      `The lake holds two hashes for block ${block}, ${hash} and ${other}. Use "ethlake verify --repair".`,
    )
  if (hash) return { hash, hashSource: 'lake' }

  const nearby = known.find(({ number }) => overlaps(possible, [[number, number]]))
  const otherBlock = nearby ? `, or use --block ${nearby.number}, the nearest whose hash is stored` : ''
  const lacking = `The lake does not hold the hash of block ${block}`
  const later = known.find(({ number }) => number > block)
  if (!askNode || !later) throw new IncompleteError(`${lacking}. Set RPC_URL${otherBlock}.`)
  const fromNode = await askNode(block, later).catch((cause) => {
    if (cause instanceof UsageError) throw cause
    throw new IncompleteError(
      `${lacking}, and the node did not give it (${messageOf(cause)}). Use another node${otherBlock}.`,
      { cause },
    )
  })
  return { hash: fromNode, hashSource: 'node' }
}
