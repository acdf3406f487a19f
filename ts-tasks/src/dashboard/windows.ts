import { DEFAULT_DAYS } from './definitions/constants.js'
import type { Days } from './snapshot.js'

const LENGTHS = [7, DEFAULT_DAYS]
const DAY_MS = 86_400_000

export interface Window {
  id: string
  label: string
  days: Days
}

/** The last `count` of these days. */
export function lastOf(days: Days, count: number): Days {
  const first = new Date(Date.parse(days.last) - (count - 1) * DAY_MS).toISOString().slice(0, 10)
  return first > days.first ? { ...days, first } : days
}

/** The page's choices. One that would hold all the loaded days is left out, so a short history costs little. */
export function windowsOver(loaded: Days): { windows: Window[]; defaultWindow: string } {
  const shorter = LENGTHS.map((count) => ({
    id: String(count),
    label: `${count} days`,
    days: lastOf(loaded, count),
  })).filter(({ days }) => days.first > loaded.first)
  return {
    windows: [...shorter, { id: 'all', label: 'All loaded', days: loaded }],
    defaultWindow: shorter.at(-1)?.id ?? 'all',
  }
}
