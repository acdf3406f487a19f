/** SQL for the columns of an export. Integers may have 78 digits, which no reader's numbers hold, so they are text. */
import type { KnownToken } from '../lake/tokens.js'
import { quoted } from '../warehouse/warehouse.js'

export type Format = 'csv' | 'parquet'

/** Where a spreadsheet could start a formula: at the start, or after what it may take for the end of a cell. */
const FORMULA = quoted(String.raw`(^|[;\t\r\n])([ "]*[-+=@＝＋－＠])`)

export const freeText = (sql: string, format: Format): string =>
  format === 'csv'
    ? `replaceRegexpAll(toValidUTF8(${sql}), ${FORMULA}, ${quoted(String.raw`\1'\2`)})`
    : `toValidUTF8(${sql})`

export const time = (sql: string, format: Format): string =>
  format === 'csv' ? `formatDateTime(${sql}, '%FT%TZ', 'UTC')` : `toDateTime64(${sql}, 3, 'UTC')`

/** A value that depends on the row's token. */
export const byToken = (tokens: KnownToken[], sqlOf: (token: KnownToken) => string): string =>
  `multiIf(${tokens.map((token) => `token_address = ${quoted(token.address)}, ${sqlOf(token)}`).join(', ')}, '')`

/** Moves the point in the digits themselves, so that nothing is rounded and nothing overflows. */
export const inWholeTokens = (raw: string, tokens: KnownToken[]): string =>
  byToken(tokens, ({ decimals }) => {
    const digits = `toString(${raw})`
    const padded = `leftPad(${digits}, greatest(length(${digits}), ${decimals + 1}), '0')`
    return decimals === 0
      ? digits
      : `concat(left(${padded}, -${decimals}), '.', right(${padded}, ${decimals}))`
  })
