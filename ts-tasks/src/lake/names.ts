/** Where everything lies in a lake. */
import { type Filter, filterName } from '../datasets/filter.js'
import type { Layout } from '../datasets/layout.js'
import { fingerprint } from '../support/digest.js'
import { type Blocks, extent, type Interval } from '../support/intervals.js'

export const RECORD = '_lake.json'
export const INDEXES = '_index/'
/** Stands in for a record that was deleted or cut short. */
export const SPARE_RECORD = `${INDEXES}${RECORD}`
export const STAGING = '_staging/'
export const STRAYS = '_strays/'

/** Blocks per index. No file crosses a multiple of it, so one conditional write commits any file. */
export const SPAN = 1_000_000

/** cryo's names. */
const NETWORKS: Record<number, string> = {
  1: 'ethereum',
  5: 'goerli',
  10: 'optimism',
  56: 'bnb',
  69: 'optimism_kovan',
  100: 'gnosis',
  137: 'polygon',
  420: 'optimism_goerli',
  1101: 'polygon_zkevm',
  1442: 'polygon_zkevm_testnet',
  8453: 'base',
  10200: 'gnosis_chidao',
  17000: 'holesky',
  42161: 'arbitrum',
  42170: 'arbitrum_nova',
  43114: 'avalanche',
  80001: 'polygon_mumbai',
  84531: 'base_goerli',
  7777777: 'zora',
  11155111: 'sepolia',
}

const padded = (block: number) => String(block).padStart(8, '0')

export const networkName = (chainId: number): string => NETWORKS[chainId] ?? `network_${chainId}`

export const indexKey = (dataset: string, block: number): string =>
  `${INDEXES}${dataset}/${padded(block - (block % SPAN))}.json`

export const lakeFolder = ({ dataset, filter }: { dataset: string; filter: Filter }): string =>
  `${dataset}/${filterName(filter)}/`

/** Exports share a folder only if they hold the same kind of rows. `sample` is the selection, if it skips blocks. */
export const exportFolder = (layout: Layout, filter: Filter, sample?: Blocks[]): string =>
  `exports/${lakeFolder({ dataset: layout.dataset, filter })}${layout.format}_${fingerprint([layout, sample]).slice(0, 12)}/`

export function fileName(chainId: number, layout: Layout, blocks: Blocks): string {
  const [first, last] = extent(blocks)
  return `${networkName(chainId)}__${layout.dataset}__${padded(first)}_to_${padded(last)}.${layout.format}`
}

export function rangeInName(key: string): Interval | undefined {
  const [, first, last] = /__(\d+)_to_(\d+)\.[\w.]+$/.exec(key) ?? []
  return first && last ? [Number(first), Number(last)] : undefined
}

export const rawKey = (key: string): string => key.replace(/\.\w+$/, '.raw.jsonl.gz')
