/** Large enough that a request's overhead does not count, and small enough to parse within the CPU's caches. */
const TARGET_REPLY_BYTES = 3 << 20
/** Successes before the next try at a larger size. */
const [LEAST_PATIENCE, MOST_PATIENCE] = [4, 256]
const LARGEST_STEP = 1

export interface Trial {
  blocks: number
  /** Larger than the node is known to take. */
  isProbe: boolean
}

/** How many blocks to ask for at once, learnt from the replies' sizes and from refusals. */
export class RangeSize {
  #wanted: number
  #ceiling: number
  #bytesPerBlock = 0
  #successes = 0
  #patience = LEAST_PATIENCE
  #step = LARGEST_STEP
  #isProbing = false

  /** With `isFixed`, only a refusal makes a request smaller than `most`. */
  constructor(private readonly limits: { first: number; most: number; isFixed?: boolean }) {
    this.#wanted = limits.first
    this.#ceiling = limits.most
  }

  expectedBytes(blocks: number): number {
    return blocks * this.#bytesPerBlock
  }

  /** The size of the next request. Only one at a time goes past the ceiling, so a real cap wastes few calls. */
  take(available: number): Trial {
    const wanted = Math.min(available, this.#wanted)
    const isProbe = wanted > this.#ceiling && !this.#isProbing && this.#successes >= this.#patience
    this.#isProbing ||= isProbe
    return { blocks: Math.min(wanted, Math.ceil(this.#ceiling * (isProbe ? 1 + this.#step : 1))), isProbe }
  }

  succeeded({ blocks, isProbe }: Trial, bytes: number): void {
    this.#successes++
    if (isProbe) this.#startWaiting(LEAST_PATIENCE, Math.min(LARGEST_STEP, 2 * this.#step))
    // Where a passing fault lowered the ceiling, the requests that were already under way restore it.
    this.#ceiling = Math.max(this.#ceiling, blocks)
    // Density is believed at once when it rises, and by halves when it falls.
    this.#bytesPerBlock = Math.max(bytes / blocks, (bytes / blocks + this.#bytesPerBlock) / 2)
    if (this.limits.isFixed) return
    const fitting = Math.floor(TARGET_REPLY_BYTES / this.#bytesPerBlock)
    this.#wanted = Math.max(1, Math.min(fitting, Math.max(this.#wanted, 4 * blocks), this.limits.most))
  }

  /** Gives the most blocks that the retry may ask for, which is always fewer. */
  failed({ blocks, isProbe }: Trial): number {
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

  #startWaiting(patience: number, step: number): void {
    this.#successes = 0
    this.#patience = patience
    this.#step = step
    this.#isProbing = false
  }
}
