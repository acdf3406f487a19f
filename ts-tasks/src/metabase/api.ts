import { IncompleteError, messageOf, UsageError } from '../support/errors.js'

const REPLY_TIMEOUT_MS = 120_000

/** Metabase answered, and the answer is no. */
export class RefusalError extends IncompleteError {
  constructor(
    request: string,
    readonly status: number,
    readonly reason: string,
  ) {
    super(`Metabase refused ${request} with status ${status}: ${reason}`)
  }
}

export const isRefusal = (error: unknown, ...statuses: number[]): error is RefusalError =>
  error instanceof RefusalError && statuses.includes(error.status)

function parsed(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

/** The rest of a refusal may quote the request, with its passwords. */
function reasonIn(text: string): string {
  const body = parsed(text)
  if (!body || typeof body !== 'object') return text.slice(0, 300)
  const { message, errors } = body as { message?: string; errors?: object }
  return (message ?? JSON.stringify(errors) ?? 'no reason given').slice(0, 500)
}

export class Metabase {
  constructor(
    readonly url: string,
    private readonly session?: string,
  ) {}

  get<Reply>(path: string): Promise<Reply> {
    return this.send('GET', path)
  }

  /** Gives undefined for what does not exist. */
  find<Reply>(path: string): Promise<Reply | undefined> {
    return this.get<Reply>(path).catch((error) => {
      if (!isRefusal(error, 404)) throw error
      return undefined
    })
  }

  async send<Reply>(method: 'GET' | 'POST' | 'PUT' | 'DELETE', path: string, body?: object): Promise<Reply> {
    const { status, text } = await this.#exchange(method, path, body)
    if (status >= 400) throw new RefusalError(`${method} /api/${path}`, status, reasonIn(text))
    const reply = parsed(text)
    if (status < 300 && (reply !== undefined || method !== 'GET')) return reply as Reply
    const found = status < 300 ? 'does not answer as Metabase does' : 'redirects elsewhere'
    throw new UsageError(`The server at ${this.url} ${found}. Set METABASE_URL to Metabase's own address.`)
  }

  async #exchange(method: string, path: string, body?: object): Promise<{ status: number; text: string }> {
    try {
      const reply = await fetch(`${this.url}/api/${path}`, {
        method,
        headers: {
          ...(body && { 'content-type': 'application/json' }),
          ...(this.session && { 'x-metabase-session': this.session }),
        },
        body: JSON.stringify(body),
        // A redirect would carry the password or the session to another server.
        redirect: 'manual',
        signal: AbortSignal.timeout(REPLY_TIMEOUT_MS),
      })
      return { status: reply.status, text: await reply.text() }
    } catch (cause) {
      throw new IncompleteError(
        `Metabase at ${this.url} did not answer: ${messageOf((cause as Error).cause ?? cause)}. Check METABASE_URL and that it is up, and run the command again.`,
        { cause },
      )
    }
  }
}
