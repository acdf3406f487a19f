import { isAscii } from 'node:buffer'
import pRetry from 'p-retry'
import { BadReplyError } from '../support/errors.js'
import { isRefusal } from './failure.js'
import type { Purpose } from './tally.js'

export interface Request {
  /** The endpoint's other calls are to pause before it. */
  needsRoom?: boolean
  method: string
  params: unknown[]
  /** The caller can ask for less or in another way, so a failure is retried less. */
  hasAlternative?: boolean
  /** Where the caller can ask for less, a longer reply is cut off. */
  softLimitBytes?: number
  /** The reply is small, so the call may share a batch. */
  isSmall?: boolean
  purpose?: Purpose
}

/** Replies come as bytes, so that a worker can parse them. */
export interface Sender {
  send(request: Request): Promise<Buffer>
}

/** Counts the sender's calls apart. */
export const sendingFor = (purpose: Purpose | undefined, sender: Sender): Sender => ({
  send: (request) => sender.send({ purpose, ...request }),
})

/** The `result` of a JSON-RPC reply. */
export function resultOf<T>(body: Uint8Array): T | null {
  let reply: { result?: T | null } | null
  try {
    // Latin-1 is a plain copy, and several times quicker than UTF-8.
    const encoding = isAscii(body) ? 'latin1' : 'utf8'
    reply = JSON.parse(Buffer.from(body.buffer, body.byteOffset, body.byteLength).toString(encoding))
  } catch (cause) {
    throw new BadReplyError('the reply is not complete JSON', { cause })
  }
  if (reply?.result === undefined) throw new BadReplyError('the reply has no result')
  return reply.result
}

/** Tries a refused or badly answered request again for a moment, since some of those pass. */
export const briefly = <T>(attempt: () => Promise<T>): Promise<T> =>
  pRetry(attempt, {
    retries: 2,
    minTimeout: 50,
    shouldRetry: ({ error }) => error instanceof BadReplyError || isRefusal(error),
  })

/** For small replies, which are parsed on this thread. */
export const call = <T>(sender: Sender, method: string, params: unknown[] = []): Promise<T | null> =>
  briefly(async () => resultOf<T>(await sender.send({ method, params })))
