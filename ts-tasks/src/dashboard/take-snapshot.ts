import pMap from 'p-map'
import { IncompleteError } from '../support/errors.js'
import { QueryError, type Warehouse } from '../warehouse/warehouse.js'
import { DASHBOARDS } from './definitions/index.js'
import { cardQuery, withConstants } from './definitions/sql.js'
import { type Settled, settleFacts } from './settle-facts.js'
import type { Days, Row, Snapshot, View } from './snapshot.js'
import { lastOf, type Window, windowsOver } from './windows.js'

const QUERIES_AT_ONCE = 4
/** ClickHouse compiles an expression on its third use, which takes far longer than any card saves by it. */
const NO_COMPILING =
  '\nSETTINGS compile_expressions = 0, compile_aggregate_expressions = 0, compile_sort_description = 0'

export const noMarts = (cause?: Error): IncompleteError =>
  new IncompleteError(
    `The warehouse lacks the dashboards' marts${cause ? ` (${cause.message.slice(0, 160)})` : ''}. Use "ethlake run" first, or "ethlake transform" after a load.`,
    { cause },
  )

interface Outline extends Days, Pick<Snapshot, 'chainId' | 'lastBlock' | 'lastBlockTime'> {
  tokens: string[]
}

async function outlineOf(warehouse: Warehouse): Promise<Outline> {
  const [outline] = await warehouse.rows<Outline>(`
    SELECT toFloat64(chain_id) AS chainId, toFloat64(last_block) AS lastBlock, last_block_time AS lastBlockTime,
      (SELECT (min(day), max(day)) FROM analytics.daily_activity) AS days, days.1 AS first, days.2 AS last,
      (SELECT arraySort(s -> (s != 'WBTC', s), groupUniqArray(symbol)) FROM analytics.stg_tokens) AS tokens
    FROM analytics.pipeline_health`)
  if (!outline?.tokens.length) throw noMarts()
  return outline
}

async function query(warehouse: Warehouse, isDemo: boolean): Promise<Snapshot> {
  const takenAt = Date.now()
  const { tokens, first, last, chainId, lastBlock, lastBlockTime } = await outlineOf(warehouse)
  const { windows, defaultWindow } = windowsOver({ first, last })
  const cards = new Map(DASHBOARDS.flatMap(({ cards }) => cards).map((card) => [card, cardQuery(card)]))

  const settled = new Map<string, Promise<Settled>>()
  const factsOf = (token: string, days: Days) =>
    settled.getOrInsertComputed(days.first + token, () =>
      settleFacts(warehouse, { token, start_date: days.first, end_date: days.last }),
    )

  // Each distinct query runs once, however many views show it.
  const queries = new Map<string, number>()
  async function viewOf(token: string, window: Window): Promise<View> {
    const answers: View['answers'] = {}
    for (const [card, sql] of cards) {
      if (card.needs === 'wbtc' && token !== 'WBTC') continue
      const days = card.mostDays ? lastOf(window.days, card.mostDays) : window.days
      const { facts, loaded, lacks } = await factsOf(token, days)
      answers[card.id] = {
        result: queries.getOrInsert(withConstants(sql, facts), queries.size),
        days: card.filters.includes('start_date') ? loaded : undefined,
        lack: card.needs === 'trades' || card.needs === 'receipts' ? lacks[card.needs] : '',
      }
    }
    return { token, window: window.id, answers }
  }

  const views: View[] = []
  for (const token of tokens) for (const window of windows) views.push(await viewOf(token, window))
  const results = await pMap(queries.keys(), (sql) => warehouse.rows<Row>(sql + NO_COMPILING), {
    concurrency: QUERIES_AT_ONCE,
  })
  return {
    dashboards: DASHBOARDS,
    isDemo,
    chainId,
    lastBlock,
    lastBlockTime,
    takenAt,
    windows,
    defaultWindow,
    views,
    results,
  }
}

/** Runs every card for each token and window. */
export const takeSnapshot = (warehouse: Warehouse, isDemo: boolean): Promise<Snapshot> =>
  query(warehouse, isDemo).catch((error) => {
    const isMissing = error instanceof QueryError && /^UNKNOWN_(TABLE|DATABASE)$/.test(error.cause.type ?? '')
    throw isMissing ? noMarts(error) : error
  })
