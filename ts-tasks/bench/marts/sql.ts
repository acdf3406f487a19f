/** Pieces of the SQL with which ClickHouse makes up a history. The same arguments always give the same values. */
import { toEventSelector } from 'viem'

/** From 0 to 1. */
export const chance = (of: string, seed: string): string => `(cityHash64(${of}, '${seed}') / exp2(64))`

/** One of `count`, from 0. The higher the `skew`, the more often it is among the first. */
export const pick = (count: number, skew: number, of: string, seed: string): string =>
  `toUInt32(${count} * pow(${chance(of, seed)}, ${skew}))`

/** Between -1 and 1, and changing course every `period`. */
export function wave(at: string, period: number, seed: string): string {
  const point = (offset: number) => chance(`intDiv(${at}, ${period}) + ${offset}`, seed + period)
  return `(2 * (${point(0)} + (${point(1)} - ${point(0)}) * (${at} % ${period}) / ${period}) - 1)`
}

/** A price that wanders over hours, days, weeks and months. */
export function wandering(around: number, block: string, seed: string): string {
  const octaves = Object.entries({ 300: 0.003, 5000: 0.02, 70000: 0.08, 1000000: 0.5 })
  return `(${around} * exp(${octaves.map(([period, size]) => `${size} * ${wave(block, Number(period), seed)}`).join(' + ')}))`
}

export const bytes = (hex: string): string => `unhex('${hex.slice(2)}')`
export const topicOf = (event: string): string => bytes(toEventSelector(event))
export const padded = (address: string): string => `concat(unhex(repeat('00', 12)), ${address})`

/** ABI-encoded integers. */
export const words = (...values: (string | number)[]): string =>
  `concat(${values.map((value) => `reverse(reinterpretAsFixedString(toInt256(${value})))`).join(', ')}, '')`

/** The item of a list of constants, counted from 1. */
export const itemOf = (items: (string | number)[], place: string): string => `[${items.join(', ')}][${place}]`
