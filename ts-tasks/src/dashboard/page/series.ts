/** Turns a plot's rows into lists that line up. */
import type { Plot } from '../definitions/card.js'
import type { Row } from '../snapshot.js'
import { calendar, DAY, parseTime } from './format.js'

export interface Point {
  /** On the axis. */
  tick: string
  /** In the tooltip. */
  title: string
  note: string
}

export interface Series {
  name: string
  values: (number | null)[]
}

const HOUR = { hour: '2-digit', minute: '2-digit' } as const
const SHORT_DAY = { day: 'numeric', month: 'short' } as const
const MONTH = { month: 'short', year: 'numeric' } as const

const STEPS = {
  hour: {
    next: (at: Date) => at.setUTCHours(at.getUTCHours() + 1),
    tick: { ...SHORT_DAY, ...HOUR },
    title: { ...DAY, ...HOUR },
  },
  day: { next: (at: Date) => at.setUTCDate(at.getUTCDate() + 1), tick: SHORT_DAY, title: DAY },
  week: { next: (at: Date) => at.setUTCDate(at.getUTCDate() + 7), tick: DAY, title: DAY },
  month: { next: (at: Date) => at.setUTCMonth(at.getUTCMonth() + 1), tick: MONTH, title: MONTH },
}

/** Every period from the first row's to the last's, so that one without rows keeps its place. */
function periods(times: number[], per: keyof typeof STEPS): Map<unknown, Point> {
  const step = STEPS[per]
  const [tick, title] = [calendar(step.tick), calendar(step.title)]
  const points = new Map<unknown, Point>()
  const last = Math.max(...times)
  for (let at = Math.min(...times); at <= last; at = step.next(new Date(at)))
    points.set(at, {
      tick: tick.format(at),
      title: `${per === 'week' ? 'Week of ' : ''}${title.format(at)} UTC`,
      note: '',
    })
  return points
}

export function lineUp({ x, y, series }: Plot, rows: Row[]): { points: Point[]; series: Series[] } {
  const keys = rows.map((row) => (x.format === 'time' ? parseTime(String(row[x.name])) : String(row[x.name])))
  const points =
    x.format === 'time'
      ? periods(keys as number[], rows[0]?.per as keyof typeof STEPS)
      : new Map<unknown, Point>(keys.map((key) => [key, { tick: String(key), title: String(key), note: '' }]))
  const places = new Map([...points.keys()].map((key, place) => [key, place]))
  const lists = new Map<string, Series['values']>()
  rows.forEach((row, i) => {
    const point = points.get(keys[i]) as Point
    point.note ||= String(row.note ?? '')
    for (const { name, label } of y) {
      const owner = series ? String(row[series]) : label
      const values = lists.get(owner) ?? Array(points.size).fill(null)
      values[places.get(keys[i]) as number] = row[name] === null ? null : Number(row[name])
      lists.set(owner, values)
    }
  })
  const all = [...lists].map(([name, values]) => ({ name, values }))
  // By name, so that a series keeps its colour from one window to the next.
  if (series) all.sort((a, b) => a.name.localeCompare(b.name))
  return { points: [...points.values()], series: all }
}
