import { spawn } from 'node:child_process'
import { mkdir, open, readFile, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { ClickHouseServer } from '../config/settings.js'
import { IncompleteError, ifMissing } from '../support/errors.js'
import { lock, lockIfFree } from '../support/lock.js'
import { packagePath } from '../support/paths.js'
import { pythonEnvironment } from '../support/python.js'
import { keepSecret } from '../support/secrets.js'
import { answers, embeddedFiles } from './embedded-shared.js'

const START_TIMEOUT_MS = 300_000
const MOST_STARTS = 3

async function runningServer(folder: string): Promise<ClickHouseServer | undefined> {
  const text = await readFile(embeddedFiles(folder).address, 'utf8').catch(ifMissing)
  return text === undefined ? undefined : JSON.parse(text)
}

async function startSupervisor(folder: string, python: string, serverLock: number): Promise<void> {
  const log = await open(embeddedFiles(folder).log, 'w')
  // It outlives this command, so it gets none of its secrets. It inherits the lock, so no second one can start.
  const env = { PATH: process.env.PATH, HOME: process.env.HOME, TZ: 'UTC' }
  const args = [packagePath('dist/supervisor.js'), folder, python]
  spawn(process.execPath, args, {
    cwd: folder,
    env,
    detached: true,
    stdio: ['ignore', log.fd, log.fd, serverLock],
  }).unref()
  await log.close()
}

/** Joins the folder's server, starting it if need be. It stays up until the result is disposed of. */
export async function joinEmbedded(folder: string): Promise<{ server: ClickHouseServer } & AsyncDisposable> {
  const files = embeddedFiles(folder)
  const python = join(await pythonEnvironment('runtime'), 'python')
  await mkdir(folder, { recursive: true, mode: 0o700 })
  const lease = await lock(files.clientsLock, { shared: true })
  let starts = 0
  for (const deadline = Date.now() + START_TIMEOUT_MS; Date.now() < deadline; await sleep(25)) {
    await using free = await lockIfFree(files.serverLock)
    if (free) {
      if (++starts > MOST_STARTS) break
      await rm(files.address, { force: true })
      await startSupervisor(folder, python, free.fd)
      continue
    }
    const server = await runningServer(folder)
    if (!server || !(await answers(server))) continue
    keepSecret(server.password)
    return { server, [Symbol.asyncDispose]: lease[Symbol.asyncDispose] }
  }
  await lease[Symbol.asyncDispose]()
  const lastLine = (await readFile(files.log, 'utf8')).trim().split('\n').at(-1)?.slice(0, 300)
  throw new IncompleteError(
    `Embedded ClickHouse did not start: ${lastLine}. See ${files.log}, or set CLICKHOUSE_URL.`,
  )
}
