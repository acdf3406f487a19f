import { setTimeout as sleep } from 'node:timers/promises'
import { isKind, mayGoAnotherWay, RpcError } from '../../rpc/failure.js'
import { TimeoutError } from '../../rpc/transport.js'
import { count, type Interval } from '../../support/intervals.js'
import type { RangeSize, Trial } from './range-size.js'

export interface Fetched {
  /** What came over the wire. */
  replyBytes: number
  logs?: number
  /** What stays in memory until the result is taken. */
  heldBytes: number
}

/** One endpoint, with what has been learnt of it. */
export interface Lane<T extends Fetched> {
  size: RangeSize
  /** The last block that it may be asked for. */
  final: number
  concurrency(): number
  isWell(): boolean
  fetch(range: Interval): Promise<T>
}

interface Slot<T extends Fetched> {
  range: Interval
  /** The failures of this range that cutting it could not cure. */
  failures: { lane: Lane<T>; error: unknown }[]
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

/** The lanes that have failed the slot least, among those that could still serve it. */
function lanesFor<T extends Fetched>({ range, failures }: Slot<T>, lanes: Lane<T>[]): Lane<T>[] {
  const strikes = (lane: Lane<T>) => {
    const errors = failures.filter((failure) => failure.lane === lane).map(({ error }) => error)
    return errors.every(mayGoAnotherWay) ? errors.length : ATTEMPTS_AT_ONE_BLOCK
  }
  const able = lanes.filter((lane) => lane.final >= range[0] && strikes(lane) < ATTEMPTS_AT_ONE_BLOCK)
  const rank = (lane: Lane<T>) => strikes(lane) + (lane.isWell() ? 0 : ATTEMPTS_AT_ONE_BLOCK)
  const best = Math.min(...able.map(rank))
  return able.filter((lane) => rank(lane) === best)
}

/**
 * Fetches ranges concurrently over the lanes, and yields the results in order. A range that fails goes back in line to
 * be cut smaller, and one block that fails is tried later or elsewhere. Everything before a lasting failure is yielded.
 */
export async function* fetchInOrder<T extends Fetched>(
  ranges: readonly Interval[],
  lanes: Lane<T>[],
): AsyncGenerator<T> {
  const slots: Slot<T>[] = []
  const upcoming = ranges.values()
  const loads = new Map(lanes.map((lane) => [lane, { running: 0, successes: 0 }]))
  const loadOf = (lane: Lane<T>) => loads.get(lane) as { running: number; successes: number }
  const roomIn = (lane: Lane<T>) =>
    Math.min(lane.concurrency(), FIRST_CONCURRENCY + loadOf(lane).successes) - loadOf(lane).running
  let heldBytes = 0
  let isClosed = false
  let wake = () => {}

  const charge = (slot: Slot<T>, bytes: number) => {
    heldBytes += bytes - slot.bytes
    slot.bytes = bytes
  }

  function fail(slot: Slot<T>, lane: Lane<T>, trial: Trial, error: unknown): void {
    if (mayGoAnotherWay(error) && trial.blocks > 1) {
      const fewer = lane.size.failed(trial, error instanceof RpcError ? error.hints : undefined)
      // Each timeout costs long, so those must be few.
      slot.mostBlocks = error instanceof TimeoutError ? Math.ceil(fewer / 8) : fewer
    } else if (mayGoAnotherWay(error) || isKind(error, 'denied', 'unreachable', 'pruned')) {
      slot.failures.push({ lane, error })
    } else slot.outcome = { error }
  }

  async function run(slot: Slot<T>, lane: Lane<T>, trial: Trial): Promise<void> {
    const load = loadOf(lane)
    load.running++
    charge(slot, Math.max(SMALLEST_CHARGE, lane.size.expectedBytes(trial.blocks)))
    try {
      const attempts = slot.failures.filter((failure) => failure.lane === lane).length
      if (attempts > 0) await sleep(125 * 2 ** attempts)
      const value = await lane.fetch(slot.range)
      load.successes++
      lane.size.succeeded(trial, value.replyBytes, value.logs)
      charge(slot, Math.max(SMALLEST_CHARGE, value.heldBytes))
      slot.outcome = { value }
    } catch (error) {
      charge(slot, 0)
      fail(slot, lane, trial, error)
    }
    load.running--
    launch()
    wake()
  }

  function launch(): void {
    for (let i = 0; !isClosed; i++) {
      if (i === slots.length) {
        const { value: range } = upcoming.next()
        if (!range) return
        slots.push({ range, failures: [], bytes: 0 })
      }
      const slot = slots[i] as Slot<T>
      if (slot.outcome && 'error' in slot.outcome) return
      if (slot.bytes > 0) continue
      // The first in line always starts, or nothing would ever free the budget.
      if (i > 0 && heldBytes >= BUDGET_BYTES) return
      const [first, last] = slot.range
      const [lane] = lanesFor(slot, lanes).sort((a, b) => roomIn(b) - roomIn(a))
      if (!lane) {
        const lacking = new RpcError('refused', `no endpoint that can be trusted has block ${first}`)
        slot.outcome = { error: slot.failures.at(-1)?.error ?? lacking }
        return
      }
      if (roomIn(lane) <= 0) return
      const trial = lane.size.take(Math.min(slot.mostBlocks ?? count([slot.range]), lane.final - first + 1))
      if (first + trial.blocks <= last) {
        slots.splice(i + 1, 0, { range: [first + trial.blocks, last], failures: [], bytes: 0 })
        slot.range = [first, first + trial.blocks - 1]
      }
      void run(slot, lane, trial)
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
