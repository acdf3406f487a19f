/** What the embedded server's clients and its supervisor share. */
import { get } from 'node:http'
import { join } from 'node:path'
import type { ClickHouseServer } from '../config/settings.js'

export const embeddedFolder = (home: string): string => join(home, 'clickhouse')

export const embeddedFiles = (folder: string) => ({
  /** Shared by every client. The supervisor takes it whole before it stops the server. */
  clientsLock: join(folder, 'clients.lock'),
  /** Held for as long as the supervisor or its server lives. */
  serverLock: join(folder, 'server.lock'),
  /** The running server's address and login. */
  address: join(folder, 'server.json'),
  log: join(folder, 'server.log'),
})

export const answers = ({ url, username, password }: ClickHouseServer): Promise<boolean> =>
  new Promise((resolve) => {
    const options = { auth: `${username}:${password}`, agent: false, signal: AbortSignal.timeout(5000) }
    get(`${url}/?query=SELECT+1`, options, (reply) => resolve(reply.resume().statusCode === 200)).on(
      'error',
      () => resolve(false),
    )
  })
