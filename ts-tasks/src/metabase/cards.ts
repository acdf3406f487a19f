import { type Visualization, visualize } from './charts.js'
import { itemsNamed } from './collections.js'
import { templateTag, variablesIn } from './filters.js'
import type { Keeper, Kind, Stored } from './keeper.js'
import type { Question } from './questions.js'

type Tag = ReturnType<typeof templateTag> & { default?: unknown; required?: boolean }

export interface CardBody extends Visualization {
  name: string
  description: string
  type: string
  collection_id: number
  dataset_query: {
    'lib/type': string
    database: number
    /** Tags are sent as a map, and come back as a list from Metabase 63 on. */
    stages?: { 'lib/type': string; native: string; 'template-tags'?: Record<string, Tag> | Tag[] }[]
  }
  parameters?: object[] | null
  archived?: boolean
  dashboard_id?: number | null
  dashboard_count?: number
}

export const CARD: Kind<CardBody> = {
  path: 'card',
  essence: (card) => [
    [card.name, card.description, card.type, card.collection_id, card.dashboard_id, Boolean(card.archived)],
    [card.display, card.visualization_settings, card.parameters ?? [], card.dataset_query.database],
    card.dataset_query.stages?.map((stage) => [
      stage.native?.trim(),
      Object.fromEntries(
        Object.values(stage['template-tags'] ?? {}).map((tag) => [
          tag.name,
          [tag.type, tag['display-name'], tag.default, Boolean(tag.required)],
        ]),
      ),
    ]),
  ],
}

export function keepCard(
  keeper: Keeper,
  { id, title, description, chart, sql }: Question,
  place: { databaseId: number; collectionId: number; isMainnet: boolean },
): Promise<Stored<CardBody>> {
  const tags = Object.fromEntries(variablesIn(sql).map((filter) => [filter, templateTag(filter)]))
  return keeper.keep(CARD, {
    key: id,
    title,
    body: {
      name: title,
      description,
      type: 'question',
      collection_id: place.collectionId,
      ...visualize(chart, sql, place.isMainnet),
      dataset_query: {
        'lib/type': 'mbql/query',
        database: place.databaseId,
        stages: [{ 'lib/type': 'mbql.stage/native', native: sql, 'template-tags': tags }],
      },
    },
    lookalikes: () => itemsNamed(keeper.metabase, place.collectionId, 'card', title),
  })
}
