import { SNAPSHOT_PATH, type Snapshot } from '../snapshot.js'
import { card } from './cards.js'
import { currentChoice } from './choice.js'
import { element, tick } from './dom.js'
import { masthead, toolbar } from './masthead.js'
import { disposePlots } from './plot.js'
import { followTheme } from './theme.js'

const POLL_MS = 4000
const isServed = 'served' in document.body.dataset
const page = element('div')
const offline = element(
  'p',
  { class: 'offline wary', role: 'status', hidden: '' },
  'This page has stopped refreshing. See "ethlake dashboard --serve" in its terminal.',
)
let snapshot: Snapshot = JSON.parse(document.getElementById('snapshot')?.textContent ?? '')

function draw(): void {
  const choice = currentChoice(snapshot)
  const { dashboard, view } = choice
  const focused = document.activeElement?.id
  disposePlots()
  const cards = dashboard.cards.map((definition) => {
    const answer = view.answers[definition.id]
    return answer && card(definition, answer, snapshot)
  })
  const written = `Read from the warehouse at ${new Date(snapshot.takenAt).toISOString().slice(0, 16).replace('T', ' ')} UTC.`
  page.replaceChildren(
    masthead(snapshot, choice, draw),
    element('main', {}, toolbar(snapshot, choice), element('div', { class: 'grid' }, ...cards)),
    element(
      'footer',
      {},
      `${written} Days are UTC, counted back from the newest loaded block. A dash means unknown or none.`,
    ),
  )
  document.title = `${snapshot.isDemo ? 'DEMO · ' : ''}${dashboard.title} · ethlake`
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true })
  // On a phone the tabs scroll sideways.
  const tab = document.getElementById(`tab-${dashboard.id}`)
  tab?.parentElement?.scrollTo(tab.offsetLeft - 48, 0)
}

async function refresh(): Promise<void> {
  const reply = await fetch(`${SNAPSHOT_PATH}?have=${snapshot.takenAt}`)
  if (!reply.ok) throw new Error(reply.statusText)
  const newer: Snapshot | null = await reply.json()
  if (!newer) return
  snapshot = newer
  draw()
}

async function keepFresh(): Promise<void> {
  tick()
  if (isServed && !document.hidden)
    offline.hidden = await refresh().then(
      () => true,
      () => false,
    )
  setTimeout(keepFresh, POLL_MS)
}

followTheme(draw)
document.body.append(offline, page)
draw()
addEventListener('hashchange', draw)
setTimeout(keepFresh, POLL_MS)
