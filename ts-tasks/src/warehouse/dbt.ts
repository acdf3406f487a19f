import { addAbortListener } from 'node:events'
import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { fingerprint } from '../support/digest.js'
import { IncompleteError, UsageError } from '../support/errors.js'
import { log } from '../support/log.js'
import { packagePath } from '../support/paths.js'
import { pythonEnvironment } from '../support/python.js'
import { startTethered } from '../support/tether.js'
import { takeTurn } from './dbt-turn.js'
import { AUDIT_PREFIX, COMMITS, existingTables } from './schema.js'
import type { Warehouse } from './warehouse.js'

const PROJECT = packagePath('dbt')
const MARKER = 'analytics._transformed'
/** Unit tests check the SQL, not the data, so they belong to development. Slow tests grow with the history. */
const BUILD = ['build', '--exclude-resource-type', 'unit_test', '--exclude', 'tag:slow']

/** The right to run dbt, which ends if `signal` aborts. */
interface Turn {
  warehouse: Warehouse
  home: string
  signal: AbortSignal
}

async function runDbt({ warehouse, home, signal }: Turn, args: string[], stdout: 1 | 2): Promise<void> {
  const { url, username, password } = warehouse.server
  const { protocol, hostname, port } = new URL(url)
  const isSecure = protocol === 'https:'
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(ETH_)?RPC_URL$|^(CLICKHOUSE|AWS|METABASE|ALERT)_/.test(name),
  )
  const env = {
    ...Object.fromEntries(inherited),
    CLICKHOUSE_HOST: hostname,
    CLICKHOUSE_PORT: port || (isSecure ? '443' : '80'),
    CLICKHOUSE_SECURE: String(isSecure),
    CLICKHOUSE_USER: username,
    // dbt hides variables with this prefix in all that it prints.
    DBT_ENV_SECRET_CLICKHOUSE_PASSWORD: password,
    DBT_PROJECT_DIR: PROJECT,
    DBT_PROFILES_DIR: PROJECT,
    DBT_TARGET_PATH: join(home, 'dbt', 'target'),
    DBT_LOG_PATH: join(home, 'dbt', 'logs'),
    DBT_USE_COLORS: String(Boolean((stdout === 1 ? process.stdout : process.stderr).isTTY)),
    DBT_SEND_ANONYMOUS_USAGE_STATS: 'false',
    DO_NOT_TRACK: '1',
    ...(warehouse.isEmbedded && { no_proxy: hostname }),
  }
  const dbt = join(await pythonEnvironment('runtime'), 'dbt')
  const program = startTethered(dbt, args, { env, outputs: [stdout, 2] })
  using _ = addAbortListener(signal, () => program[Symbol.asyncDispose]())
  const code = await program.exitCode
  signal.throwIfAborted()
  if (code === 0) return
  // dbt exits with 2 when it cannot even start, which without --quiet means that the user's arguments are at fault.
  const Failure = code === 2 && !args.includes('--quiet') ? UsageError : IncompleteError
  throw new Failure(`dbt ${args[0]} failed. Its messages are above, and its log is in ${env.DBT_LOG_PATH}.`)
}

/** Changes nothing in the models, so it needs no turn. */
export const checkConnection = (warehouse: Warehouse, home: string): Promise<void> =>
  runDbt({ warehouse, home, signal: new AbortController().signal }, ['debug', '--connection', '--quiet'], 2)

async function projectFiles(): Promise<string[]> {
  const names = (await readdir(PROJECT, { recursive: true })).filter((name) =>
    /^(?!target|logs).*\.(sql|yml|csv)$/.test(name),
  )
  return Promise.all(names.sort().map(async (name) => name + (await readFile(join(PROJECT, name), 'utf8'))))
}

async function definitions(warehouse: Warehouse, database: string): Promise<unknown> {
  return warehouse.rows(`SELECT name, create_table_query, if(engine = 'View', '', toString(uuid)) AS id FROM system.tables
    WHERE database = '${database}' AND concat(database, '.', name) != '${MARKER}' AND NOT startsWith(name, '${AUDIT_PREFIX}')
    ORDER BY name`)
}

/** Everything that the models are a function of. */
const inputs = async (warehouse: Warehouse) => [
  await projectFiles(),
  await definitions(warehouse, 'eth_raw'),
  await warehouse.rows(
    `SELECT count() AS commits, groupBitXor(cityHash64(dataset, bucket, load_id)) AS ids FROM ${COMMITS}`,
  ),
]

const stateOf = async (warehouse: Warehouse, given: unknown) =>
  fingerprint([given, await definitions(warehouse, 'analytics')])

/** Whether the models have ever been built. */
export async function hasMarts(warehouse: Warehouse): Promise<boolean> {
  const [health] = await warehouse.rows<{ result: number }>('EXISTS TABLE analytics.pipeline_health')
  return Boolean(health?.result)
}

/** Names the last whole build, unless its inputs or its outputs have changed since. The marker's comment holds the name. */
export async function currentBuild(warehouse: Warehouse): Promise<string | undefined> {
  if (!(await existingTables(warehouse)).has(COMMITS)) return undefined
  const state = await stateOf(warehouse, await inputs(warehouse))
  const marked = `SELECT 1 FROM system.tables WHERE database = 'analytics' AND concat(database, '.', name) = '${MARKER}' AND comment = '${state}'`
  return (await warehouse.rows(marked)).length > 0 ? state : undefined
}

/** `flags` must leave out no model and no test, since the marker vouches for them all. */
async function buildAll(turn: Turn, flags: string[]): Promise<void> {
  const { warehouse } = turn
  const before = await inputs(warehouse)
  await runDbt(turn, [...BUILD, ...flags], 2)
  await warehouse.execute(
    `CREATE OR REPLACE VIEW ${MARKER} AS (SELECT 1) COMMENT '${await stateOf(warehouse, before)}'`,
  )
}

async function buildIfChanged(turn: Turn): Promise<void> {
  if (await currentBuild(turn.warehouse)) return log('The models are up to date')
  log('Building and testing the models with dbt')
  await buildAll(turn, ['--quiet', '--no-write-json'])
}

/** With no `args`, builds and tests the models if anything has changed. Otherwise passes them to dbt. */
export async function transform(warehouse: Warehouse, home: string, args?: string[]): Promise<void> {
  if (!(await existingTables(warehouse)).has('eth_raw.coverage')) {
    throw new IncompleteError(
      'The warehouse has not been loaded. Use "ethlake load" or "ethlake run" first, or wait for the DAG s3_to_clickhouse.',
    )
  }
  await using held = await takeTurn(warehouse, home)
  const turn = { warehouse, home, signal: held.signal }
  if (!args) return await buildIfChanged(turn)
  if (args.every((flag) => flag === '--full-refresh')) return await buildAll(turn, args)
  const namesCommand = args[0] !== undefined && !args[0].startsWith('-')
  await runDbt(turn, namesCommand ? args : [...BUILD, ...args], namesCommand ? 1 : 2)
}
