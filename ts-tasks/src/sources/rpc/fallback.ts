import { mayGoAnotherWay, RpcError } from '../../rpc/failure.js'

type Way<T> = () => Promise<T>

/** After this many failures in a row, the usual way is tried first only now and then. */
const [MOST_FAILURES, RETRY_EVERY] = [4, 64]

function bothFailed(first: Error, second: unknown): unknown {
  if (!mayGoAnotherWay(second)) return second
  const message = `${first.message}, and ${second.message}`
  // A missing method says least about what is wrong.
  const [kind] = [first, second]
    .flatMap((error) => (error instanceof RpcError ? error.kind : 'failing'))
    .sort((a, b) => Number(a === 'unsupported') - Number(b === 'unsupported'))
  return new RpcError(kind ?? 'failing', message)
}

/** Gets a result the usual way or else another, and learns when an endpoint never takes the usual one. */
export function fallback(
  mayFallBack: (error: unknown) => error is Error = mayGoAnotherWay,
): <T>(usual: Way<T>, other: Way<T>) => Promise<T> {
  let failures = 0
  async function inTurn<T>(first: Way<T>, second: Way<T>): Promise<T> {
    try {
      return await first()
    } catch (error) {
      if (!mayFallBack(error)) throw error
      return second().catch((later) => Promise.reject(bothFailed(error, later)))
    }
  }
  return (usual, other) => {
    const tracked = async () => {
      const result = await usual()
      failures = 0
      return result
    }
    const standIn = async () => {
      const result = await other()
      failures++
      return result
    }
    const isGivenUp = failures >= MOST_FAILURES && failures % RETRY_EVERY !== 0
    return isGivenUp ? inTurn(standIn, tracked) : inTurn(tracked, standIn)
  }
}
