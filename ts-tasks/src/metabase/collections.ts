import type { Metabase } from './api.js'
import type { Keeper, Kind, Stored } from './keeper.js'

interface Collection {
  name: string
  description: string
  parent_id?: number
  archived?: boolean
}

/** A collection is never updated, so it may be renamed and moved freely. */
const COLLECTION: Kind<Collection> = { path: 'collection', essence: () => null }

export async function itemsNamed(
  metabase: Metabase,
  collection: number | 'root',
  model: 'collection' | 'card' | 'dashboard',
  name: string,
): Promise<{ id: number }[]> {
  const path = `collection/${collection}/items?models=${model}`
  const { data } = await metabase.get<{ data: { id: number; name: string }[] }>(path)
  return data.filter((item) => item.name === name)
}

export const keepCollection = (keeper: Keeper, body: Collection): Promise<Stored<Collection>> =>
  keeper.keep(COLLECTION, {
    key: body.name,
    title: body.name,
    body,
    lookalikes: () => itemsNamed(keeper.metabase, body.parent_id ?? 'root', 'collection', body.name),
  })
