import type { Table } from '../definitions/card.js'
import type { Row, Snapshot } from '../snapshot.js'
import { cell, isNumeric } from './cells.js'
import { button, element } from './dom.js'

// On a phone each row takes several lines.
const FIRST_ROWS = innerWidth > 640 ? 10 : 4

/** The cards whose every row is shown. It outlives a refresh. */
const expanded = new Set<string>()

export function table(id: string, chart: Table, rows: Row[], snapshot: Snapshot): HTMLElement {
  const columns = chart.columns.filter(({ name }) => name !== 'note' || rows.some(({ note }) => note))
  const attributes = columns.map((column) => ({
    class: isNumeric(column) ? 'numeric' : undefined,
    'data-label': column.label,
  }))
  const line = (row: Row) =>
    element(
      'tr',
      {},
      ...columns.map((column, i) =>
        element(
          'td',
          attributes[i],
          column.name === 'note'
            ? element('span', { class: 'wary' }, String(row.note ?? ''))
            : cell(row, column, snapshot),
        ),
      ),
    )
  const head = element(
    'tr',
    {},
    ...columns.map(({ label }, i) => element('th', { scope: 'col', ...attributes[i] }, label)),
  )
  const body = element('tbody')
  const more = button({ class: 'more' }, () => {
    if (!expanded.delete(id)) expanded.add(id)
    fill()
  })
  function fill() {
    body.replaceChildren(...(expanded.has(id) ? rows : rows.slice(0, FIRST_ROWS)).map(line))
    more.textContent = expanded.has(id) ? 'Show fewer' : `Show all ${rows.length}`
  }
  fill()
  const scroller = element(
    'div',
    { class: 'scroller', tabindex: '0' },
    element('table', {}, element('thead', {}, head), body),
  )
  return element('div', {}, scroller, rows.length > FIRST_ROWS && more)
}
