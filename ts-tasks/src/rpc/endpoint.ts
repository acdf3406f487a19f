import { unescape as percentDecoded } from 'node:querystring'
import { setTimeout as sleep } from 'node:timers/promises'
import { promisify } from 'node:util'
import { gunzip } from 'node:zlib'
import PQueue from 'p-queue'
import { Pool } from 'undici'
import { hasCode, messageOf } from '../support/errors.js'
import { printable } from '../support/log.js'
import { redact } from '../support/secrets.js'
import { type FailureKind, failureIn, RpcError } from './failure.js'

export interface Pacing {
  requestsPerSecond?: number
  maxConcurrentRequests?: number
  /** Lowers the number of retries, for callers that would rather report a failure than wait. */
  retries?: number
}

export interface Request {
  method: string
  params: unknown[]
  /** Set when the caller can ask for less instead: a longer reply is cut off, and failures are retried less. */
  softLimitBytes?: number
  signal?: AbortSignal
}

export const DEFAULT_CONCURRENCY = 16
const LARGEST_REPLY = 256 << 20
const SILENCE_MS = 60_000
const LONGEST_REQUEST_MS = 300_000
const FIRST_BACKOFF_MS = 250
const LONGEST_BACKOFF_MS = 30_000
const RETRIES: Record<FailureKind, number> = {
  throttled: 12,
  unreachable: 5,
  failing: 5,
  refused: 0,
  denied: 0,
}

/** One node's URL: kept-alive connections, pacing, and retries of whatever waiting can cure. */
export class Endpoint {
  readonly name: string
  readonly calls = new Map<string, number>()
  readonly #pool: Pool
  readonly #path: string
  readonly #headers: Record<string, string>
  readonly #queue: PQueue
  readonly #mostConcurrent: number
  readonly #mostRetries: number
  #quietUntil = 0
  #successes = 0
  #denial?: RpcError

  constructor(
    url: URL,
    {
      requestsPerSecond,
      maxConcurrentRequests = DEFAULT_CONCURRENCY,
      retries = Number.POSITIVE_INFINITY,
    }: Pacing,
  ) {
    this.name = redact(url.host)
    this.#pool = new Pool(url.origin, { headersTimeout: SILENCE_MS, bodyTimeout: SILENCE_MS })
    this.#path = url.pathname + url.search
    const login = Buffer.from(percentDecoded(`${url.username}:${url.password}`)).toString('base64')
    const isLocal = /^(localhost|127\.|\[::1\])/.test(url.hostname)
    this.#headers = {
      'content-type': 'application/json',
      'user-agent': 'ethlake',
      // Over loopback, compressing costs more than it saves.
      ...(!isLocal && { 'accept-encoding': 'gzip' }),
      ...((url.username || url.password) && { authorization: `Basic ${login}` }),
    }
    this.#mostRetries = retries
    this.#mostConcurrent = maxConcurrentRequests
    // Evenly spaced where timers allow it, so that no provider sees a burst.
    const intervalCap = Math.ceil((requestsPerSecond ?? 0) / 50)
    const rate = requestsPerSecond && {
      intervalCap,
      interval: (1000 * intervalCap) / requestsPerSecond,
      strict: true,
    }
    this.#queue = new PQueue({ concurrency: maxConcurrentRequests, ...rate })
  }

  /** The reply's bytes, so that a worker can parse them. */
  async send(request: Request): Promise<Buffer> {
    for (let attempt = 0; ; attempt++) {
      try {
        return await this.#queue.add(() => this.#attempt(request))
      } catch (error) {
        if (!(error instanceof RpcError)) throw error
        const retries = error.kind === 'failing' && request.softLimitBytes ? 1 : RETRIES[error.kind]
        if (attempt >= Math.min(retries, this.#mostRetries)) throw error
        const backoff = Math.min(
          Math.max(FIRST_BACKOFF_MS * 2 ** attempt, error.retryAfterMs),
          LONGEST_BACKOFF_MS,
        )
        if (error.kind === 'throttled') this.#slowDown(backoff)
        await sleep(backoff, undefined, { signal: request.signal })
      }
    }
  }

  close(): Promise<void> {
    return this.#pool.destroy()
  }

  #slowDown(backoffMs: number): void {
    if (Date.now() >= this.#quietUntil) this.#queue.concurrency = Math.ceil(this.#queue.concurrency / 2)
    this.#quietUntil = Math.max(this.#quietUntil, Date.now() + backoffMs)
    this.#successes = 0
  }

  #speedUp(): void {
    if (this.#queue.concurrency >= this.#mostConcurrent || ++this.#successes < 8 * this.#queue.concurrency)
      return
    this.#queue.concurrency++
    this.#successes = 0
  }

  async #attempt(request: Request): Promise<Buffer> {
    const { method, signal } = request
    if (this.#quietUntil > Date.now()) await sleep(this.#quietUntil - Date.now(), undefined, { signal })
    signal?.throwIfAborted()
    if (this.#denial) throw this.#denial
    this.calls.set(method, (this.calls.get(method) ?? 0) + 1)

    const { status, retryAfter, body } = await this.#post(request).catch((error) => {
      if (error instanceof RpcError || signal?.aborted) throw error
      const timedOut = hasCode(error, 'UND_ERR_HEADERS_TIMEOUT') || hasCode(error, 'UND_ERR_BODY_TIMEOUT')
      throw new RpcError(
        timedOut ? 'failing' : 'unreachable',
        `${this.name} did not answer ${method}: ${messageOf(error)}`,
      )
    })
    const failure = failureIn(status, body)
    if (!failure) {
      this.#speedUp()
      return body
    }
    // Secrets go before the text is shortened, or half of one could stay.
    const words = printable(redact(failure.words)).slice(0, 300)
    const http = status === 200 ? '' : ` with HTTP ${status}`
    const error = new RpcError(
      failure.kind,
      `${this.name} answered ${method}${http}: "${words}"`,
      retryAfter * 1000,
    )
    if (error.kind === 'denied') this.#denial = error
    throw error
  }

  async #post({ method, params, softLimitBytes: limit = LARGEST_REPLY, signal }: Request) {
    const deadline = Date.now() + LONGEST_REQUEST_MS
    const tooLarge = () =>
      new RpcError('refused', `${this.name} answered ${method} with more than ${limit >> 20} MiB`)
    const { statusCode, headers, body } = await this.#pool.request({
      method: 'POST',
      path: this.#path,
      headers: this.#headers,
      body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }),
      signal,
    })
    const pieces: Buffer[] = []
    let length = 0
    for await (const piece of body) {
      pieces.push(piece)
      length += piece.length
      if (Math.max(length, Number(headers['content-length'] ?? 0)) > limit) throw tooLarge()
      if (Date.now() > deadline)
        throw new RpcError('failing', `${this.name} took over five minutes to answer ${method}`)
    }
    let bytes = Buffer.concat(pieces, length)
    if (headers['content-encoding'] === 'gzip') {
      bytes = await promisify(gunzip)(bytes, { maxOutputLength: limit, chunkSize: 1 << 18 }).catch(
        (error) => {
          throw hasCode(error, 'ERR_BUFFER_TOO_LARGE') ? tooLarge() : error
        },
      )
    }
    return { status: statusCode, retryAfter: Number(headers['retry-after']) || 0, body: bytes }
  }
}
