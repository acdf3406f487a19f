import { quoted, type Warehouse } from '../warehouse/warehouse.js'
import { type Constants, windowFacts } from './definitions/constants.js'
import { type FilterValues, fillIn, withConstants } from './definitions/sql.js'

type Lacks = Record<'trades' | 'receipts', string>
type Settled = Lacks & { literals: [text: string, type: string][] }

/**
 * Works out a window's facts once, and gives them back as SQL literals.
 * Looking them up anew for each card, as Metabase does, takes longer than most cards' own work.
 */
export async function settleFacts(
  warehouse: Warehouse,
  filters: FilterValues,
): Promise<{ facts: Constants; lacks: Lacks }> {
  const definitions = windowFacts()
  const names = Object.keys(definitions)
  // In a tuple, every type has a text that reads back exactly, null included.
  const parts = names.map((name) => `(toString(tuple(${name})), toTypeName(tuple(${name})))`)
  const query = `select array(${parts}) as literals, trades_note as trades, receipts_note as receipts`
  const rows = await warehouse.rows<Settled>(fillIn(withConstants(query, definitions), filters))
  const { literals, ...lacks } = rows[0] as Settled
  const facts = literals.map(([text, type], i) => [names[i], `CAST(${quoted(text)}, ${quoted(type)}).1`])
  return { facts: Object.fromEntries(facts), lacks }
}
