import { readFileSync } from 'node:fs'
import { packagePath } from '../../support/paths.js'
import { quoted } from '../../warehouse/warehouse.js'
import type { Card, Filter } from './card.js'
import { type Constants, HELPERS, windowFacts } from './constants.js'

export type FilterValues = Partial<Record<Filter, string>>

/** A query with the constants that it uses, directly or through each other. */
export function withConstants(query: string, facts: Constants): string {
  const items: string[] = []
  for (const [name, sql] of Object.entries({ ...facts, ...HELPERS }).reverse()) {
    const isUsed = [query, ...items].some((code) => new RegExp(`\\b${name}\\b`).test(code))
    if (isUsed) items.unshift(`    ${sql} as ${name}`)
  }
  if (items.length === 0) return query
  const constants = `with\n${items.join(',\n')}`
  const ownWith = /^with\b/m
  return ownWith.test(query) ? query.replace(ownWith, () => `${constants},\n`) : `${constants}\n\n${query}`
}

export const cardQuery = ({ id }: Card): string => readFileSync(packagePath('dbt/cards', `${id}.sql`), 'utf8')

/** The card's SQL as Metabase takes it: its filters are variables, each in an optional clause. */
export const cardSql = (card: Card): string => withConstants(cardQuery(card), windowFacts(card.mostDays))

/** Does what Metabase does with variables. It takes one pass, so a value is never read as a variable. */
export const fillIn = (sql: string, values: FilterValues = {}): string =>
  sql.replace(/\[\[(.*?)\{\{(\w+)\}\}(.*?)\]\]/g, (_, before: string, name: Filter, after: string) => {
    const value = values[name]
    return value === undefined ? '' : before + quoted(value) + after
  })
