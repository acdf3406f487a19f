import type { Plan } from './plans.js'

/** Refills evenly, and holds one second's worth. A cost above that needs it full, and leaves it in debt. */
class Allowance {
  #spent = 0
  #at = performance.now()

  constructor(private readonly perSecond: number) {}

  covers(cost: number): boolean {
    const now = performance.now()
    if (now > this.#at) this.#spent = Math.max(0, this.#spent - (this.perSecond * (now - this.#at)) / 1000)
    this.#at = now
    return this.#spent === 0 || this.#spent + cost <= this.perSecond
  }

  spend(cost: number): void {
    this.#spent += cost
  }
}

/** A plan's rate limits, and the bill. Calls that are throttled cost nothing. */
export class Meter {
  credits = 0
  throttled = 0
  readonly taken = new Map<string, { calls: number; lastAt: number }>()
  readonly #creditRate: Allowance
  readonly #callRate: Allowance

  constructor(private readonly plan: Plan) {
    this.#creditRate = new Allowance(plan.creditsPerSecond)
    this.#callRate = new Allowance(plan.callsPerSecond)
  }

  admits(method: string): boolean {
    const price = this.plan.prices[method] ?? this.plan.usualPrice
    const weight = this.plan.weights[method] ?? price
    if (!this.#creditRate.covers(weight) || !this.#callRate.covers(1)) {
      this.throttled++
      return false
    }
    this.#creditRate.spend(weight)
    this.#callRate.spend(1)
    this.credits += price
    this.taken.set(method, { calls: 1 + (this.taken.get(method)?.calls ?? 0), lastAt: performance.now() })
    return true
  }

  chargeBatch(): void {
    this.#creditRate.spend(this.plan.batchPrice)
    this.credits += this.plan.batchPrice
  }
}
