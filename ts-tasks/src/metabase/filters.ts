/** Each filter is a variable in a card's SQL, a parameter of a dashboard, and a mapping between the two. */
import { hash } from 'node:crypto'
import type { Filter } from '../dashboard/definitions/index.js'

const FILTERS = {
  token: { name: 'Token', variable: 'text', type: 'string/=', sectionId: 'string' },
  start_date: { name: 'From', variable: 'date', type: 'date/single', sectionId: 'date' },
  end_date: { name: 'To', variable: 'date', type: 'date/single', sectionId: 'date' },
} satisfies Record<Filter, unknown>

const ALL = Object.keys(FILTERS) as Filter[]

/** Metabase refuses a query with an undeclared variable, even one that no dashboard sets. */
export const variablesIn = (sql: string): Filter[] => ALL.filter((filter) => sql.includes(`{{${filter}}}`))

/** In their usual order, without repeats. */
export const filtersOf = (cards: { filters: Filter[] }[]): Filter[] =>
  ALL.filter((filter) => cards.some(({ filters }) => filters.includes(filter)))

const uuidOf = (text: string) =>
  hash('sha256', text).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5')

export function templateTag(filter: Filter) {
  const { name, variable } = FILTERS[filter]
  return { id: uuidOf(filter), name: filter as string, 'display-name': name, type: variable }
}

/** With no symbols to choose from, the token is typed in. */
export function parameter(filter: Filter, symbols: string[]): object {
  const { name, type, sectionId } = FILTERS[filter]
  const choices =
    symbols.length > 0
      ? {
          values_query_type: 'list',
          values_source_type: 'static-list',
          values_source_config: { values: symbols },
        }
      : { values_query_type: 'none' }
  return {
    id: filter,
    slug: filter,
    name,
    type,
    sectionId,
    ...(filter === 'token' && { isMultiSelect: false, ...choices }),
  }
}

export const mapping = (filter: Filter, cardId: number) => ({
  parameter_id: filter as string,
  card_id: cardId,
  target: ['variable', ['template-tag', filter]],
})
