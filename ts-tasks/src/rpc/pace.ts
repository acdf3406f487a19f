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
/** How much of a timer's lateness is made up for. */
const SLACK_MS = 10

/** Spaces an endpoint's calls evenly, at a rate that it learns from being throttled. */
export class Pace {
  #outcomes: { at: number; outcome: Outcome }[] = []
  #limit = Number.POSITIVE_INFINITY
  #cutAt = Number.NEGATIVE_INFINITY
  #patience = LEAST_PATIENCE
  #nextAt = 0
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

  turn(calls: number): Promise<unknown> {
    this.#line = this.#line.then(async () => {
      const gapMs = SECOND / this.perSecond
      const waitMs = () => this.#nextAt + (calls - 1) * gapMs - performance.now()
      while (waitMs() > 0) await sleep(waitMs(), undefined, { signal: this.signal })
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
    if (now < this.#cutAt + SECOND) return

    const total = (kind: Outcome) => outcomes.filter((each) => each.outcome === kind).length
    const accepted = total('accepted')
    const lost = total('throttled') + (total('doubtful') >= LEAST_DOUBTFUL ? total('doubtful') : 0)
    if (lost < TOLERATED_LOSS * Math.max(outcomes.length, LEAST_OUTCOMES) && !waitMs && !perSecond) return
    const seconds = Math.max(1, (now - (outcomes[0]?.at ?? now)) / SECOND)
    const limit = Math.max(1, perSecond ?? accepted / seconds)
    const isSameLimit = Math.abs(limit - this.#limit) < 0.25 * limit && limit > 1
    this.#patience = isSameLimit ? Math.min(MOST_PATIENCE, 4 * this.#patience) : LEAST_PATIENCE
    this.#limit = limit
    this.#cutAt = now + waitMs
    this.#outcomes = []
  }
}
