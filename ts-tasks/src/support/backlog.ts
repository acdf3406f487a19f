/** Work under way, weighed so that its producer can be held back. */
export class Backlog {
  readonly #running = new Set<Promise<void>>()
  readonly #failures: unknown[] = []
  #weight = 0

  constructor(private readonly limit: number) {}

  /** Waits until the backlog is within its limit. Throws once any of the work has failed. */
  async add(work: Promise<unknown>, weight = 1): Promise<void> {
    const ended = work
      .catch((error) => this.#failures.push(error))
      .then(() => {
        this.#weight -= weight
        this.#running.delete(ended)
      })
    this.#running.add(ended)
    this.#weight += weight
    while (this.#weight > this.limit) await this.#running.values().next().value
    this.#throwFailure()
  }

  async finish(): Promise<void> {
    await Promise.all(this.#running)
    this.#throwFailure()
  }

  #throwFailure(): void {
    if (this.#failures.length > 0) throw this.#failures[0]
  }
}
