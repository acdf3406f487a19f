/** The reader's tab, token and window live in the address, so they survive a reload and can be bookmarked. */
import type { Dashboard } from '../definitions/card.js'
import type { Snapshot, View } from '../snapshot.js'

export interface Choice {
  dashboard: Dashboard
  view: View
}

const parameters = () => new URLSearchParams(location.hash.slice(1))

export function addressWith(name: 'tab' | 'token' | 'window', value: string): string {
  const changed = parameters()
  changed.set(name, value)
  return `#${changed}`
}

export function currentChoice({ dashboards, views, defaultWindow }: Snapshot): Choice {
  const asked = parameters()
  const token = (views.find((view) => view.token === asked.get('token')) ?? views[0])?.token
  const inWindow = (id: string | null) => views.find((view) => view.token === token && view.window === id)
  return {
    dashboard: (dashboards.find(({ id }) => id === asked.get('tab')) ?? dashboards[0]) as Dashboard,
    view: (inWindow(asked.get('window')) ?? inWindow(defaultWindow)) as View,
  }
}
