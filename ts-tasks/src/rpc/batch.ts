const [OPEN, CLOSE] = [0x7b, 0x7d]
/** An id stands before the result or after it. */
const EDGE_BYTES = 80
const [FIRST_SIZE, LARGEST_SIZE] = [10, 100]
/** Requests that must go well before a larger batch is tried. */
const [LEAST_PATIENCE, MOST_PATIENCE] = [2, 4096]

function idOf(reply: Buffer): number {
  const edges = reply.toString('latin1', 0, EDGE_BYTES) + reply.subarray(-EDGE_BYTES).toString('latin1')
  return Number(/"id"\s*:\s*"?(\d+)/.exec(edges)?.[1])
}

/**
 * The replies in a batch's answer, by id. They are found by their braces, since parsing is for the workers. A stray
 * brace in an error's text spoils replies, whose calls are then sent alone.
 */
export function splitBatch(body: Buffer): Map<number, Buffer> {
  const replies = new Map<number, Buffer>()
  if (!/^\s*\[/.test(body.toString('latin1', 0, 64))) return replies
  let [depth, start, open] = [0, 0, body.indexOf(OPEN)]
  for (let close = body.indexOf(CLOSE); close >= 0; close = body.indexOf(CLOSE, close + 1)) {
    for (; open >= 0 && open < close; open = body.indexOf(OPEN, open + 1)) if (depth++ === 0) start = open
    if (--depth !== 0) continue
    const reply = body.subarray(start, close + 1)
    // The reply that fills most of the memory keeps it, so that it can be moved to a worker.
    replies.set(idOf(reply), 2 * reply.length > body.length ? reply : Buffer.from(reply))
  }
  return replies
}

/** How many calls an endpoint takes in one request. */
export class BatchSize {
  calls = FIRST_SIZE
  #largestTaken = 0
  #successes = 0
  #patience = LEAST_PATIENCE

  succeeded(calls: number): void {
    this.#largestTaken = Math.max(this.#largestTaken, calls)
    if (calls < this.calls || ++this.#successes < this.#patience) return
    this.calls = Math.min(LARGEST_SIZE, 2 * this.calls)
    this.#successes = 0
  }

  wasThrottled(calls: number): void {
    if (calls > this.#largestTaken) this.failed(calls)
  }

  failed(calls: number, hinted = calls): void {
    // A size that has worked is given one more chance, since the fault may have been a passing one.
    const hasWorked = calls <= this.#largestTaken && hinted >= calls
    this.#largestTaken = Math.min(this.#largestTaken, calls - 1)
    if (calls > this.calls || hasWorked) return
    this.calls = hinted < calls ? hinted : Math.floor(calls / 2)
    this.#successes = 0
    this.#patience = Math.min(MOST_PATIENCE, 8 * this.#patience)
  }
}
