/** Each card's query as Metabase sends it. */
import { WBTC } from '../../src/config/mainnet.js'
import { cardSql, DASHBOARDS, fillIn } from '../../src/dashboard/definitions/index.js'
import type { Warehouse } from '../../src/warehouse/warehouse.js'
import { median, secondsFor } from '../tools.js'

const TRIES = 3
const ALL_HISTORY = { start_date: '2018-01-01', end_date: '2100-01-01' }

/** The slowest first. */
export async function timeCards(warehouse: Warehouse) {
  const results = []
  const byId = new Map(DASHBOARDS.flatMap(({ cards }) => cards).map((card) => [card.id, card]))
  for (const card of byId.values()) {
    const time = async (dates: object) => {
      const sql = fillIn(cardSql(card), { token: WBTC.symbol, ...dates })
      const seconds: number[] = []
      for (let i = 0; i < TRIES; i++) seconds.push(await secondsFor(() => warehouse.rows(sql)))
      return Math.round(1000 * median(seconds))
    }
    const [plain, whole] = [await time({}), await time(ALL_HISTORY)]
    results.push({
      card: card.id,
      'no dates, ms': plain,
      'all history, ms': whole,
      slower: Math.max(plain, whole),
    })
  }
  return results.sort((a, b) => b.slower - a.slower).map(({ slower: _, ...row }) => row)
}
