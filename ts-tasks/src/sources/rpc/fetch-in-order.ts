import { setTimeout as sleep } from 'node:timers/promises'
import { mayGoAnotherWay } from '../../rpc/failure.js'
import { count, type Interval } from '../../support/intervals.js'
import type { RangeSize, Trial } from './range-size.js'

export interface Fetched {
  /** What came over the wire. */
  replyBytes: number
  /** What stays in memory until the result is taken. */
  heldBytes: number
}

export interface Fetcher<T extends Fetched> {
  size: RangeSize
  concurrency: number
  fetch(range: Interval): Promise<T>
}

interface Slot<T> {
  range: Interval
  attempts: number
  /** Set once the range has failed: the most blocks that its next request may have. */
  mostBlocks?: number
  /** Counted against the budget. Zero until the slot starts. */
  bytes: number
  outcome?: { value: T } | { error: unknown }
}

/** Bytes that may be on their way or waiting to be taken. */
const BUDGET_BYTES = 48 << 20
const SMALLEST_CHARGE = 64 << 10
const ATTEMPTS_AT_ONE_BLOCK = 5
/** Few requests go out until some have succeeded, since the first range size may be far too large. */
const FIRST_CONCURRENCY = 3

/**
 * Fetches ranges concurrently and yields the results in order. A range that fails goes back in line to be cut
 * smaller, and one block that fails is tried later. Everything before a lasting failure is still yielded.
 */
export async function* fetchInOrder<T extends Fetched>(
  ranges: readonly Interval[],
  fetcher: Fetcher<T>,
): AsyncGenerator<T> {
  const { size } = fetcher
  const slots: Slot<T>[] = []
  const upcoming = ranges.values()
  let [running, successes, heldBytes] = [0, 0, 0]
  let isClosed = false
  let wake = () => {}

  const charge = (slot: Slot<T>, bytes: number) => {
    heldBytes += bytes - slot.bytes
    slot.bytes = bytes
  }

  async function run(slot: Slot<T>, trial: Trial): Promise<void> {
    const { blocks } = trial
    running++
    charge(slot, Math.max(SMALLEST_CHARGE, size.expectedBytes(blocks)))
    try {
      if (slot.attempts > 0) await sleep(125 * 2 ** slot.attempts)
      const value = await fetcher.fetch(slot.range)
      successes++
      size.succeeded(trial, value.replyBytes)
      charge(slot, Math.max(SMALLEST_CHARGE, value.heldBytes))
      slot.outcome = { value }
    } catch (error) {
      charge(slot, 0)
      if (mayGoAnotherWay(error) && blocks > 1) slot.mostBlocks = size.failed(trial)
      else if (!mayGoAnotherWay(error) || ++slot.attempts >= ATTEMPTS_AT_ONE_BLOCK) slot.outcome = { error }
    }
    running--
    launch()
    wake()
  }

  function launch(): void {
    for (
      let i = 0;
      !isClosed && running < Math.min(fetcher.concurrency, FIRST_CONCURRENCY + successes);
      i++
    ) {
      if (i === slots.length) {
        const { value: range } = upcoming.next()
        if (!range) return
        slots.push({ range, attempts: 0, bytes: 0 })
      }
      const slot = slots[i] as Slot<T>
      if (slot.outcome && 'error' in slot.outcome) return
      if (slot.bytes > 0) continue
      // The first in line always starts, or nothing would ever free the budget.
      if (i > 0 && heldBytes >= BUDGET_BYTES) return
      const [first, last] = slot.range
      const trial = size.take(slot.mostBlocks ?? count([slot.range]))
      if (first + trial.blocks <= last) {
        slots.splice(i + 1, 0, { range: [first + trial.blocks, last], attempts: 0, bytes: 0 })
        slot.range = [first, first + trial.blocks - 1]
      }
      void run(slot, trial)
    }
  }

  try {
    for (launch(); slots[0]; launch()) {
      const slot = slots[0]
      if (!slot.outcome) {
        await new Promise<void>((resolve) => {
          wake = resolve
        })
        continue
      }
      if ('error' in slot.outcome) throw slot.outcome.error
      yield slot.outcome.value
      charge(slot, 0)
      slots.shift()
    }
  } finally {
    isClosed = true
  }
}
