/** A bad argument or setting. The command exits with 2. */
export class UsageError extends Error {}

/** Something that was asked for is not there. The command exits with 1. */
export class IncompleteError extends Error {}

/** A node's reply is malformed or contradicts itself. Asking again may help. */
export class BadReplyError extends Error {}

/** A block or its receipts differ from what their hashes commit to. */
export class ProofError extends BadReplyError {}

export function messageOf(error: unknown): string {
  // A connection refused on several addresses has no message of its own.
  if (error instanceof AggregateError && !error.message) return messageOf(error.errors[0])
  return error instanceof Error ? error.message : String(error)
}

export const hasCode = (error: unknown, code: string): boolean =>
  (error as NodeJS.ErrnoException | undefined)?.code === code

/** For `.catch`: a missing file gives undefined, and any other failure stays a failure. */
export function ifMissing(error: unknown): undefined {
  if (hasCode(error, 'ENOENT')) return undefined
  throw error
}

/** Marks a promise that is awaited later, so that an early failure is not an unhandled rejection. */
export function awaitedLater<T>(promise: Promise<T>): Promise<T> {
  promise.catch(() => {})
  return promise
}
