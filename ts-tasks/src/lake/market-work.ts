/** How far each token's trades and their receipts have come. */
import { UNISWAP_V4 } from '../config/mainnet.js'
import {
  type Blocks,
  EVERY_BLOCK,
  intersect,
  overlaps,
  splitAtMultiples,
  subtract,
  union,
} from '../support/intervals.js'
import { blocksIn, coversContract, poolNeeds } from './coverage.js'
import type { Manifest } from './documents.js'
import { blocksNoted, followUpsOf, isV4Id, poolSearch, sourceId, sourcesOf } from './follow-ups.js'
import { lakeFolder } from './names.js'

/** A part of a stored file that a follow-up has yet to go through. */
export interface Work {
  id: string
  file: Manifest
  blocks: Blocks
}

/** A file of receipts is held in memory, and is all that an interruption loses. */
const RECEIPT_BLOCKS = 1000

/** The pool manager's logs that have not been searched for the token's V4 pools. */
export function v4SearchLeft(manifests: Manifest[], token: string): Work[] {
  const need = poolNeeds(token, EVERY_BLOCK, manifests).find(
    ({ filter }) => filter.address?.[0] === UNISWAP_V4.poolManager,
  )
  const sources = sourcesOf(followUpsOf(manifests, 'pools', token))
  return manifests
    .filter((file) => coversContract(file, UNISWAP_V4.poolManager))
    .map((file) => ({ id: sourceId(file, 'v4'), file, blocks: file.blocks }))
    .filter(({ id, blocks }) => !sources.has(id) && overlaps(blocks, need?.wanted ?? []))
}

/** The blocks in which every pool of the token is known and has its logs stored. */
export function tradeBlocks(manifests: Manifest[], token: string): Blocks {
  const lacking = [
    ...poolNeeds(token, EVERY_BLOCK, manifests).flatMap(({ missing }) => missing),
    ...v4SearchLeft(manifests, token).flatMap(({ blocks }) => blocks),
  ]
  return subtract(blocksIn(poolSearch(manifests, token).done), union(lacking))
}

export const poolsFound = (manifests: Manifest[], tokens: string[]): Map<string, Blocks> =>
  blocksNoted(
    tokens.flatMap((token) => followUpsOf(manifests, 'pools', token)),
    'found',
  )

/** The stored logs of pools whose swaps have no receipts yet. */
export function receiptsLeft(manifests: Manifest[], tokens: string[]): Work[] {
  const traded = union(tokens.flatMap((token) => tradeBlocks(manifests, token)))
  const found = [...poolsFound(manifests, tokens)]
  const sources = sourcesOf(manifests.filter(({ dataset }) => dataset === 'swap_receipts'))
  const poolsByFolder = new Map<string, typeof found>()
  return manifests
    .filter(({ dataset, rows }) => dataset === 'logs' && rows > 0)
    .flatMap((file) => {
      const held = poolsByFolder.getOrInsertComputed(lakeFolder(file), () =>
        found.filter(([pool]) => coversContract(file, isV4Id(pool) ? UNISWAP_V4.poolManager : pool)),
      )
      return [...splitAtMultiples(intersect(file.blocks, traded), RECEIPT_BLOCKS).values()].flatMap(
        (blocks) => {
          const pools = held.flatMap(([pool, active]) => (overlaps(blocks, active) ? pool : []))
          const id = sourceId(file, blocks, pools.sort())
          return pools.length > 0 && !sources.has(id) ? { id, file, blocks } : []
        },
      )
    })
}
