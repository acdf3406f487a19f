/** A loopback proxy that times each statement, since embedded ClickHouse keeps no query log. */
import { once } from 'node:events'
import { createServer, request as forward } from 'node:http'
import type { AddressInfo } from 'node:net'
import { buffer } from 'node:stream/consumers'
import type { ClickHouseServer } from '../../src/config/settings.js'

export interface Statement {
  /** The dbt model or test that sent it. */
  node?: string
  sql: string
  /** In seconds. */
  start: number
  end: number
}

export interface Stopwatch extends AsyncDisposable {
  server: ClickHouseServer
  /** The statements since the last call. */
  take(): Statement[]
}

const now = () => performance.now() / 1000

export async function startStopwatch(target: ClickHouseServer): Promise<Stopwatch> {
  const statements: Statement[] = []
  const proxy = createServer(async (request, response) => {
    const body = await buffer(request)
    const [sql, start] = [body.toString(), now()]
    const { method, headers, url = '' } = request
    forward(new URL(url, target.url), { method, headers, agent: false }, (reply) => {
      reply.on('end', () =>
        statements.push({ node: /"node_id": "(.+?)"/.exec(sql)?.[1], sql, start, end: now() }),
      )
      reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers))
    })
      .on('error', (error) => response.destroy(error))
      .end(body)
  })
  proxy.keepAliveTimeout = 0
  await once(proxy.listen(0, '127.0.0.1'), 'listening')
  return {
    server: { ...target, url: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}` },
    take: () => statements.splice(0),
    [Symbol.asyncDispose]: () => proxy[Symbol.asyncDispose](),
  }
}

/** The time in which at least one of them was running. */
export function busySeconds(statements: Statement[]): number {
  let [seconds, until] = [0, 0]
  for (const { start, end } of statements.toSorted((a, b) => a.start - b.start)) {
    seconds += Math.max(0, end - Math.max(start, until))
    until = Math.max(until, end)
  }
  return seconds
}
