import { BadReplyError, IncompleteError } from '../support/errors.js'
import { type Hints, limitIn, paceIn } from './hints.js'

/**
 * - `throttled`: too many requests for now.
 * - `denied`: a bad key, a spent quota, or nothing but throttling for too long. Nothing will work.
 * - `unreachable`: no connection, or nothing but failures for too long.
 * - `failing`: the server or a gateway broke or timed out.
 * - `pruned`: the node does not keep history this old, or the plan does not include it.
 * - `unsupported`: the node says that it lacks the method.
 * - `refused`: the node will not answer this request, though it may answer another or a smaller one.
 */
export type FailureKind =
  'throttled' | 'denied' | 'unreachable' | 'failing' | 'pruned' | 'unsupported' | 'refused'

export class RpcError extends IncompleteError {
  constructor(
    readonly kind: FailureKind,
    message: string,
    readonly hints: Hints = {},
  ) {
    super(message)
  }
}

export const isKind = (error: unknown, ...kinds: FailureKind[]): error is RpcError =>
  error instanceof RpcError && kinds.includes(error.kind)

/** The node works, and its answer is no. */
export const isRefusal = (error: unknown): error is RpcError =>
  isKind(error, 'refused', 'unsupported', 'pruned')

/** Whether asking for less, or by another method, might work. */
export const mayGoAnotherWay = (error: unknown): error is Error =>
  error instanceof BadReplyError || isKind(error, 'refused', 'unsupported', 'failing', 'throttled')

/** For `.catch`, on a question that a node may decline. */
export function ifRefused(error: unknown): undefined {
  if (isRefusal(error)) return undefined
  throw error
}

const REMEDIES: Record<FailureKind, string> = {
  throttled: 'Run again later, or lower --requests-per-second',
  denied: "Check the key in RPC_URL and the plan's quota",
  unreachable: 'Check that the node is up, and run again',
  failing: 'Run again, or use another node',
  pruned: 'The node has pruned this history or does not serve it: use an archive node, or a later range',
  unsupported: 'Use a node that has this method',
  refused: 'Use a node that has these blocks and methods',
}

/** Puts a node's fault into words for the user, after what it `prevented`. Any other error stays as it is. */
export function explained(error: unknown, prevented: string): unknown {
  if (!(error instanceof RpcError || error instanceof BadReplyError)) return error
  const remedy = REMEDIES[error instanceof RpcError ? error.kind : 'failing']
  return new IncompleteError(`${prevented}: ${error.message}. ${remedy}. Finished work is kept.`, {
    cause: error,
  })
}

/** The first that matches decides. */
const WORDINGS: [FailureKind, RegExp][] = [
  [
    'unsupported',
    /\bmethod\b.*(not (allowed|available|found|enabled|supported|whitelisted|exist)|disabled)|unsupported method|\b\w+_\w+ is not available|tracers are disabled/i,
  ],
  ['denied', /daily|monthly|usage limit|quota|payment required/i],
  [
    'throttled',
    /rate.?limit|request rate|too many (requests|connections)|per second|\/sec|throughput|error code: 1015/i,
  ],
  ['pruned', /prun(ed|ing)|\barchive\b|missing trie node|(historical|unknown) state/i],
  // Last, since a rate limit or a lack of history may be put down to the key too.
  ['denied', /authenticat|unauthori[sz]ed|api key|invalid project|chain is not available|error code: 1010/i],
]
const FAULT =
  /internal (\w+ )?error|timed? ?out|try again|retry later|fulfil|temporar|overload|\bbusy\b|at this time|in progress|healthy/i
/** A provider that asks for a longer wait has in effect cut the client off. */
const LONGEST_WAIT_MS = 120_000

/** Neither the status nor the error code tells these apart across providers, so the words come first. */
function classify(status: number, words: string, isJsonRpcError: boolean, hints: Hints): FailureKind {
  if ((hints.waitMs ?? 0) > LONGEST_WAIT_MS) return 'denied'
  const [worded] = WORDINGS.find(([, pattern]) => pattern.test(words)) ?? []
  if (worded) return worded
  if (hints.limit && isJsonRpcError) return 'refused'
  if (status === 401 || status === 402) return 'denied'
  if (status === 429) return 'throttled'
  if (status >= 500 || status === 408 || FAULT.test(words)) return 'failing'
  return isJsonRpcError || status !== 200 ? 'refused' : 'failing'
}

const SMALL_REPLY = 1 << 16

function errorIn(body: Buffer): { message?: unknown; data?: unknown } | undefined {
  if (body.length > SMALL_REPLY || !body.includes('"error"')) return undefined
  try {
    const { error } = [JSON.parse(body.toString())].flat().at(-1)
    return typeof error === 'string' ? { message: error } : (error ?? undefined)
  } catch {
    return undefined
  }
}

export interface Failure {
  kind: FailureKind
  words: string
  hints: Hints
}

/** What is wrong with the reply to one call, as far as shows without parsing a large one. */
export function failureIn(status: number, body: Buffer, retryAfter?: string): Failure | undefined {
  const error = errorIn(body)
  if (status === 200 && !error && /^\s*\{/.test(body.toString('latin1', 0, 64))) return undefined
  const detail = typeof error?.data === 'string' ? ` (${error.data})` : ''
  const text = error ? `${error.message}${detail}` : body.toString('utf8', 0, 2000).replace(/<[^>]*>/g, ' ')
  const words = text.slice(0, 2000)
  const hints = { ...limitIn(words), ...paceIn(error ? JSON.stringify(error) : words, retryAfter) }
  return { kind: classify(status, words, Boolean(error), hints), words, hints }
}
