import { setTimeout as sleep } from 'node:timers/promises'
import type { Hints } from './hints.js'

/** `doubtful` is a failure in unknown words, which only many of its kind make a sign of too high a rate. */
export type Outcome = 'accepted' | 'throttled' | 'doubtful'

const SECOND = 1000
/** Outcomes are judged over the last second, or over this many if that is longer. */
const LEAST_OUTCOMES = 20
const LEAST_DOUBTFUL = 10
/** Some providers throttle a few calls at any rate, and going slower would not help. */
const TOLERATED_LOSS = 0.2
const MARGIN = 0.98
/** Seconds in which the rate doubles after a cut. They grow when the same limit is met again. */
const [LEAST_PATIENCE, MOST_PATIENCE] = [6, 100]
const PATIENCE_GROWTH = 4
/** How much of a timer's lateness is made up for. */
const SLACK_MS = 10

/** Spaces an endpoint's calls evenly, at a rate that it learns from being throttled. */
export class Pace {
  #outcomes: { at: number; outcome: Outcome }[] = []
  #limit = Number.POSITIVE_INFINITY
  #cutAt = Number.NEGATIVE_INFINITY
  #patience = LEAST_PATIENCE
  #nextAt = 0
  #isPaused = false
  #pauses = 0
  #line: Promise<unknown> = Promise.resolve()

  constructor(
    private readonly signal: AbortSignal,
    private readonly mostPerSecond = Number.POSITIVE_INFINITY,
  ) {}

  /** Stays near the last limit for a while, and then rises ever faster. */
  get perSecond(): number {
    const calm = Math.max(0, performance.now() - this.#cutAt) / (SECOND * this.#patience)
    return Math.min(this.mostPerSecond, this.#limit * (MARGIN + calm ** 3))
  }

  /** `needsRoom` holds all calls back for a second first, which refills an allowance. */
  turn(calls: number, needsRoom = false): Promise<unknown> {
    this.#line = this.#line.then(async () => {
      if (needsRoom) this.#nextAt = Math.max(this.#nextAt, performance.now() + SECOND)
      const gapMs = SECOND / this.perSecond
      const waitMs = () => this.#nextAt + (calls - 1) * gapMs - performance.now()
      for (let ms = waitMs(); ms > 0; ms = waitMs()) await sleep(ms, undefined, { signal: this.signal })
      if (this.#isPaused) this.#resume()
      this.#nextAt =
        Math.max(this.#nextAt, performance.now() - SLACK_MS - (calls - 1) * gapMs) + calls * gapMs
    })
    return this.#line
  }

  record(outcome: Outcome, { waitMs = 0, perSecond }: Hints = {}): void {
    const now = performance.now()
    const outcomes = this.#outcomes
    outcomes.push({ at: now, outcome })
    while (outcomes.length > LEAST_OUTCOMES && now - (outcomes[0]?.at ?? now) > SECOND) outcomes.shift()
    if (outcome === 'accepted') return
    this.#nextAt = Math.max(this.#nextAt, waitMs && now + waitMs)
    if (waitMs && !perSecond) this.#isPaused = true
    if (this.#isPaused || now < this.#cutAt + SECOND) return

    const doubtful = this.#total('doubtful')
    const lost = this.#total('throttled') + (doubtful >= LEAST_DOUBTFUL ? doubtful : 0)
    if (lost < TOLERATED_LOSS * Math.max(outcomes.length, LEAST_OUTCOMES) && !perSecond) return
    this.#cutTo(perSecond ?? this.#acceptedPerSecond(), PATIENCE_GROWTH)
    this.#cutAt += waitMs
  }

  /** A pause that the provider asked for is judged at its end, when the calls that were under way have answered. */
  #resume(): void {
    this.#isPaused = false
    // The calls before the first pause may have drawn on two allowances. Those after it draw on one.
    if (++this.#pauses === 1) {
      this.#outcomes = []
      return
    }
    // Calls stop at the first refusal, so those accepted only echo a rate that was a little too high.
    const accepted = this.#acceptedPerSecond()
    const limit = this.#isNearLimit(accepted) ? Math.min(accepted, MARGIN * this.#limit) : accepted
    this.#cutTo(limit, PATIENCE_GROWTH ** 2)
  }

  #cutTo(perSecond: number, growth: number): void {
    const limit = Math.max(1, perSecond)
    this.#patience = this.#isNearLimit(limit)
      ? Math.min(MOST_PATIENCE, growth * this.#patience)
      : LEAST_PATIENCE
    this.#limit = limit
    this.#cutAt = performance.now()
    this.#outcomes = []
  }

  #isNearLimit(perSecond: number): boolean {
    return Math.abs(perSecond - this.#limit) < 0.25 * perSecond && perSecond > 1
  }

  #total(kind: Outcome): number {
    return this.#outcomes.filter((each) => each.outcome === kind).length
  }

  #acceptedPerSecond(): number {
    const spanMs = (this.#outcomes.at(-1)?.at ?? 0) - (this.#outcomes[0]?.at ?? 0)
    return this.#total('accepted') / Math.max(1, spanMs / SECOND)
  }
}
