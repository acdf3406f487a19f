import { readFileSync } from 'node:fs'
import { packagePath } from '../../support/paths.js'
import { quoted } from '../../warehouse/warehouse.js'
import type { Card, Filter } from './card.js'
import { constantsFor } from './constants.js'

/** A query with the constants that it uses, whose filters are Metabase's variables in optional clauses. */
export function withConstants(query: string, mostDays?: number): string {
  const constants = constantsFor(query, mostDays).join(',\n')
  if (!constants) return query
  const ownWith = /^with\b/m
  return ownWith.test(query)
    ? query.replace(ownWith, () => `with\n${constants},\n`)
    : `with\n${constants}\n\n${query}`
}

/** The card's SQL as Metabase takes it. Every filter is optional. */
export const cardSql = ({ id, mostDays }: Card): string =>
  withConstants(readFileSync(packagePath('dbt/cards', `${id}.sql`), 'utf8'), mostDays)

/** Does what Metabase does with variables. It takes one pass, so a value is never read as a variable. */
export const fillIn = (sql: string, values: Partial<Record<Filter, string>> = {}): string =>
  sql.replace(/\[\[(.*?)\{\{(\w+)\}\}(.*?)\]\]/g, (_, before: string, name: Filter, after: string) => {
    const value = values[name]
    return value === undefined ? '' : before + quoted(value) + after
  })
