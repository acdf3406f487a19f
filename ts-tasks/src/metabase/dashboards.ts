import { GRID_WIDTH } from '../dashboard/definitions/index.js'
import { itemsNamed } from './collections.js'
import { filtersOf, mapping, parameter } from './filters.js'
import type { Keeper, Kind, Stored } from './keeper.js'
import type { Page } from './questions.js'

interface Dashcard {
  id: number
  card_id: number | null
  row: number
  col: number
  size_x: number
  size_y: number
  parameter_mappings: ReturnType<typeof mapping>[]
  visualization_settings?: object
  series?: unknown[]
  inline_parameters?: unknown[] | null
}

interface DashboardBody {
  name: string
  description: string
  collection_id: number
  parameters: object[]
  dashcards?: Dashcard[]
  tabs?: unknown[]
  archived?: boolean
}

export const DASHBOARD: Kind<DashboardBody> = {
  path: 'dashboard',
  essence: ({ name, description, collection_id, archived, parameters, tabs = [], dashcards = [] }) => [
    [name, description, collection_id, Boolean(archived), parameters, tabs.length],
    dashcards
      .toSorted((a, b) => a.row - b.row || a.col - b.col)
      .map((each) => [
        [each.card_id, each.row, each.col, each.size_x, each.size_y, each.visualization_settings ?? {}],
        [each.series?.length ?? 0, each.inline_parameters ?? []],
        each.parameter_mappings.map(({ parameter_id, target }) => [parameter_id, target]),
      ]),
  ],
  isUnfinished: ({ dashcards }) => !dashcards?.length,
}

export type CardsById = ReadonlyMap<string, { id: number; archived?: boolean }>

/** From left to right, in rows. A negative id asks Metabase for a new dashcard. */
function layOut({ tiles }: Page, cards: CardsById): Dashcard[] {
  let [row, col, bottom] = [0, 0, 0]
  return tiles.flatMap(({ id, size, filters }, i) => {
    if (col + size.width > GRID_WIDTH) [row, col] = [bottom, 0]
    const place = { row, col, size_x: size.width, size_y: size.height }
    col += size.width
    bottom = Math.max(bottom, row + size.height)
    const card = cards.get(id)
    if (!card) return []
    return {
      id: -1 - i,
      card_id: card.id,
      ...place,
      parameter_mappings: filters.map((each) => mapping(each, card.id)),
    }
  })
}

export function keepDashboard(
  keeper: Keeper,
  page: Page,
  { collectionId, cards, symbols }: { collectionId: number; cards: CardsById; symbols: string[] },
): Promise<Stored<DashboardBody>> {
  const frame = {
    name: page.title,
    description: page.description,
    collection_id: collectionId,
    parameters: filtersOf(page.tiles).map((filter) => parameter(filter, symbols)),
  }
  const dashcards = layOut(page, cards)
  const inTrash = [...cards.values()].filter(({ archived }) => archived).map(({ id }): number | null => id)
  return keeper.keep(DASHBOARD, {
    key: page.id,
    title: page.title,
    body: { ...frame, dashcards },
    lookalikes: () => itemsNamed(keeper.metabase, collectionId, 'dashboard', page.title),
    toCreate: frame,
    toUpdate: (found) => ({
      ...frame,
      tabs: [],
      // Metabase refuses a card in the trash. A dashcard keeps its id, which subscriptions refer to.
      dashcards: dashcards
        .filter(({ card_id }) => !inTrash.includes(card_id))
        .map((each) => ({
          ...each,
          id: found.dashcards?.find(({ card_id }) => card_id === each.card_id)?.id ?? each.id,
        })),
    }),
  })
}
