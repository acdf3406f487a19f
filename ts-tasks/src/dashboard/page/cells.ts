import type { Column, Format } from '../definitions/card.js'
import type { Row, Snapshot } from '../snapshot.js'
import { element, ticking } from './dom.js'
import { duration, format, UNKNOWN } from './format.js'
import { linkTo } from './links.js'

const HASHES: Format[] = ['address', 'transaction', 'bitcoinTxid']
const TONES = new Map(
  Object.entries({
    good: ['buy', 'mint', 'confirmed', 'active', 'covered', 'passed'],
    bad: ['sell', 'burn', 'rejected', 'missing'],
    wary: ['pending', 'not checked', 'not reconciled'],
    plain: ['cancelled', 'removed'],
  }).flatMap(([tone, words]) => words.map((word) => [word, tone])),
)

export const isNumeric = ({ format }: Column): boolean =>
  ![...HASHES, 'text', 'state', 'time'].includes(format)

const shortened = (hash: string) => (hash.length > 16 ? `${hash.slice(0, 6)}…${hash.slice(-4)}` : hash)

/** One value, with its name and link if it has them. Hovering shows it exactly. */
export function cell(row: Row, column: Column, snapshot: Snapshot, isShort = false): HTMLElement {
  const value = row[column.name] ?? ''
  if (value === '') return element('span', { class: 'faint' }, UNKNOWN)
  const exact = String(value)
  if (column.format === 'lag')
    return ticking(() => duration(Number(value) + (Date.now() - snapshot.takenAt) / 1000))
  if (column.format === 'state')
    return element('span', { class: `pill ${TONES.get(exact) ?? 'plain'}` }, exact)
  if (column.format === 'text') return element('bdi', { class: 'text', title: exact }, exact)

  const isHash = HASHES.includes(column.format)
  const href = linkTo(exact, column.format, snapshot)
  const tone = column.format === 'change' && (Number(value) < 0 ? 'bad' : 'good')
  const shown = element(
    href ? 'a' : 'span',
    {
      class: isHash ? 'hash' : tone || undefined,
      title: exact,
      ...(href && { href, target: '_blank', rel: 'noreferrer' }),
    },
    isHash ? shortened(exact) : format(value, column.format, isShort),
  )
  const name = String((column.namedBy && row[column.namedBy]) || '')
  return name
    ? element('span', { class: 'named' }, element('bdi', { class: 'text', title: name }, name), shown)
    : shown
}
