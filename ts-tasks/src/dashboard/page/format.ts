import type { Format } from '../definitions/card.js'
import type { Cell, Days } from '../snapshot.js'

export const UNKNOWN = '–'

const decimal = (value: number, options: Intl.NumberFormatOptions) =>
  value.toLocaleString('en-US', { signDisplay: 'negative', ...options }).replace('-', '−')

const places = (count: number) => ({ minimumFractionDigits: count, maximumFractionDigits: count })
const USD = { style: 'currency', currency: 'USD' } as const

/** From `wholeFrom` up, the fraction is left out. */
function digits(value: number, isShort: boolean, wholeFrom: number): Intl.NumberFormatOptions {
  const size = Math.abs(value)
  if (size >= 1e15) return { notation: 'scientific', maximumSignificantDigits: 4 }
  if (size >= 1e6 && isShort) return { notation: 'compact', ...places(2) }
  if (size >= wholeFrom) return places(0)
  return size > 0 && size < 0.1 ? { maximumSignificantDigits: 3 } : places(2)
}

export function duration(seconds: number): string {
  if (seconds < 120) return `${Math.round(Math.max(seconds, 0))} s`
  if (seconds < 7200) return `${Math.round(seconds / 60)} min`
  if (seconds < 172_800) return `${decimal(seconds / 3600, { maximumFractionDigits: 1 })} h`
  return `${decimal(seconds / 86_400, places(0))} days`
}

/** ClickHouse's day or moment, as Unix milliseconds. */
export const parseTime = (text: string): number =>
  Date.parse(text.length > 10 ? `${text.replace(' ', 'T')}Z` : text)

export const DAY: Intl.DateTimeFormatOptions = { day: 'numeric', month: 'short', year: 'numeric' }
export const calendar = (options: Intl.DateTimeFormatOptions): Intl.DateTimeFormat =>
  new Intl.DateTimeFormat('en-GB', { ...options, timeZone: 'UTC' })

export const describeDays = ({ first, last }: Days): string =>
  calendar(DAY).formatRange(parseTime(first), parseTime(last))

/** `isShort` allows "1.25M". */
export function format(cell: Cell | undefined, as: Format, isShort = false): string {
  if (cell === null || cell === undefined) return UNKNOWN
  const value = Number(cell)
  switch (as) {
    case 'count':
    case 'block':
      return decimal(value, places(0))
    case 'amount':
      return decimal(value, digits(value, isShort, isShort ? 1e4 : Infinity))
    case 'usd':
      return decimal(value, { ...USD, ...digits(value, isShort, 1000) })
    case 'price':
      return decimal(
        value,
        Math.abs(value) >= 1000 ? places(2) : { minimumSignificantDigits: 6, maximumSignificantDigits: 6 },
      )
    case 'share':
      // Cut, not rounded, so that 99.999% never reads as 100%. The nudge undoes a float's error.
      return decimal(value + 1e-12, { style: 'percent', ...places(2), roundingMode: 'trunc' })
    case 'change':
      return decimal(value, { style: 'percent', ...places(2), signDisplay: 'exceptZero' })
    case 'bps':
      return `${decimal(value, places(1))} bps`
    case 'seconds':
    case 'lag':
      return duration(value)
    case 'time':
      return String(cell).slice(0, 16)
    default:
      return String(cell)
  }
}

/** An axis's ticks are round numbers, so each needs only the digits that it has. */
export function formatTick(value: number, as: Format): string {
  const notation = Math.abs(value) >= 1e15 ? 'scientific' : as === 'price' ? 'standard' : 'compact'
  const style = as === 'usd' ? USD : as === 'share' ? ({ style: 'percent' } as const) : {}
  return decimal(value, { ...style, notation, maximumSignificantDigits: 10 })
}
