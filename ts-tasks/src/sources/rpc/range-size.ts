/** Large enough that a request's overhead does not count, and small enough to parse within the CPU's caches. */
const TARGET_REPLY_BYTES = 3 << 20
const MOST_PATIENCE = 256

/** How many blocks to ask for at once, learnt from the replies' sizes and from refusals. */
export class RangeSize {
  #size: number
  #ceiling: number
  #lastGood = 0
  #bytesPerBlock = 0
  #successes = 0
  #patience = 4

  /** With `isFixed`, only a refusal makes a request smaller than `most`. */
  constructor(private readonly limits: { first: number; most: number; isFixed?: boolean }) {
    this.#size = limits.first
    this.#ceiling = limits.most
  }

  get blocks(): number {
    return Math.min(this.#size, this.#ceiling)
  }

  expectedBytes(blocks: number): number {
    return blocks * this.#bytesPerBlock
  }

  succeeded(blocks: number, bytes: number): void {
    // Density is believed at once when it rises, and by halves when it falls.
    this.#bytesPerBlock = Math.max(bytes / blocks, (bytes / blocks + this.#bytesPerBlock) / 2)
    if (blocks >= this.blocks) this.#lastGood = blocks
    if (blocks >= this.#ceiling && ++this.#successes >= this.#patience) {
      this.#ceiling = Math.min(this.limits.most, Math.ceil(this.#ceiling * 1.5))
      this.#successes = 0
    }
    if (this.limits.isFixed) return
    const fitting = Math.floor(TARGET_REPLY_BYTES / this.#bytesPerBlock)
    this.#size = Math.max(1, Math.min(fitting, Math.max(this.#size, 4 * blocks), this.limits.most))
  }

  /** The next request is strictly smaller than the one that failed. */
  failed(blocks: number): void {
    if (blocks > this.#ceiling) return
    const wasProbe = this.#lastGood < blocks && this.#lastGood >= blocks / 2
    if (wasProbe) this.#patience = Math.min(MOST_PATIENCE, 2 * this.#patience)
    this.#ceiling = wasProbe ? this.#lastGood : Math.max(1, Math.floor(blocks / 2))
    this.#successes = 0
  }
}
