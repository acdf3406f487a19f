/** cryo's syntax for `--blocks` and `--timestamps`. */
import { UsageError } from '../../support/errors.js'
import { type Blocks, count, type Interval, union } from '../../support/intervals.js'

export type Unit = 'blocks' | 'timestamps'

export interface RangeSpec {
  text: string
  unit: Unit
  start: number | 'latest' | { beforeEnd: number }
  /** Exclusive, except after a start that counts back. Absent for a single value. */
  end?: number | 'latest' | { afterStart: number }
  every?: number
  samples?: number
}

const SUFFIXES: Record<Unit, Record<string, number>> = {
  blocks: { '': 1, k: 1e3, K: 1e3, m: 1e6, M: 1e6, b: 1e9, B: 1e9 },
  timestamps: { '': 1, m: 60, h: 3600, d: 86400, w: 7 * 86400, M: 30 * 86400, y: 365 * 86400 },
}
const EXAMPLES: Record<Unit, string> = {
  blocks: 'Write a range such as 18M:18.1M, 18000000:+1000 or -1000:latest',
  timestamps: 'Write Unix seconds, such as 1700000000:+1d or -12h:latest',
}
/** The lake keeps block numbers and times in 32 bits. */
const LARGEST = 2 ** 32
export const MOST_SAMPLED_BLOCKS = 1_000_000

export function parseRange(text: string, unit: Unit): RangeSpec {
  const refuse = (problem: string): never => {
    throw new UsageError(`--${unit} "${text}" ${problem}. ${EXAMPLES[unit]}.`)
  }
  const number = (word: string): number => {
    const [, digits, suffix = ''] = /^(\d+\.?\d*|\.\d+)([a-z]?)$/i.exec(word) ?? []
    const value = Number(digits) * (SUFFIXES[unit][suffix] ?? Number.NaN)
    if (Number.isNaN(value)) refuse('is not a number or a range')
    if (value > LARGEST) refuse('is too large')
    if (unit === 'blocks' && Math.abs(value - Math.round(value)) > 1e-5)
      refuse('is not a whole number of blocks')
    return Math.round(value)
  }
  const positive = (word: string | undefined) =>
    word === undefined ? undefined : number(word) || refuse('selects nothing')

  const match =
    /^([^:/]*)(?::([^:/]*)(?::([^:/]+)|\/([^:/]+))?)?$/.exec(text.replaceAll('_', '')) ??
    refuse('has too many parts')
  const [, first = '', second, every, samples] = match
  if (second === undefined) return { text, unit, start: first === 'latest' ? first : number(first) }
  if (every && unit === 'timestamps') refuse('has a step, which only --blocks takes')
  if (first.startsWith('-') && second.startsWith('+')) refuse('counts from both ends')

  const start =
    first === 'latest'
      ? first
      : first.startsWith('-')
        ? { beforeEnd: positive(first.slice(1)) as number }
        : number(first || '0')
  const end =
    second === '' || second === 'latest'
      ? 'latest'
      : second.startsWith('+')
        ? { afterStart: positive(second.slice(1)) as number }
        : number(second)
  if (typeof start === 'number' && typeof end === 'number' && end <= start)
    refuse('is empty, because its end is exclusive')
  return { text, unit, start, end, every: positive(every), samples: positive(samples) }
}

/** The first and last value of a range, in its own unit. */
export function boundsOf({ start, end, unit }: RangeSpec, latest: number): Interval {
  if (typeof start === 'object') {
    const last = typeof end === 'number' ? end : latest
    return [Math.max(0, last - start.beforeEnd + (unit === 'blocks' ? 1 : 0)), last]
  }
  const first = start === 'latest' ? latest : start
  if (end === undefined) return [first, first]
  if (end === 'latest') return [first, Math.max(first, latest)]
  return [first, (typeof end === 'object' ? first + end.afterStart : end) - 1]
}

/** Applies the range's step or sample count. */
export function thinOut({ text, every = 1, samples }: RangeSpec, range: Interval): Blocks {
  const total = count([range])
  const kept = samples ? Math.min(samples, total) : Math.ceil(total / every)
  if (kept >= total) return [range]
  if (kept > MOST_SAMPLED_BLOCKS) {
    throw new UsageError(
      `"${text}" picks ${kept} separate blocks, and the limit is ${MOST_SAMPLED_BLOCKS}. Use a larger step or a plain range.`,
    )
  }
  return Array.from({ length: kept }, (_, i) => {
    const block = range[0] + (samples ? Math.floor((i * (total - 1)) / Math.max(1, kept - 1)) : i * every)
    return [block, block]
  })
}

/** With no node: `latest` is the newest of the `known` blocks. */
export function blocksNamed(ranges: string[], known: Blocks): Blocks {
  const specs = ranges.flatMap((text) => text.trim().split(/\s+/)).map((word) => parseRange(word, 'blocks'))
  const latest = known.at(-1)?.[1] ?? 0
  return union(specs.flatMap((spec) => thinOut(spec, boundsOf(spec, latest))))
}
