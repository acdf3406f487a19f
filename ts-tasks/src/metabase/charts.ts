/** A card's chart in Metabase's terms. */
import type { Chart, Column, Format, Plot, Table } from '../dashboard/definitions/index.js'

type Settings = Record<string, unknown>

export interface Visualization {
  display: string
  visualization_settings: Settings
}

const PERCENT = { number_style: 'percent', decimals: 2 }
/** Otherwise Metabase makes a link of any text that looks like one, and a token's symbol may. */
const PLAIN = { view_as: null }

const FORMATS: Record<Format, Settings> = {
  text: PLAIN,
  state: PLAIN,
  count: {},
  amount: {},
  usd: { number_style: 'currency', currency: 'USD', currency_in_header: false },
  price: { decimals: 6 },
  share: PERCENT,
  change: PERCENT,
  bps: { decimals: 1, suffix: ' bps' },
  seconds: { suffix: ' s' },
  lag: { scale: 1 / 60, decimals: 0, suffix: ' min' },
  block: { number_separators: '.' },
  time: { date_abbreviate: true, time_style: 'HH:mm' },
  address: PLAIN,
  transaction: PLAIN,
  bitcoinTxid: PLAIN,
}

const MAINNET_EXPLORERS: Partial<Record<Format, string>> = {
  address: 'https://etherscan.io/address/',
  transaction: 'https://etherscan.io/tx/',
}

const columnKey = (name: string) => JSON.stringify(['name', name])

function columnSettings(columns: Column[], isMainnet = false): Settings {
  const entries = columns.map(({ name, label, format }) => {
    const explorer = isMainnet ? MAINNET_EXPLORERS[format] : undefined
    const link = explorer && { view_as: 'link', link_text: `{{${name}}}`, link_url: `${explorer}{{${name}}}` }
    return [columnKey(name), { column_title: label, ...FORMATS[format], ...link }]
  })
  return { column_settings: Object.fromEntries(entries) }
}

export const hasColumn = (sql: string, name: string): boolean => new RegExp(`\\bas ${name}\\b`).test(sql)

function plotSettings({ type, x, y, series }: Plot, sql: string): Settings {
  return {
    'graph.dimensions': series ? [x.name, series] : [x.name],
    'graph.metrics': y.map(({ name }) => name),
    'graph.x_axis.labels_enabled': false,
    'graph.y_axis.title_text': y.length === 1 ? y[0].label : '',
    'graph.y_axis.auto_split': false,
    'graph.tooltip_columns': ['per', 'note'].filter((name) => hasColumn(sql, name)).map(columnKey),
    ...(type === 'line'
      ? { 'graph.y_axis.unpin_from_zero': true, 'line.missing': 'none' }
      : { 'stackable.stack_type': 'stacked' }),
    series_settings: Object.fromEntries(y.map(({ name, label }) => [name, { title: label }])),
    ...columnSettings([x, ...y]),
  }
}

function tableSettings(table: Table, sql: string, isMainnet: boolean): Settings {
  const text = (name: string, label: string): Column => ({ name, label, format: 'text' })
  const columns = table.columns.flatMap((each) =>
    each.namedBy ? [text(each.namedBy, `${each.label} name`), each] : each,
  )
  if (table.type === 'table' && hasColumn(sql, 'note') && !columns.some(({ name }) => name === 'note'))
    columns.push(text('note', 'Note'))
  return {
    'table.pivot': false,
    'table.columns': columns.map(({ name }) => ({ name, enabled: true })),
    ...columnSettings(columns, isMainnet),
  }
}

export function visualize(chart: Chart, sql: string, isMainnet: boolean): Visualization {
  if ('columns' in chart)
    return { display: 'table', visualization_settings: tableSettings(chart, sql, isMainnet) }
  if ('y' in chart) return { display: chart.type, visualization_settings: plotSettings(chart, sql) }
  return {
    display: 'scalar',
    visualization_settings: { 'scalar.field': chart.value.name, ...columnSettings([chart.value]) },
  }
}
