import { quoted, type Warehouse } from '../warehouse/warehouse.js'
import { type Constants, windowFacts } from './definitions/constants.js'
import { type FilterValues, fillIn, withConstants } from './definitions/sql.js'
import type { Days } from './snapshot.js'

export interface Settled {
  facts: Constants
  /** The window's days that are loaded for the token, if any are. */
  loaded: Days | null
  lacks: Record<'trades' | 'receipts', string>
}

interface Reply extends Days {
  literals: [text: string, type: string][]
  isLoaded: number
  trades: string
  receipts: string
}

/**
 * Works out a window's facts once, and gives them back as SQL literals.
 * Looking them up anew for each card, as Metabase does, takes longer than most cards' own work.
 */
export async function settleFacts(warehouse: Warehouse, filters: FilterValues): Promise<Settled> {
  const definitions = windowFacts()
  const names = Object.keys(definitions)
  // In a tuple, every type has a text that reads back exactly, null included.
  const parts = names.map((name) => `(toString(tuple(${name})), toTypeName(tuple(${name})))`)
  const query = `
    select array(${parts}) as literals, trades_note as trades, receipts_note as receipts,
      window_last_block > 0 as isLoaded, first_loaded_day as first, last_loaded_day as last`
  const [reply] = await warehouse.rows<Reply>(fillIn(withConstants(query, definitions), filters))
  const { literals, isLoaded, first, last, ...lacks } = reply as Reply
  const facts = literals.map(([text, type], i) => [names[i], `CAST(${quoted(text)}, ${quoted(type)}).1`])
  return { facts: Object.fromEntries(facts), loaded: isLoaded ? { first, last } : null, lacks }
}
