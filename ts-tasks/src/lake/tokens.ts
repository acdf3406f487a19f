import type { Project } from '../config/project.js'
import { groupBy } from '../support/collections.js'
import { UsageError } from '../support/errors.js'
import type { LakeRecord } from './documents.js'

export interface KnownToken {
  address: string
  symbol: string
  decimals: number
}

/** The project's tokens, completed from what the lake has recorded. `unknown` lists those that still lack something. */
export function projectTokens(
  project: Project,
  recorded: LakeRecord['tokens'],
): { known: KnownToken[]; unknown: string[] } {
  const known: KnownToken[] = []
  const unknown: string[] = []
  for (const {
    address,
    symbol = recorded[address]?.symbol,
    decimals = recorded[address]?.decimals,
  } of project.tokens) {
    if (symbol === undefined || decimals === undefined) unknown.push(address)
    else known.push({ address, symbol, decimals })
  }
  // The marts tell tokens apart by symbol, and anyone can deploy a token that calls itself WBTC.
  for (const [symbol, [one, other]] of groupBy(known, (token) => token.symbol)) {
    if (!other) continue
    throw new UsageError(
      `${one.address} and ${other.address} are both called ${JSON.stringify(symbol)}. Give one another symbol in ethlake.yaml.`,
    )
  }
  return { known, unknown }
}
