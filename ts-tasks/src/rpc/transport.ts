import { unescape as percentDecoded } from 'node:querystring'
import { promisify } from 'node:util'
import { gunzip } from 'node:zlib'
import { Pool } from 'undici'
import { hasCode, messageOf } from '../support/errors.js'
import { RpcError } from './failure.js'

export interface Limits {
  bytes: number
  silenceMs: number
}

export interface Response {
  status: number
  retryAfter?: string
  body: Buffer
}

/** The node took too long, which may mean that it has too much to do at once. */
export class TimeoutError extends RpcError {
  constructor(message: string) {
    super('failing', message)
  }
}

const LONGEST_REQUEST_MS = 300_000
const NO_CONNECTION = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN', 'EHOSTUNREACH', 'UND_ERR_CONNECT_TIMEOUT']
const SILENT = ['UND_ERR_HEADERS_TIMEOUT', 'UND_ERR_BODY_TIMEOUT']

/** Kept-alive connections to one URL. No reply may pass its limits of size and time. */
export class Transport {
  readonly isLocal: boolean
  readonly #pool: Pool
  readonly #path: string
  readonly #headers: Record<string, string>

  constructor(
    url: URL,
    private readonly name: string,
  ) {
    this.isLocal = /^(localhost|127\.|\[::1\])/.test(url.hostname)
    this.#pool = new Pool(url.origin)
    this.#path = url.pathname + url.search
    const login = Buffer.from(percentDecoded(`${url.username}:${url.password}`)).toString('base64')
    this.#headers = {
      'content-type': 'application/json',
      'user-agent': 'ethlake',
      // Over loopback, compressing costs more than it saves.
      ...(!this.isLocal && { 'accept-encoding': 'gzip' }),
      ...((url.username || url.password) && { authorization: `Basic ${login}` }),
    }
  }

  /** `method` is for messages. */
  async post(payload: unknown, method: string, limits: Limits): Promise<Response> {
    try {
      return await this.#post(payload, method, limits)
    } catch (error) {
      if (error instanceof RpcError) throw error
      const message = `${this.name} did not answer ${method}: ${messageOf(error)}`
      if (SILENT.some((code) => hasCode(error, code))) throw new TimeoutError(message)
      throw new RpcError(
        NO_CONNECTION.some((code) => hasCode(error, code)) ? 'unreachable' : 'failing',
        message,
      )
    }
  }

  close(): Promise<void> {
    return this.#pool.destroy()
  }

  async #post(payload: unknown, method: string, limits: Limits): Promise<Response> {
    const started = Date.now()
    const tooLarge = () =>
      new RpcError('refused', `${this.name} answered ${method} with more than ${limits.bytes >> 20} MiB`, {
        limit: 'results',
      })
    const { statusCode, headers, body } = await this.#pool.request({
      method: 'POST',
      path: this.#path,
      headers: this.#headers,
      body: JSON.stringify(payload),
      headersTimeout: limits.silenceMs,
      bodyTimeout: limits.silenceMs,
    })
    const pieces: Buffer[] = []
    let length = 0
    for await (const piece of body) {
      pieces.push(piece)
      length += piece.length
      if (Math.max(length, Number(headers['content-length'] ?? 0)) > limits.bytes) throw tooLarge()
      const elapsedMs = Date.now() - started
      // After the first moments, a byte a millisecond is a trickle that will not end in time.
      if (elapsedMs > Math.min(LONGEST_REQUEST_MS, limits.silenceMs + length))
        throw new TimeoutError(
          `${this.name} was still answering ${method} after ${Math.round(elapsedMs / 1000)} s`,
        )
    }
    let bytes = Buffer.concat(pieces, length)
    if (headers['content-encoding'] === 'gzip') {
      bytes = await promisify(gunzip)(bytes, { maxOutputLength: limits.bytes, chunkSize: 1 << 18 }).catch(
        (error) => {
          throw hasCode(error, 'ERR_BUFFER_TOO_LARGE') ? tooLarge() : error
        },
      )
    }
    return { status: statusCode, retryAfter: headers['retry-after']?.toString(), body: bytes }
  }
}
