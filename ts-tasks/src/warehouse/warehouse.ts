import { createReadStream, existsSync } from 'node:fs'
import type { Readable } from 'node:stream'
import {
  type ClickHouseClient,
  ClickHouseError,
  ClickHouseLogLevel,
  createClient,
  type DataFormat,
} from '@clickhouse/client'
import type { ClickHouseServer, Settings } from '../config/settings.js'
import { IncompleteError, messageOf, UsageError } from '../support/errors.js'
import { joinEmbedded } from './embedded.js'
import { embeddedFolder } from './embedded-shared.js'

/** ClickHouse answered, and the answer is no. */
export class QueryError extends IncompleteError {
  constructor(override readonly cause: ClickHouseError) {
    super(
      `ClickHouse: ${cause.message
        .replace(/\s*Stack trace:.*$/s, '')
        .slice(0, 1000)
        .trim()}`,
    )
  }
}

const LONGEST_QUERY_MS = 6 * 3600_000
const BAD_LOGIN = ['AUTHENTICATION_FAILED', 'REQUIRED_PASSWORD', 'UNKNOWN_USER', 'WRONG_PASSWORD']

/** Any text as a SQL string. */
export const quoted = (text: string): string => `'${text.replace(/[\\']/g, '\\$&')}'`

/** A ClickHouse server, embedded or not: from here on there is no difference. */
export class Warehouse implements AsyncDisposable {
  readonly #client: ClickHouseClient

  private constructor(
    readonly server: ClickHouseServer,
    private readonly lease?: AsyncDisposable,
  ) {
    this.#client = createClient({
      ...server,
      application: 'ethlake',
      request_timeout: LONGEST_QUERY_MS,
      log: { level: ClickHouseLogLevel.OFF },
      clickhouse_settings: {
        output_format_json_quote_64bit_integers: 1,
        output_format_json_quote_decimals: 1,
      },
    })
  }

  /** Embedded ClickHouse is not started just to find it empty. */
  static exists({ clickhouse, home }: Pick<Settings, 'clickhouse' | 'home'>): boolean {
    return Boolean(clickhouse) || existsSync(embeddedFolder(home))
  }

  static async open({ clickhouse, home }: Pick<Settings, 'clickhouse' | 'home'>): Promise<Warehouse> {
    const embedded = clickhouse ? undefined : await joinEmbedded(embeddedFolder(home))
    const warehouse = new Warehouse(embedded?.server ?? (clickhouse as ClickHouseServer), embedded)
    // Queries may take hours, so a server that never answers has to be caught here.
    const probe = { query: 'SELECT 1', abort_signal: AbortSignal.timeout(30_000) }
    if (!embedded) await warehouse.#explained(() => warehouse.#client.command(probe))
    return warehouse
  }

  get isEmbedded(): boolean {
    return this.lease !== undefined
  }

  /** 64-bit and larger numbers come as strings. */
  rows<Row>(query: string): Promise<Row[]> {
    return this.#explained(async () => {
      const result = await this.#client.query({
        query,
        format: 'JSONEachRow',
        clickhouse_settings: { wait_end_of_query: 1 },
      })
      return result.json<Row>()
    })
  }

  /** `upload` is a file to send as the statement's data. */
  async execute(query: string, upload?: string): Promise<void> {
    const clickhouse_settings = { wait_end_of_query: 1, async_insert: 0 } as const
    await this.#explained(async () => {
      if (!upload) return this.#client.command({ query, clickhouse_settings })
      const { stream } = await this.#client.exec({
        query,
        values: createReadStream(upload),
        clickhouse_settings,
      })
      return stream.toArray()
    })
  }

  /** Each row is its values, in the table's order. */
  async insert(table: string, values: unknown[][]): Promise<void> {
    const clickhouse_settings = { wait_end_of_query: 1, async_insert: 0 } as const
    await this.#explained(() =>
      this.#client.insert({ table, values, format: 'JSONCompactEachRow', clickhouse_settings }),
    )
  }

  /** The result in a ClickHouse format. It is sent only once complete, so a late error cannot pass for data. */
  async stream(query: string, format: string): Promise<Readable> {
    const clickhouse_settings = { wait_end_of_query: 1, default_format: format as DataFormat } as const
    return (await this.#explained(() => this.#client.exec({ query, clickhouse_settings }))).stream
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#client.close()
    await this.lease?.[Symbol.asyncDispose]()
  }

  async #explained<T>(operation: () => Promise<T>): Promise<T> {
    try {
      return await operation()
    } catch (cause) {
      if (!(cause instanceof ClickHouseError)) {
        const remedy = this.isEmbedded
          ? 'Run the command again'
          : 'Check CLICKHOUSE_URL and that the server is up'
        throw new IncompleteError(
          `ClickHouse at ${this.server.url} did not answer: ${messageOf(cause).slice(0, 300)}. ${remedy}.`,
          { cause },
        )
      }
      if (!BAD_LOGIN.includes(cause.type ?? '')) throw new QueryError(cause)
      throw new UsageError(
        `ClickHouse at ${this.server.url} refused the user "${this.server.username}". Check CLICKHOUSE_CREDS.`,
      )
    }
  }
}
