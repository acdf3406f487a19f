import { formatUnits } from 'viem'
import type { Manifest } from '../lake/documents.js'
import { transferFiles } from '../lake/follow-ups.js'
import { type Blocks, describe, extent, intersect, subtract, union } from '../support/intervals.js'
import { counted } from '../support/log.js'
import type { BalanceTotals } from './balances.js'
import type { ExportedToken } from './scope.js'

/** Ranges are [first, last], both included. */
export interface TokenEvidence {
  address: string
  symbol: string
  decimals: number
  covered: Blocks
  gaps: Blocks
  balances: BalanceTotals
  /** One for each file of the lake that the transfers came from. */
  ranges: {
    blocks: Blocks
    source: string
    passed: string[]
    unchecked: string[]
    reconciliation: 'balanced' | 'unexplained' | 'not reconciled'
    lakeFile: Manifest['file']
  }[]
}

export function evidenceOf(
  { address, symbol, decimals, covered }: ExportedToken,
  manifests: Manifest[],
  balances: BalanceTotals,
): TokenEvidence {
  const ranges = transferFiles(manifests, address)
    .map((file) => ({
      blocks: intersect(file.blocks, covered),
      source: file.source,
      passed: file.checks,
      unchecked: file.unchecked ?? [],
      reconciliation: file.reconciled?.[address] ?? ('not reconciled' as const),
      lakeFile: file.file,
    }))
    .filter(({ blocks }) => blocks.length > 0)
    .sort((a, b) => extent(a.blocks)[0] - extent(b.blocks)[0])
  return { address, symbol, decimals, covered, gaps: subtract([extent(covered)], covered), balances, ranges }
}

/** What a reader must know before relying on the files. */
export function caveatsOf({ symbol, decimals, covered, gaps, balances, ranges }: TokenEvidence): string[] {
  const { isComplete, unknown, sumRaw, supplyRaw } = balances
  const whole = (raw: string) => formatUnits(BigInt(raw), decimals)
  const reconciled = union(
    ranges.flatMap(({ reconciliation, blocks }) => (reconciliation === 'balanced' ? blocks : [])),
  )
  const unreconciled = subtract(covered, reconciled)
  return [
    gaps.length > 0 && `transfers, mints and burns are missing for blocks ${describe(gaps)}`,
    unreconciled.length > 0 &&
      `blocks ${describe(unreconciled)} are not reconciled with the chain's balances`,
    unknown > 0 &&
      `${counted(unknown, 'balance')} unknown and left empty: the node had no state that old, or balances do not follow transfers`,
    !isComplete &&
      `balances are partial: they add up to ${whole(sumRaw)} of ${supplyRaw === null ? 'an unknown supply' : `a supply of ${whole(supplyRaw)}`}. An address that is not listed may hold some`,
  ].flatMap((caveat) => (caveat ? `${symbol}: ${caveat}` : []))
}
