import { open } from 'node:fs/promises'
import { delimiter, dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import getPort from 'get-port'
import writeFileAtomic from 'write-file-atomic'
import { taskSettings } from '../../config/settings.js'
import { AIRFLOW_USER, airflowConfig, airflowPasswords, PASSWORDS_FILE } from '../../deploy/airflow-config.js'
import { secretsIn } from '../../deploy/secrets.js'
import { IncompleteError, UsageError } from '../../support/errors.js'
import { lockIfFree } from '../../support/lock.js'
import { log } from '../../support/log.js'
import { packagePath } from '../../support/paths.js'
import { pythonEnvironment } from '../../support/python.js'
import { untilStopped } from '../../support/signals.js'
import { startTethered, type Tethered } from '../../support/tether.js'
import { realContext } from '../context.js'

const LOOPBACK = '127.0.0.1'
const GRACE_MS = 10_000

/** Not `airflow standalone`, which serves the tasks' logs on every interface. */
const partsOf = (port: number) => [
  ['api-server', '--host', LOOPBACK, '--port', String(port)],
  ['dag-processor'],
  ['scheduler', '--skip-serve-logs'],
]

async function configure(home: string, port: number): Promise<void> {
  const secrets = await secretsIn(home)
  const files = {
    'airflow.cfg': airflowConfig(secrets, { apiUrl: `http://${LOOPBACK}:${port}` }),
    [PASSWORDS_FILE]: airflowPasswords(process.env.AIRFLOW_PASSWORD || secrets.airflowPassword),
  }
  for (const [name, text] of Object.entries(files))
    await writeFileAtomic(join(home, name), text, { mode: 0o600 })
}

async function launcher(home: string, inherited: NodeJS.ProcessEnv) {
  const bin = await pythonEnvironment('airflow')
  const env = {
    ...inherited,
    PATH: [dirname(process.execPath), bin, inherited.PATH].join(delimiter),
    AIRFLOW_HOME: home,
    AIRFLOW_CONFIG: join(home, 'airflow.cfg'),
    AIRFLOW__CORE__DAGS_FOLDER: packagePath('dags'),
    ETHLAKE_FOLDER: process.cwd(),
    ETHLAKE_SCHEDULE: taskSettings().schedule,
    // Or Python would write beside the DAGs, in the install folder.
    PYTHONPYCACHEPREFIX: join(bin, '..', 'pycache'),
    PYTHONDONTWRITEBYTECODE: '',
    no_proxy: [LOOPBACK, inherited.no_proxy ?? inherited.NO_PROXY].filter(Boolean).join(),
  }
  return (args: string[], outputs: number[], { detached = false } = {}) =>
    startTethered(join(bin, 'airflow'), args, { env, outputs, detached })
}

/** The scheduler waits for its tasks, which may take hours. They lose nothing by being killed, and are retried. */
async function stop(part: Tethered): Promise<void> {
  const timer = setTimeout(() => process.kill(-(part.process.pid as number), 'SIGKILL'), GRACE_MS)
  await part[Symbol.asyncDispose]()
  clearTimeout(timer)
}

async function untilUp(url: string, signal: AbortSignal): Promise<void> {
  const isUp = () =>
    fetch(`${url}/api/v2/version`, { signal }).then(
      ({ ok }) => ok,
      () => false,
    )
  while (!(await isUp())) await sleep(200, undefined, { signal })
}

export async function airflowCommand(args: string[], { port }: { port: number }): Promise<void> {
  // Taken before .env is applied: each task reads that file itself, so edits count at once and Airflow holds no key.
  const inherited = { ...process.env }
  const home = join((await realContext()).settings.home, 'airflow')
  await secretsIn(home)
  const start = await launcher(home, inherited)
  await using alone = await lockIfFree(join(home, 'airflow.lock'))
  if (!alone && args.length === 0)
    throw new UsageError(`Airflow is already running from ${home}. Stop it first.`)

  const logPath = join(home, 'airflow.log')
  await using logFile = await open(logPath, alone ? 'w' : 'a')
  const toLog = [logFile.fd, logFile.fd]
  const failure = (part: string) => new IncompleteError(`Airflow's ${part} failed. See ${logPath}.`)
  if (alone) {
    if (args.length === 0 && (await getPort({ host: LOOPBACK, port })) !== port)
      throw new UsageError(`Port ${port} is in use. Stop what uses it, or give another with --port.`)
    await configure(home, port)
    if ((await start(['db', 'migrate'], toLog).exitCode) !== 0) throw failure('database migration')
  }
  if (args.length > 0) {
    if ((await start(args, [1, 2]).exitCode) === 0) return
    throw new IncompleteError(`airflow ${args[0]} failed. Its messages are above.`)
  }

  await using running = new AsyncDisposableStack()
  const ended = new AbortController()
  running.defer(() => ended.abort())
  const stopped = untilStopped()
  const failed = partsOf(port).map(async (part) => {
    // Out of Ctrl-C's reach, because a scheduler that is signalled twice hangs.
    await running.adopt(start(part, toLog, { detached: true }), stop).exitCode
    throw failure(part[0] as string)
  })
  const url = `http://${LOOPBACK}:${port}`
  const announced = untilUp(url, ended.signal).then(() => {
    console.log(url)
    log(
      `Log in as ${AIRFLOW_USER}, with the password in ${join(home, PASSWORDS_FILE)}. Press Ctrl-C to stop.`,
    )
    return stopped
  })
  await Promise.race([stopped, announced, ...failed])
}
