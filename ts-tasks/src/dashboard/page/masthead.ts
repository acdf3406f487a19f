import type { Snapshot } from '../snapshot.js'
import { addressWith, type Choice } from './choice.js'
import { button, element, ticking } from './dom.js'
import { duration, format, parseTime } from './format.js'
import { chainName } from './links.js'
import { isDark, toggleTheme } from './theme.js'

function freshness(snapshot: Snapshot): HTMLElement {
  const { lastBlock, lastBlockTime, isDemo } = snapshot
  const age =
    lastBlockTime &&
    !isDemo &&
    ticking(() => ` · ${duration((Date.now() - parseTime(lastBlockTime)) / 1000)} ago`)
  return element(
    'span',
    { class: 'freshness' },
    `${chainName(snapshot)} · block ${format(lastBlock, 'block')}`,
    age,
  )
}

const option = (name: 'tab' | 'window', id: string, label: string, isCurrent: boolean) =>
  element('a', { id: `${name}-${id}`, href: addressWith(name, id), 'aria-current': String(isCurrent) }, label)

export function masthead(snapshot: Snapshot, { dashboard }: Choice, redraw: () => void): HTMLElement {
  const theme = button(
    { id: 'theme' },
    () => {
      toggleTheme()
      redraw()
    },
    isDark() ? 'Light' : 'Dark',
  )
  const tabs = snapshot.dashboards.map(({ id, title }) => option('tab', id, title, id === dashboard.id))
  return element(
    'header',
    { class: 'masthead' },
    element(
      'div',
      { class: 'top' },
      element('b', { class: 'brand' }, 'ethlake'),
      snapshot.isDemo && element('span', { class: 'pill wary' }, 'DEMO: made-up data'),
      freshness(snapshot),
      theme,
    ),
    element('nav', { 'aria-label': 'Dashboards' }, ...tabs),
  )
}

/** The dashboard's title, with the filters that its cards take. */
export function toolbar({ views, windows }: Snapshot, { dashboard, view }: Choice): HTMLElement {
  const filters = dashboard.cards.flatMap((card) => card.filters)
  const tokens = [...new Set(views.map(({ token }) => token))]
  const select = element(
    'select',
    { id: 'token', 'aria-label': 'Token' },
    ...tokens.map((token) => new Option(token, token, false, token === view.token)),
  )
  select.addEventListener('change', () => location.assign(addressWith('token', select.value)))
  const choices = windows.map(({ id, label }) => option('window', id, label, id === view.window))
  const hasToken = filters.includes('token')
  return element(
    'div',
    { class: 'toolbar' },
    element(
      'div',
      { class: 'title' },
      element('h1', {}, hasToken && element('bdi', { class: 'text symbol' }, view.token), dashboard.title),
      element('p', {}, dashboard.description),
    ),
    hasToken && tokens.length > 1 && select,
    filters.includes('start_date') &&
      windows.length > 1 &&
      element('nav', { class: 'windows', 'aria-label': 'Window' }, ...choices),
  )
}
