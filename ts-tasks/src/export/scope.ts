/** What an export holds: which tokens, as of which block, from which of the lake's files. */
import type { KnownToken } from '../lake/tokens.js'
import { IncompleteError, UsageError } from '../support/errors.js'
import { type Blocks, describe, type Interval, intersect, overlaps } from '../support/intervals.js'

export interface ExportedToken extends KnownToken {
  /** Up to the export's block. */
  covered: Blocks
  /** The unbroken range that holds that block, whole. */
  stretch: Interval
}

export interface Scope {
  block: number
  tokens: ExportedToken[]
  /** Where every one of the tokens is covered. */
  possible: Blocks
}

export function chooseTokens(tokens: KnownToken[], name: string | undefined): KnownToken[] {
  if (name === undefined) return tokens
  const alike = tokens.filter(({ symbol, address }) =>
    [symbol.toLowerCase(), address].includes(name.toLowerCase()),
  )
  const chosen = alike.length > 1 ? alike.filter(({ symbol }) => symbol === name) : alike
  if (chosen.length === 1) return chosen
  throw new UsageError(`--token is "${name}". Give one of ${tokens.map(({ symbol }) => symbol).join(', ')}.`)
}

/** With no block asked for, the newest that is covered for every token. */
export function scopeOf(tokens: KnownToken[], covered: Map<string, Blocks>, asked?: number): Scope {
  const blocksOf = ({ address }: KnownToken) => covered.get(address) ?? []
  const possible = tokens.map(blocksOf).reduce(intersect)
  const block = asked ?? possible.at(-1)?.[1]
  if (block === undefined) {
    const each = tokens.map((token) => `${token.symbol}: ${describe(blocksOf(token))}`).join('; ')
    throw new IncompleteError(
      `No block is covered for every token (${each}). Use "ethlake run", or choose one with --token.`,
    )
  }
  const exported = tokens.map((token) => {
    const stretch = blocksOf(token).find((range) => overlaps([range], [[block, block]]))
    if (stretch) return { ...token, stretch, covered: intersect(blocksOf(token), [[0, block]]) }
    throw new IncompleteError(
      `Block ${block} is not covered for ${token.symbol}, which has blocks ${describe(blocksOf(token))}. Choose one of those, or use "ethlake run --blocks FIRST:${block + 1}" first.`,
    )
  })
  return { block, tokens: exported, possible }
}
