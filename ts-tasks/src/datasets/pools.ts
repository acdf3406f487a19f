import { type Pinned, pinContext, pinNumber } from './contract-reads.js'
import { column, type FollowUpDataset, nullable } from './dataset.js'
import type { Hex } from './replies.js'

export interface Pool {
  /** Its address, or in Uniswap V4 its id. */
  id: Hex
  venue: string
  tokens: [Hex, Hex]
  /** In millionths. Unset where it is dynamic. */
  fee?: number
}

export interface TokenMetadata {
  symbol?: string
  decimals?: number
}

export interface PoolRow extends Pool, Pinned {
  firstBlock: number
  metadata: TokenMetadata[]
}

export const pools: FollowUpDataset<PoolRow> = {
  name: 'pools',
  aliases: [],
  about: 'finding of a pool that holds a project token, and that its factory vouches for',
  source: 'follow-up',
  key: ['block_number', 'pool', 'first_block'],
  columns: [
    pinNumber,
    column('pool', 'bytes', 'Its address, or in Uniswap V4 its id', (r) => r.id),
    column('first_block', 'u32', 'Start of the blocks in which it was found', (r) => r.firstBlock),
    column('venue', 'text', 'Whose pool it is', (r) => r.venue),
    column('fee', 'u32', 'In millionths; null if dynamic', (r) => r.fee, nullable),
    ...([0, 1] as const).flatMap((i) => [
      column(`token${i}`, 'address', 'A token; the zero address is ether', (r: PoolRow) => r.tokens[i]),
      column(`symbol${i}`, 'text', 'What it calls itself', (r: PoolRow) => r.metadata[i]?.symbol, nullable),
      column(`decimals${i}`, 'u32', 'Its decimals', (r: PoolRow) => r.metadata[i]?.decimals, nullable),
    ]),
    ...pinContext,
  ],
}
