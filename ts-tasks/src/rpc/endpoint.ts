import { setMaxListeners } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { Channel, type Pacing } from './channel.js'
import { isKind, RpcError } from './failure.js'
import type { Request, Sender } from './reply.js'
import type { Tally } from './tally.js'

export interface EndpointOptions extends Pacing {
  /** Whether the caller has somewhere else to turn, and would rather hear of a failure than wait. */
  isImpatient?: () => boolean
  tally?: Tally
}

const [FIRST_BACKOFF_MS, LONGEST_BACKOFF_MS] = [250, 8000]
/** How long an endpoint may give nothing but failures. One that has never answered is given less. */
const PATIENCE_MS = { throttled: 120_000, failing: 45_000, unknown: 5000 }
/** Retries of a request that fails while others do not. */
const RETRIES = { throttled: 8, failing: 3, impatient: 1 }
const TRIES_IN_A_BATCH = 3
/** A dear call cannot get through while cheap ones use up the allowance as fast as it refills. */
const TRIES_IN_A_CROWD = 4
/** After an endpoint has been given up on, the others are preferred for this long. */
const REST_MS = 15_000

/** One node's URL, with retries of whatever waiting can cure. */
export class Endpoint implements Sender {
  readonly channel: Channel
  readonly #closing = new AbortController()
  #answers = 0
  #troubledSince?: number
  #restUntil = 0

  constructor(
    url: URL,
    private readonly options: EndpointOptions,
  ) {
    setMaxListeners(0, this.#closing.signal)
    this.channel = new Channel(url, options, this.#closing.signal, options.tally)
  }

  get name(): string {
    return this.channel.name
  }

  get isWell(): boolean {
    return !this.channel.isDenied && Date.now() >= this.#restUntil
  }

  send(request: Request): Promise<Buffer> {
    return this.#withRetries(request, (mayBatch, needsRoom) =>
      mayBatch ? this.channel.send(request) : this.channel.sendAlone({ ...request, needsRoom }),
    )
  }

  sendTogether(requests: Request[]): Promise<Buffer[]> {
    return this.#withRetries(requests.at(-1) as Request, (mayBatch) =>
      mayBatch ? this.channel.sendTogether(requests) : this.channel.sendInTurn(requests),
    )
  }

  close(): Promise<void> {
    this.#closing.abort()
    return this.channel.close()
  }

  async #withRetries<T>(
    request: Request,
    attempt: (mayBatch: boolean, needsRoom: boolean) => Promise<T>,
  ): Promise<T> {
    const answersBefore = this.#answers
    let crowdedOut = 0
    for (let retries = 0; ; retries++) {
      try {
        const result = await attempt(retries < TRIES_IN_A_BATCH, crowdedOut >= TRIES_IN_A_CROWD)
        this.#answered()
        return result
      } catch (error) {
        if (!isKind(error, 'throttled', 'failing', 'unreachable')) {
          this.#answered()
          throw error
        }
        const othersWork = this.#answers > answersBefore
        if (othersWork && error.kind === 'throttled') crowdedOut++
        this.#giveUpIfDue(error, request, retries, othersWork)
        const backoffMs = Math.min(FIRST_BACKOFF_MS * 2 ** retries, LONGEST_BACKOFF_MS)
        await sleep(backoffMs, undefined, { signal: this.#closing.signal })
      }
    }
  }

  #answered(): void {
    this.#answers++
    this.#troubledSince = undefined
  }

  #giveUpIfDue(error: RpcError, request: Request, retries: number, othersWork: boolean): void {
    const kind = error.kind === 'throttled' ? 'throttled' : 'failing'
    this.#troubledSince ??= Date.now()
    const troubledMs = Date.now() - this.#troubledSince
    const isImpatient = this.options.isImpatient?.() && retries >= RETRIES.impatient
    const patienceMs = PATIENCE_MS[this.#answers === 0 && kind === 'failing' ? 'unknown' : kind]
    if (troubledMs > patienceMs || (isImpatient && !othersWork)) {
      this.#restUntil = Date.now() + REST_MS
      throw new RpcError(kind === 'throttled' ? 'denied' : 'unreachable', error.message)
    }
    // The request itself may be too heavy, whatever the failure claims.
    const mostRetries = request.hasAlternative && error.kind === 'failing' ? 1 : RETRIES[kind]
    const mayBeTooHeavy = othersWork || (request.hasAlternative && error.kind !== 'unreachable')
    if (mayBeTooHeavy && retries >= mostRetries) throw error
  }
}
