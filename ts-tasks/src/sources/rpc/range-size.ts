import type { Hints } from '../../rpc/hints.js'

/** Large enough that a request's overhead does not count, and small enough to parse within the CPU's caches. */
const QUICKEST_REPLY_BYTES = 3 << 20
/** About the 10,000 logs that most providers allow. */
const USUAL_CAP_BYTES = 6_350_000
/** The share of a cap that is aimed for, since the next blocks may be busier than the last. */
const FILL = 0.8
/** A leftover this much wider than wanted is taken whole, which saves a call for its last few blocks. */
const STRETCH = 1.2
/** How much the earlier replies count beside a new one, so that one busy hour does not shrink the ranges after it. */
const MEMORY = 0.6
/** A reply this many times denser than the recent ones is believed at once. */
const LEAP = 3
/** Successes before the next try at a larger size. */
const [LEAST_PATIENCE, MOST_PATIENCE] = [4, 256]
const LARGEST_STEP = 1

export interface Trial {
  blocks: number
  /** Larger than the node is known to take. */
  isProbe: boolean
}

interface Limits {
  first: number
  most: number
  /** Only a refusal makes a request smaller than `most`. */
  isFixed?: boolean
  areCallsScarce?(): boolean
}

/** How many blocks to ask for at once, learnt from the replies' sizes and from refusals. */
export class RangeSize {
  /** Ranges grow step by step, even where the logs are few. */
  #reach: number
  /** The widest range that the endpoint takes. */
  #ceiling: number
  /** The largest reply that it gives. */
  #capBytes = Number.POSITIVE_INFINITY
  #largestReply = { bytes: 0, perLog: USUAL_CAP_BYTES / 10_000 }
  #recent = { bytes: 0, blocks: 0 }
  #bytesPerBlock = 0
  #successes = 0
  #patience = LEAST_PATIENCE
  #step = LARGEST_STEP
  #isProbing = false

  constructor(private readonly limits: Limits) {
    this.#reach = limits.first
    this.#ceiling = limits.most
  }

  expectedBytes(blocks: number): number {
    return blocks * this.#bytesPerBlock
  }

  /** The size of the next request. Only one at a time goes past the ceiling, so a real cap wastes few calls. */
  take(available: number): Trial {
    const isLeftover = available <= Math.min(STRETCH * this.#wanted, this.limits.most)
    const wanted = isLeftover ? available : this.#wanted
    const isProbe = wanted > this.#ceiling && !this.#isProbing && this.#successes >= this.#patience
    this.#isProbing ||= isProbe
    return { blocks: Math.min(wanted, Math.ceil(this.#ceiling * (isProbe ? 1 + this.#step : 1))), isProbe }
  }

  succeeded({ blocks, isProbe }: Trial, bytes: number, logs?: number): void {
    this.#successes++
    if (isProbe) this.#startWaiting(LEAST_PATIENCE, Math.min(LARGEST_STEP, 2 * this.#step))
    // Where a passing fault lowered a limit, the requests that were already under way restore it.
    this.#ceiling = Math.max(this.#ceiling, blocks)
    this.#capBytes = Math.max(1.002 * this.#capBytes, bytes)
    if (logs && bytes > this.#largestReply.bytes) this.#largestReply = { bytes, perLog: bytes / logs }
    this.#observe(bytes, blocks)
    this.#reach = Math.min(Math.max(this.#reach, 4 * blocks), this.limits.most)
  }

  /** Gives the most blocks that the retry may ask for, which is always fewer. */
  failed(trial: Trial, hints: Hints = {}): number {
    const { blocks, isProbe } = trial
    if (hints.limit === 'results') return this.#hadTooMuch(trial, hints)
    const stated = hints.limit === 'range' && (hints.blocks ?? hints.most)
    if (stated && stated < blocks) {
      this.#ceiling = stated
      this.#startWaiting(MOST_PATIENCE, LARGEST_STEP)
      return stated
    }
    const half = Math.floor(blocks / 2)
    if (isProbe) {
      this.#startWaiting(
        Math.min(MOST_PATIENCE, 2 * this.#patience),
        Math.max(1 / this.#ceiling, this.#step / 2),
      )
      return Math.min(this.#ceiling, blocks - 1)
    }
    if (blocks <= this.#ceiling) {
      // A short leftover range that fails says little about the usual size.
      this.#ceiling = Math.max(half, Math.floor(Math.min(this.#ceiling, this.#wanted) / 4))
      this.#startWaiting(LEAST_PATIENCE, LARGEST_STEP / 2)
    }
    return half
  }

  get #targetBytes(): number {
    const best = this.limits.areCallsScarce?.() ? FILL * USUAL_CAP_BYTES : QUICKEST_REPLY_BYTES
    return Math.min(best, FILL * this.#capBytes)
  }

  get #wanted(): number {
    if (this.limits.isFixed) return this.limits.most
    return Math.max(1, Math.min(Math.floor(this.#targetBytes / this.#bytesPerBlock), this.#reach))
  }

  #hadTooMuch({ blocks, isProbe }: Trial, { most, blocks: suggested = blocks }: Hints): number {
    if (isProbe) this.#isProbing = false
    const { bytes, perLog } = this.#largestReply
    const guessed = Math.min(this.#targetBytes, this.expectedBytes(blocks) || Number.POSITIVE_INFINITY) / 2
    // A stated cap may be in bytes or plain wrong, so it counts only within reason.
    this.#capBytes = Math.max(bytes, most && most * perLog < 8 * USUAL_CAP_BYTES ? most * perLog : guessed)
    this.#observe(this.#capBytes, suggested < blocks ? suggested : FILL * blocks)
    return suggested < blocks ? suggested : Math.ceil(blocks / 2)
  }

  #observe(bytes: number, blocks: number): void {
    this.#recent = {
      bytes: MEMORY * this.#recent.bytes + bytes,
      blocks: MEMORY * this.#recent.blocks + blocks,
    }
    this.#bytesPerBlock = Math.max(this.#recent.bytes / this.#recent.blocks, bytes / blocks / LEAP)
  }

  #startWaiting(patience: number, step: number): void {
    this.#successes = 0
    this.#patience = patience
    this.#step = step
    this.#isProbing = false
  }
}
