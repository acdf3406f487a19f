import { once } from 'node:events'
import { createServer, type IncomingMessage } from 'node:http'
import type { AddressInfo } from 'node:net'
import { messageOf, UsageError } from '../support/errors.js'
import { log } from '../support/log.js'
import type { FreshSnapshots } from './fresh-snapshots.js'
import { renderHtml } from './html.js'
import { SNAPSHOT_PATH } from './snapshot.js'

/** Another site can point its own name at loopback. Any port will do, so that a tunnel works. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i

const HEADERS = {
  'cache-control': 'no-store',
  'content-security-policy': "frame-ancestors 'none'",
  'cross-origin-resource-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
}

type Reply = [status: number, body: string, type?: string]

async function replyTo({ headers, method, url }: IncomingMessage, snapshots: FreshSnapshots): Promise<Reply> {
  if (!LOOPBACK_HOST.test(headers.host ?? '')) return [403, 'Open this page as 127.0.0.1 or localhost.']
  if (method !== 'GET' && method !== 'HEAD') return [405, 'This page can only be read.']
  const address = URL.parse(url ?? '', 'http://localhost')
  if (address?.pathname === '/')
    return [200, await renderHtml(await snapshots.current(), { isServed: true }), 'text/html']
  if (address?.pathname !== SNAPSHOT_PATH) return [404, 'There is no such page.']
  const snapshot = await snapshots.current()
  const isKnown = address.searchParams.get('have') === String(snapshot.takenAt)
  return [200, JSON.stringify(isKnown ? null : snapshot), 'application/json']
}

/** Serves the page on loopback until the result is disposed of. */
export async function serveDashboard(
  snapshots: FreshSnapshots,
  port: number,
): Promise<{ url: string } & AsyncDisposable> {
  let lastFailure = ''
  function failed(error: unknown): Reply {
    // An open page asks every few seconds, and once is enough to say it.
    if (messageOf(error) !== lastFailure) log(`Could not refresh the page: ${messageOf(error)}`)
    lastFailure = messageOf(error)
    return [503, 'The warehouse could not be read. The command that serves this page says why.']
  }
  const server = createServer(async (request, response) => {
    const [status, body, type = 'text/plain'] = await replyTo(request, snapshots).catch(failed)
    response.writeHead(status, { ...HEADERS, 'content-type': `${type}; charset=utf-8` }).end(body)
  })
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error) => {
    const reason = error.code === 'EADDRINUSE' ? 'is in use' : `cannot be used (${error.code})`
    throw new UsageError(`Port ${port} ${reason}. Give another with --port, or --port 0 for any free one.`)
  })
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    async [Symbol.asyncDispose]() {
      const closed = server[Symbol.asyncDispose]()
      server.closeAllConnections()
      await closed
    },
  }
}
