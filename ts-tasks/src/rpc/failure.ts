import { BadReplyError, IncompleteError } from '../support/errors.js'

/**
 * - `throttled`: too many requests for now.
 * - `denied`: a bad key or a spent quota. Nothing will work.
 * - `unreachable`: no answer came.
 * - `failing`: the server or a gateway broke or timed out.
 * - `refused`: the node will not answer this request, though it may answer another or a smaller one.
 */
export type FailureKind = 'throttled' | 'denied' | 'unreachable' | 'failing' | 'refused'

export class RpcError extends IncompleteError {
  constructor(
    readonly kind: FailureKind,
    message: string,
    readonly retryAfterMs = 0,
  ) {
    super(message)
  }
}

export const isRefusal = (error: unknown): error is RpcError =>
  error instanceof RpcError && error.kind === 'refused'

/** Whether asking for less, or by another method, might work. */
export const mayGoAnotherWay = (error: unknown): error is Error =>
  error instanceof BadReplyError ||
  (error instanceof RpcError && (error.kind === 'refused' || error.kind === 'failing'))

/** For `.catch`, on a question that a node may decline. */
export function ifRefused(error: unknown): undefined {
  if (isRefusal(error)) return undefined
  throw error
}

const QUOTA = /daily|monthly|usage limit|quota|payment required/i
const BAD_KEY = /authenticat|unauthori[sz]ed|api key|invalid project/i
const RATE = /rate.?limit|request rate|too many (requests|connections)|per second|\/sec|throughput/i
const NO_METHOD =
  /\bmethod\b.*(not (allowed|available|found|enabled|supported|whitelisted|exist)|disabled)|unsupported method/i
const FAULT =
  /internal (\w+ )?error|timed? ?out|try again|retry later|fulfil|temporar|overload|\bbusy\b|at this time/i

/** Neither the status nor the error code tells these apart across providers, so the words count too. */
export function classify(status: number, words: string, isJsonRpcError: boolean): FailureKind {
  if (NO_METHOD.test(words) && isJsonRpcError) return 'refused'
  if (status === 401 || status === 402 || QUOTA.test(words) || BAD_KEY.test(words)) return 'denied'
  if (status === 429 || RATE.test(words)) return 'throttled'
  if (status >= 500 || status === 408 || FAULT.test(words)) return 'failing'
  if (isJsonRpcError || status === 400 || status === 413) return 'refused'
  return status === 200 ? 'failing' : 'denied'
}

const SMALL_REPLY = 1 << 16

function errorIn(body: Buffer): { message?: unknown; data?: unknown } | undefined {
  if (body.length > SMALL_REPLY || !body.includes('"error"')) return undefined
  try {
    const { error } = JSON.parse(body.toString())
    return typeof error === 'string' ? { message: error } : (error ?? undefined)
  } catch {
    return undefined
  }
}

/** What is wrong with a reply, as far as shows without parsing a large one. */
export function failureIn(status: number, body: Buffer): { kind: FailureKind; words: string } | undefined {
  const error = errorIn(body)
  if (status === 200 && !error && /^\s*\{/.test(body.toString('latin1', 0, 64))) return undefined
  const detail = typeof error?.data === 'string' ? ` (${error.data})` : ''
  const words = error ? `${error.message}${detail}` : body.toString('utf8', 0, 2000).replace(/<[^>]*>/g, ' ')
  return { kind: classify(status, words, Boolean(error)), words }
}
