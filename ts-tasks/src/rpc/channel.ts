import { setImmediate as nextTurn } from 'node:timers/promises'
import PQueue from 'p-queue'
import { printable } from '../support/log.js'
import { redact } from '../support/secrets.js'
import { BatchSize, splitBatch } from './batch.js'
import { type Failure, failureIn, isKind, RpcError } from './failure.js'
import { type Outcome, Pace } from './pace.js'
import { type Provider, providerAt } from './providers.js'
import type { Request } from './reply.js'
import type { Tally } from './tally.js'
import { type Response, TimeoutError, Transport } from './transport.js'

export interface Pacing {
  requestsPerSecond?: number
  maxConcurrentRequests?: number
}

type Answer = Buffer | RpcError

export const DEFAULT_CONCURRENCY = 16
const LARGEST_REPLY = 256 << 20
/** Where the caller can ask for less, a reply is given up on sooner. */
const [SILENCE_MS, SHORT_SILENCE_MS] = [60_000, 30_000]

/** One try at each request to a URL, at the rate, concurrency and batch size that the URL turns out to take. */
export class Channel {
  readonly name: string
  readonly provider?: Provider
  readonly #transport: Transport
  readonly #pace: Pace
  readonly #queue: PQueue
  readonly #mostConcurrent: number
  readonly #batch = new BatchSize()
  readonly #gathering: { request: Request; resolve(body: Promise<Buffer>): void }[] = []
  #latencyMs = 0
  #calmRequests = 0
  #denial?: RpcError

  constructor(
    url: URL,
    { requestsPerSecond, maxConcurrentRequests = DEFAULT_CONCURRENCY }: Pacing,
    private readonly signal: AbortSignal,
    private readonly tally?: Tally,
  ) {
    this.name = redact(url.host)
    this.provider = providerAt(url)
    this.#transport = new Transport(url, this.name)
    this.#pace = new Pace(signal, requestsPerSecond)
    this.#mostConcurrent = maxConcurrentRequests
    this.#queue = new PQueue({ concurrency: maxConcurrentRequests })
  }

  get perSecond(): number {
    return this.#pace.perSecond
  }

  get latencyMs(): number {
    return this.#latencyMs
  }

  /** More than this would only wait in line, sized by what was known earlier. */
  get concurrency(): number {
    const underWay = (this.perSecond * Math.max(1, this.#latencyMs)) / 1000
    return Math.min(this.#queue.concurrency, Math.ceil(2 * underWay) + 3)
  }

  /** Whether calls cost money or are rationed, so that fewer and larger ones are better. */
  get areCallsScarce(): boolean {
    return !this.#transport.isLocal || Number.isFinite(this.perSecond)
  }

  get isDenied(): boolean {
    return this.#denial !== undefined
  }

  send(request: Request): Promise<Buffer> {
    if (!request.isSmall || this.#batchSize < 2) return this.sendAlone(request)
    return new Promise((resolve) => {
      this.#gathering.push({ request, resolve })
      void this.#queue.add(async () => {
        if (this.#gathering.length > 0) await nextTurn()
        const taken = this.#gathering.splice(0, this.#batchSize)
        if (taken.length === 0) return
        const answers = this.#exchange(taken.map((each) => each.request))
        for (const [i, each] of taken.entries())
          each.resolve(answers.then((all) => this.#settle(each.request, all, i)))
        await answers.catch(() => {})
      })
    })
  }

  /** In one request where the endpoint takes batches, so that one backend answers them all. Otherwise in turn. */
  async sendTogether(requests: Request[]): Promise<Buffer[]> {
    if (requests.length > this.#batchSize) return this.sendInTurn(requests)
    const answers = await this.#queue.add(() => this.#exchange(requests))
    return Promise.all(requests.map((request, i) => this.#settle(request, answers, i)))
  }

  async sendInTurn(requests: Request[]): Promise<Buffer[]> {
    const bodies: Buffer[] = []
    for (const request of requests) bodies.push(await this.sendAlone(request))
    return bodies
  }

  close(): Promise<void> {
    return this.#transport.close()
  }

  /** Under a rate limit, a long batch would be a burst. */
  get #batchSize(): number {
    return Math.min(this.#batch.calls, Math.max(2, Math.floor(this.perSecond / 10)))
  }

  async sendAlone(request: Request): Promise<Buffer> {
    return this.#settle(request, await this.#queue.add(() => this.#exchange([request])), 0)
  }

  /** Refusals of a batch come in too many shapes to know by sight. It was to blame if its call works alone. */
  async #settle(request: Request, answers: Answer[], i: number): Promise<Buffer> {
    const answer = answers[i] as Answer
    if (!(answer instanceof RpcError)) return answer
    const { limit, most } = answer.hints
    const isAboutCall =
      ['throttled', 'denied', 'unreachable', 'pruned'].includes(answer.kind) ||
      answer instanceof TimeoutError ||
      (request.softLimitBytes && (limit ? limit !== 'batch' : answers[0] instanceof Buffer))
    if (answers.length === 1 || isAboutCall) throw answer
    const body = await this.sendAlone(request)
    if (answers.findIndex((each) => each instanceof RpcError) === i)
      this.#batch.failed(answers.length, limit === 'batch' ? most : undefined)
    return body
  }

  async #exchange(requests: Request[]): Promise<Answer[]> {
    if (!this.#denial) await this.#pace.turn(requests.length, requests[0]?.needsRoom)
    this.signal.throwIfAborted()
    if (this.#denial) return requests.map(() => this.#denial as RpcError)
    for (const request of requests) this.tally?.add(request, this.provider)

    const calls = requests.map(({ method, params }, i) => ({ jsonrpc: '2.0', id: i + 1, method, params }))
    const { method, softLimitBytes } = requests.at(-1) as Request
    const limits = softLimitBytes
      ? { bytes: softLimitBytes, silenceMs: SHORT_SILENCE_MS }
      : { bytes: LARGEST_REPLY, silenceMs: SILENCE_MS }
    const started = performance.now()
    const answers = await this.#transport.post(calls.length > 1 ? calls : calls[0], method, limits).then(
      (response) => this.#answersIn(response, requests),
      (error: RpcError) => requests.map(() => error),
    )
    this.signal.throwIfAborted()
    this.#learnFrom(requests, answers, performance.now() - started)
    return answers
  }

  #answersIn({ status, body, retryAfter }: Response, requests: Request[]): Answer[] {
    const replies = requests.length > 1 ? splitBatch(body) : new Map([[1, body]])
    return requests.map(({ method }, i) => {
      const reply = replies.get(i + 1)
      // A batch's status is that of its worst call.
      const isResult = reply && requests.length > 1 && !failureIn(200, reply)
      const failure: Failure | undefined = isResult ? undefined : failureIn(status, reply ?? body, retryAfter)
      if (reply && !failure) return reply
      // Secrets go before the text is shortened, or half of one could stay.
      const words = printable(redact(failure?.words ?? 'no reply to this call')).slice(0, 300)
      const http = status === 200 ? '' : ` with HTTP ${status}`
      const wait = failure?.kind === 'denied' && retryAfter ? ` (Retry-After: ${printable(retryAfter)})` : ''
      const message = `${this.name} answered ${method}${http}: "${words}"${wait}`
      return new RpcError(failure?.kind ?? 'failing', message, failure?.hints)
    })
  }

  #learnFrom(requests: Request[], answers: Answer[], elapsedMs: number): void {
    for (const [i, answer] of answers.entries()) {
      if (isKind(answer, 'denied')) this.#denial = answer
      const isOdd =
        isKind(answer, 'refused', 'failing') && !answer.hints.limit && !requests[i]?.softLimitBytes
      const outcome: Outcome = isKind(answer, 'throttled') ? 'throttled' : isOdd ? 'doubtful' : 'accepted'
      this.#pace.record(outcome, answer instanceof RpcError ? answer.hints : undefined)
    }
    // A batch may be more than the rate ever allows at once.
    if (answers.length > 1 && answers.every((answer) => isKind(answer, 'throttled')))
      this.#batch.wasThrottled(answers.length)
    const queue = this.#queue
    if (answers[0] instanceof TimeoutError) {
      queue.concurrency = Math.ceil(queue.concurrency / 2)
      this.#calmRequests = 0
    }
    if (answers.some((answer) => answer instanceof RpcError)) return
    this.#latencyMs = this.#latencyMs ? 0.8 * this.#latencyMs + 0.2 * elapsedMs : elapsedMs
    this.#batch.succeeded(answers.length)
    if (queue.concurrency < this.#mostConcurrent && ++this.#calmRequests >= queue.concurrency) {
      queue.concurrency++
      this.#calmRequests = 0
    }
  }
}
