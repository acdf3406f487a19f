import { once } from 'node:events'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { S3 } from '@aws-sdk/client-s3'
import getPort from 'get-port'
import { request } from 'undici'
import { vi } from 'vitest'
import { pythonEnvironment } from '../../src/support/python.js'
import { startTethered } from '../../src/support/tether.js'
import { joinEmbedded } from '../../src/warehouse/embedded.js'
import { tempFolder } from './workspace.js'

export async function serve(handler) {
  const server = createServer(async (incoming, response) => {
    // A killed client breaks off its request, which is no fault of the test's.
    const body = await buffer(incoming).catch(() => undefined)
    if (body) await handler(incoming, body, response)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    [Symbol.dispose]() {
      server.close()
      server.closeAllConnections()
    },
  }
}

/** Passes requests on. `meddle` may change one, and may return 'lose the reply' or 'refuse'. */
export const startProxy = (target, meddle) =>
  serve(async (incoming, body, response) => {
    const {
      'transfer-encoding': _,
      'content-length': __,
      expect: ___,
      connection: ____,
      ...headers
    } = incoming.headers
    const call = { method: incoming.method, path: incoming.url, headers, body }
    const fate = await meddle(call)
    if (fate === 'refuse') return response.destroy()
    // The target may have been killed.
    const reply = await request(target + call.path, { method: call.method, headers, body: call.body }).catch(
      () => {},
    )
    const content = reply && (await buffer(reply.body).catch(() => {}))
    if (!content || fate === 'lose the reply') return response.destroy()
    return response.writeHead(reply.statusCode, reply.headers).end(content)
  })

/** S3 checks a condition and writes in one step. moto takes two, so that on a busy machine two writers can both win. */
const MOTO_WITH_ATOMIC_PUT = `
import threading
from moto.s3.responses import S3Response
from moto.server import main

put, lock = S3Response.put_object, threading.Lock()

def put_alone(self):
    with lock:
        return put(self)

S3Response.put_object = put_alone
main()
`

/** moto, with one bucket. */
export async function startS3() {
  const port = await getPort({ host: '127.0.0.1' })
  const python = join(await pythonEnvironment('dev'), 'python')
  const server = startTethered(python, ['-c', MOTO_WITH_ATOMIC_PUT, '-H', '127.0.0.1', '-p', String(port)], {
    // With no bytecode cache, each start would compile moto again.
    env: { ...process.env, PYTHONDONTWRITEBYTECODE: '' },
    outputs: ['ignore', 'ignore'],
  })
  const endpoint = `http://127.0.0.1:${port}`
  const credentials = { accessKeyId: 'test-key-id', secretAccessKey: 'test-secret-key' }
  const client = new S3({ endpoint, credentials, region: 'us-east-1', forcePathStyle: true })
  await vi.waitFor(() => client.createBucket({ Bucket: 'lakes' }), { timeout: 120_000, interval: 200 })
  return {
    client,
    endpoint,
    settings: (prefix) => ({
      S3_PATH: `s3://lakes/${prefix}`,
      AWS_ENDPOINT_URL: endpoint,
      AWS_ACCESS_KEY_ID: credentials.accessKeyId,
      AWS_SECRET_ACCESS_KEY: credentials.secretAccessKey,
    }),
    keys: async (Prefix) =>
      ((await client.listObjectsV2({ Bucket: 'lakes', Prefix })).Contents ?? []).map(({ Key }) => Key),
    [Symbol.asyncDispose]: server[Symbol.asyncDispose],
  }
}

/** A ClickHouse of its own, for CLICKHOUSE_URL. */
export async function startClickHouse(folder = tempFolder()) {
  const lease = await joinEmbedded(folder)
  const { url, username, password } = lease.server
  return { ...lease, settings: { CLICKHOUSE_URL: url, CLICKHOUSE_CREDS: `${username}:${password}` } }
}
