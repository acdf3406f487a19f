/** What a refusal says of the limit behind it. Hints can be wrong, so none is more than a first guess. */
export interface Hints {
  /** Which limit was passed: a range's width, a reply's logs or bytes, or a batch's length. */
  limit?: 'range' | 'results' | 'batch'
  /** That limit, in blocks, logs or calls. */
  most?: number
  /** The width of a range that the node suggests instead. */
  blocks?: number
  waitMs?: number
  perSecond?: number
}

const SUGGESTED_RANGE = /\[(0x[0-9a-f]+), ?(0x[0-9a-f]+)\]|\brange (\d+)-(\d+)/i
const NOT_YET = /beyond current head|invalid block range|not processed|unknown block|not found/i
const LIMITS = [
  ['batch', /batch|request is too big|content length/i],
  ['results', /\b(results|logs)\b|\bresponse\b.*\b(size|big|large)\b/i],
  ['range', /\b(range|blocks)\b/i],
] as const

function numbersIn(words: string): number[] {
  const prose = words.replace(SUGGESTED_RANGE, '').replace(/https?:\S+/g, '')
  return [...prose.matchAll(/\b(\d+(?:,\d{3})*)(k)?\b/gi)].map(
    ([, digits = '', thousands]) => Number(digits.replaceAll(',', '')) * (thousands ? 1000 : 1),
  )
}

export function limitIn(words: string): Pick<Hints, 'limit' | 'most' | 'blocks'> {
  const limit = NOT_YET.test(words) ? undefined : LIMITS.find(([, pattern]) => pattern.test(words))?.[0]
  if (!limit) return {}
  const [from = 0, to = -1] = SUGGESTED_RANGE.exec(words)?.slice(1).filter(Boolean).map(Number) ?? []
  // A batch's limit is named before what was sent, and the others after.
  const most = numbersIn(words).at(limit === 'batch' ? 0 : -1) || undefined
  return { limit, most, blocks: to >= from ? to - from + 1 : undefined }
}

/** `text` is the whole error, since some providers put these in its data. */
export function paceIn(text: string, retryAfter = ''): Pick<Hints, 'waitMs' | 'perSecond'> {
  const [, amount, unit] =
    /(?:retry|try again) in (\d+(?:\.\d+)?) ?(ms|s)/i.exec(text) ??
    /"backoff_seconds": ?(\d+)/.exec(text) ??
    []
  const inHeader = /^[\d.]+$/.test(retryAfter)
    ? 1000 * Number(retryAfter)
    : Date.parse(retryAfter) - Date.now()
  const waitMs = Math.max(Number(amount ?? 0) * (unit === 'ms' ? 1 : 1000), inHeader || 0)
  const [, perSecond] = /(\d+)\/second request/.exec(text) ?? /"allowed_rps": ?(\d+)/.exec(text) ?? []
  return { waitMs: waitMs || undefined, perSecond: Number(perSecond) || undefined }
}
