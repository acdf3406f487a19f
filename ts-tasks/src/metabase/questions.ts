/** What becomes a card in Metabase: the dashboards' own cards, their notes, and the alerts. */
import type { Alert } from '../alerts/definitions.js'
import type { Thresholds } from '../config/project.js'
import { type Card, cardSql, column, type Dashboard, GRID_WIDTH } from '../dashboard/definitions/index.js'
import { quoted } from '../warehouse/warehouse.js'
import { hasColumn } from './charts.js'
import { filtersOf } from './filters.js'

export type Question = Pick<Card, 'id' | 'title' | 'description' | 'chart' | 'filters'> & { sql: string }

export interface Page extends Omit<Dashboard, 'cards'> {
  tiles: (Question & Pick<Card, 'size'>)[]
}

/** Metabase shows sentences as a table, whose heading takes room. */
const NOTES_SIZE = { width: GRID_WIDTH, height: 5 }

const tileOf = (card: Card): Page['tiles'][number] => ({
  ...card,
  description: `${card.description}\n\nWhen empty: ${card.empty}`,
  size: card.chart.type === 'notes' ? NOTES_SIZE : card.size,
  sql: cardSql(card),
})

/** A number or a plot in Metabase has no room to say that it is partial or pending, so one more card says it. */
function notesOn(dashboard: Dashboard, tiles: Question[]): Page['tiles'] {
  const qualified = tiles
    .map((tile) => ({ ...tile, remark: tile.chart.type === 'number' ? 'note' : 'caveat' }))
    .filter(({ sql, remark }) => hasColumn(sql, remark))
  if (qualified.length === 0) return []
  const remarks = qualified.map(
    ({ title, sql, remark }) =>
      `select distinct concat(${quoted(`${title}. `)}, ${remark}) as remark from (\n${sql}\n) where ${remark} != ''`,
  )
  return [
    {
      id: `notes_on_${dashboard.id}`,
      title: `Notes on ${dashboard.title}`,
      description: 'What qualifies the figures and plots of this dashboard.',
      chart: { type: 'notes', columns: [column('line', 'Note')] },
      size: NOTES_SIZE,
      filters: filtersOf(qualified),
      sql: `select arrayJoin(if(count() = 0, array('None.'), arraySort(groupArray(remark)))) as line from (\n${remarks.join('\nunion all\n')}\n)`,
    },
  ]
}

export function pageOf(dashboard: Dashboard): Page {
  const tiles = dashboard.cards.map(tileOf)
  const afterHeadlines = tiles.findLastIndex(({ chart }) => chart.type === 'number') + 1
  return { ...dashboard, tiles: tiles.toSpliced(afterHeadlines, 0, ...notesOn(dashboard, tiles)) }
}

/** Metabase does not remember what it has sent. Whole days give each event to one digest, at whatever hour it runs. */
export function digestOf(alert: Alert, thresholds: Thresholds): Question {
  const yesterday = "toDate(time, 'UTC') = toDate(now(), 'UTC') - 1"
  const columns = [
    column('time', 'Time (UTC)', 'time'),
    column('message', 'Alert'),
    column('block_number', 'Block', 'block'),
  ]
  if (alert.isCondition) columns.push(column('ended_at', 'Ended (UTC)', 'time'))
  return {
    id: `alert_${alert.id}`,
    title: `Daily digest: ${alert.title}`,
    description: alert.isCondition
      ? 'Spells that began yesterday (UTC), and any that still holds.'
      : 'Those of yesterday (UTC).',
    chart: { type: 'table', columns },
    filters: [],
    sql: [
      `select ${columns.map(({ name }) => name).join(', ')} from (`,
      alert.sql(thresholds),
      ')',
      `where ${yesterday}${alert.isCondition ? ' or ended_at is null' : ''}`,
      'order by time',
    ].join('\n'),
  }
}
