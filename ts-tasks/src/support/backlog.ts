import { awaitedLater } from './errors.js'

/** Work under way, weighed so that its producer can be held back. */
export class Backlog {
  readonly #items: { work: Promise<unknown>; weight: number }[] = []
  #weight = 0

  constructor(private readonly limit: number) {}

  /** Waits for the oldest work until the rest is within the limit. Throws if that work failed. */
  async add(work: Promise<unknown>, weight = 1): Promise<void> {
    this.#items.push({ work: awaitedLater(work), weight })
    this.#weight += weight
    while (this.#weight > this.limit) {
      const oldest = this.#items.shift()
      this.#weight -= oldest?.weight ?? 0
      await oldest?.work
    }
  }

  /** Waits for all the work, and then throws the first failure. */
  async finish(): Promise<void> {
    const all = this.#items.splice(0).map(({ work }) => work)
    await Promise.allSettled(all)
    await Promise.all(all)
  }
}
