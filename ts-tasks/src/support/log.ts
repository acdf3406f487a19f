import { redact } from './secrets.js'

/** Text from a node or the chain must not steer the terminal. */
export const printable = (text: string): string => text.replace(/\s*\p{Cc}[\s\p{Cc}]*/gu, ' ').trim()

/** One line on stderr, with secrets hidden. */
export function log(message: string): void {
  const clearProgressBar = process.stderr.isTTY ? '\r\x1b[K' : ''
  console.error('%s', clearProgressBar + printable(redact(message)))
}

/** What a command says last, however it ends, unless it was wrongly called. */
export const closingLines: (() => string)[] = []

export const counted = (amount: number, noun: string): string =>
  `${amount.toLocaleString('en-US')} ${noun}${amount === 1 ? '' : 's'}`
