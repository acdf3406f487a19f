import type { Card, Column, Headline } from '../definitions/card.js'
import type { Answer, Row, Snapshot } from '../snapshot.js'
import { cell } from './cells.js'
import { element } from './dom.js'
import { describeDays, format } from './format.js'
import { plot } from './plot.js'
import { table } from './table.js'

const isOnlyNote = ({ note, ...rest }: Row) =>
  Boolean(note) && Object.values(rest).every((value) => value === null)

/** The rows to draw, and what is said of the card as a whole. */
function sortOut({ chart }: Card, result: Row[], lack: string) {
  let rows = result.filter((row) => !isOnlyNote(row))
  const remarks = [
    lack,
    ...result.filter(isOnlyNote).map(({ note }) => note),
    ...result.map(({ caveat }) => caveat),
  ]
  const isShared =
    chart.type === 'number' ||
    (chart.type === 'table' && rows.length > 1 && rows.every(({ note }) => note === rows[0]?.note))
  if (isShared) {
    remarks.push(rows[0]?.note)
    rows = rows.map((row) => ({ ...row, note: '' }))
  }
  const values = 'value' in chart ? [chart.value] : 'y' in chart ? chart.y : chart.columns
  const hasValues = rows.some((row) => values.some(({ name }) => row[name] !== null))
  return { rows: hasValues ? rows : [], remarks: [...new Set(remarks.filter(Boolean).map(String))] }
}

function secondFigure(column: Column, row: Row, snapshot: Snapshot): HTMLElement {
  const words = [cell(row, column, snapshot, true), ' ', column.label]
  return element('div', { class: 'detail' }, ...(column.format === 'time' ? words.reverse() : words))
}

function headline({ value, unit, detail }: Headline, row: Row, snapshot: Snapshot): HTMLElement {
  return element(
    'div',
    {},
    element(
      'div',
      { class: 'value' },
      cell(row, value, snapshot, true),
      unit && element('bdi', { class: 'unit text' }, String(row[unit])),
    ),
    detail && row[detail.name] !== null && secondFigure(detail, row, snapshot),
  )
}

function content({ id, title, chart }: Card, rows: Row[], snapshot: Snapshot): HTMLElement {
  if ('value' in chart) return headline(chart, rows[0] as Row, snapshot)
  if ('y' in chart) return plot(title, chart, rows)
  if (chart.type === 'table') return table(id, chart, rows, snapshot)
  const sentences = rows.flatMap((row) =>
    chart.columns.map(({ name }) => element('li', {}, element('bdi', {}, String(row[name])))),
  )
  return element('ul', {}, ...sentences)
}

function describeWindow({ days }: Answer, rows: Row[], { lastBlock }: Snapshot): string {
  if (days === null) return 'Not loaded'
  if (!days) return `At block ${format(rows[0]?.as_of_block ?? lastBlock, 'block')}`
  return describeDays(days) + (rows[0]?.per ? `, by ${rows[0].per}` : '')
}

export function card(definition: Card, answer: Answer, snapshot: Snapshot): HTMLElement {
  const { id, title, description, chart, size, empty } = definition
  const { lack } = answer
  const { rows, remarks } = sortOut(definition, snapshot.results[answer.result] ?? [], lack)
  const isEmpty = rows.length === 0
  // Where data is lacking, "none was found" would not be true.
  const body = isEmpty
    ? element('p', { class: `empty${lack ? ' wary' : ''}` }, lack || empty)
    : content(definition, rows, snapshot)
  const window = element('span', { class: 'window' }, describeWindow(answer, rows, snapshot))
  const notices = remarks
    .filter((remark) => !isEmpty || remark !== lack)
    .map((remark) => element('p', { class: 'remark wary' }, remark))
  const heading = element('h2', {}, title)
  const about = element('p', { class: 'about' }, description)
  const parts =
    chart.type === 'notes'
      ? [body]
      : chart.type === 'number'
        ? [
            element('header', {}, heading, element('span', { class: 'help', tabindex: '0' }, 'i', about)),
            body,
            ...notices,
            window,
          ]
        : [element('header', {}, heading, window), about, ...notices, body]
  const made = element(
    'section',
    { class: `card ${chart.type}`, 'data-card': id, 'aria-label': title },
    ...parts,
  )
  made.style.setProperty('--width', String(size.width))
  return made
}
