/**
 * Follow-ups are the data that stored logs lead to: balances, pools, feeds and receipts. Each file's manifest notes what
 * it settles, so the work that is left follows from the manifests alone, and a file that is lost is made again.
 */
import { erc20Transfers } from '../datasets/erc20-transfers.js'
import { includesFilter } from '../datasets/filter.js'
import { datasetNamed } from '../datasets/index.js'
import { groupBy } from '../support/collections.js'
import { fingerprint } from '../support/digest.js'
import { type Blocks, union } from '../support/intervals.js'
import type { Manifest } from './documents.js'

type Noted = Pick<Manifest, 'followUp'>

export const isFollowUp = ({ dataset }: Manifest): boolean => datasetNamed(dataset).source === 'follow-up'

/** A Uniswap V4 pool has an id, and no address of its own. */
export const isV4Id = (pool: string): boolean => pool.length === 66

/** Changes whenever the file is fetched anew with other rows. */
export const sourceId = ({ file }: Manifest, ...task: unknown[]): string =>
  fingerprint([file.key, file.sha256, ...task])

export const sourcesOf = (followUps: Noted[]): Set<string> =>
  new Set(followUps.flatMap(({ followUp }) => followUp?.sources ?? []))

export function blocksNoted(followUps: Noted[], note: 'found' | 'examined'): Map<string, Blocks> {
  const entries = followUps.flatMap(({ followUp }) => Object.entries(followUp?.[note] ?? {}))
  const groups = [...groupBy(entries, ([address]) => address)]
  return new Map(groups.map(([address, group]) => [address, union(group.flatMap(([, blocks]) => blocks))]))
}

export const followUpsOf = (manifests: Manifest[], dataset: string, token: string): Manifest[] =>
  manifests.filter((file) => file.dataset === dataset && file.filter.address?.[0] === token)

/** The files that hold every transfer of the token in their blocks. */
export function transferFiles(manifests: Manifest[], token: string): Manifest[] {
  const transfers = { address: [token], topic0: [erc20Transfers.topic0 as string] }
  return manifests.filter(
    ({ dataset, filter }) => datasetNamed(dataset).source === 'logs' && includesFilter(filter, transfers),
  )
}

/** The token's files whose senders and receivers have been searched for pools, and those that have not. */
export function poolSearch(manifests: Manifest[], token: string): Record<'done' | 'left', Manifest[]> {
  const sources = sourcesOf(followUpsOf(manifests, 'pools', token))
  const files = transferFiles(manifests, token)
  const { done = [], left = [] } = Object.groupBy(files, (file) =>
    sources.has(sourceId(file)) ? 'done' : 'left',
  )
  return { done, left }
}
