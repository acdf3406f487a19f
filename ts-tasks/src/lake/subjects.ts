/** Which blocks the lake can answer each kind of question for. */
import { WBTC, WBTC_CONTRACTS } from '../config/mainnet.js'
import { feedsOf, type Project, startBlockOf, type Token } from '../config/project.js'
import {
  type Blocks,
  EVERY_BLOCK,
  type Interval,
  intersect,
  LAST_BLOCK,
  overlaps,
  subtract,
  union,
} from '../support/intervals.js'
import { blocksIn, coversContract, stateNeeds } from './coverage.js'
import type { LakeRecord, Manifest } from './documents.js'
import { blocksNoted, followUpsOf, sourceId, sourcesOf, transferFiles } from './follow-ups.js'
import { receiptsLeft, tradeBlocks } from './market-work.js'

export interface Subject {
  subject: string
  /** The token, or a feed's proxy. */
  token?: string
  covered: Blocks
  wanted: Blocks
}

/** Where a token's history is known to begin, so that every balance opens at zero. */
export const startsAtOrigin = (token: Token, chainId: number, [first]: Interval): boolean =>
  chainId === 1 && first <= (token.mainnetStartBlock ?? -1)

/** The follow-ups whose balances were read within an unbroken range of the token's blocks. */
export const balancesReadIn = (manifests: Manifest[], token: string, range: Interval): Manifest[] =>
  followUpsOf(manifests, 'contract_reads', token).filter(({ blocks }) => overlaps(blocks, [range]))

function balanceBlocks(manifests: Manifest[], token: Token, chainId: number): Blocks {
  const files = transferFiles(manifests, token.address)
  return blocksIn(files).flatMap((stretch) => {
    if (startsAtOrigin(token, chainId, stretch)) return [stretch]
    const sources = sourcesOf(balancesReadIn(manifests, token.address, stretch))
    return subtract([stretch], blocksIn(files.filter((file) => !sources.has(sourceId(file)))))
  })
}

export function subjectsOf(
  project: Project,
  { chainId, wanted }: LakeRecord,
  manifests: Manifest[],
): Subject[] {
  const addresses = project.tokens.map(({ address }) => address)
  const withoutReceipts = union(receiptsLeft(manifests, addresses).flatMap(({ blocks }) => blocks))
  const ofTokens = project.tokens.flatMap((token): Subject[] => {
    const { address } = token
    const files = transferFiles(manifests, address)
    const transfers = blocksIn(files)
    const reconciled = (outcome: string) =>
      blocksIn(files.filter((file) => file.reconciled?.[address] === outcome))
    const trades = tradeBlocks(manifests, address)
    const start = startBlockOf(token, chainId)
    return [
      { subject: 'transfers', covered: transfers, wanted: intersect(wanted, [[start, LAST_BLOCK]]) },
      { subject: 'balances', covered: balanceBlocks(manifests, token, chainId), wanted: transfers },
      { subject: 'reconciled', covered: reconciled('balanced'), wanted: transfers },
      { subject: 'unexplained', covered: reconciled('unexplained'), wanted: [] },
      {
        subject: 'origin',
        covered: transfers.filter((range) => startsAtOrigin(token, chainId, range)),
        wanted: [],
      },
      { subject: 'trades', covered: trades, wanted: transfers },
      { subject: 'receipts', covered: subtract(trades, withoutReceipts), wanted: trades },
    ].map((subject) => ({ ...subject, token: address }))
  })

  const examined = blocksNoted(manifests, 'examined')
  const lacking = union(stateNeeds(EVERY_BLOCK, manifests).flatMap(({ missing }) => missing))
  const feeds = (addresses.length > 0 ? feedsOf(project) : []).map((feed) => ({
    subject: 'feeds',
    token: feed,
    covered: subtract(examined.get(feed) ?? [], lacking),
    wanted,
  }))
  const factoryLogs = blocksIn(manifests.filter((file) => coversContract(file, WBTC_CONTRACTS.wbtc_factory)))
  const hasFactory =
    addresses.includes(WBTC.address) && blocksNoted(manifests, 'found').has(WBTC_CONTRACTS.wbtc_factory)
  const requestsWanted = intersect(wanted, [[startBlockOf(WBTC, chainId), LAST_BLOCK]])
  return [
    ...ofTokens,
    ...feeds,
    ...(hasFactory ? [{ subject: 'requests', covered: factoryLogs, wanted: requestsWanted }] : []),
  ]
}
