import { existsSync, mkdtempSync, readdirSync, realpathSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DuckDBInstance } from '@duckdb/node-api'
import { execa } from 'execa'
import { expect } from 'vitest'
import { packagePath } from '../../src/support/paths.js'
import { flowsOnlyPackage } from './flows-only.js'
import { warmPython } from './warm-dbt.js'

export const tempFolder = () => realpathSync(mkdtempSync(join(process.env.ETHLAKE_TEST_ROOT, 'w-')))

/** This machine's settings for npm, without those by which `npm test` ties it to the project. */
export const npmEnvironment = () =>
  Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^npm_(lifecycle|package|command|config_local_prefix)|^NODE_ENV$/.test(name),
    ),
  )

const EXTRACTED_FILE = /^(?!contract_reads|pools|swap_receipts).*\.parquet$/

/** An empty folder in which the built command runs with only the given settings. */
export function workspace(settings = {}, root = packagePath()) {
  const folder = tempFolder()
  const { PATH, HOME, XDG_CACHE_HOME } = process.env
  const env = {
    PATH,
    HOME,
    XDG_CACHE_HOME,
    AWS_EC2_METADATA_DISABLED: 'true',
    ETHLAKE_PYTHON: warmPython(),
    NODE_COMPILE_CACHE: join(process.env.ETHLAKE_TEST_ROOT, 'compiled'),
    ...settings,
  }
  const lake = join(folder, '.ethlake/lake')

  /** A string is split at spaces. Gives the outcome whatever the exit code. */
  const attempt = (args, more = {}, options = {}) =>
    execa(
      process.execPath,
      [join(root, 'dist/ethlake.js'), ...(typeof args === 'string' ? args.split(' ') : args)],
      {
        cwd: folder,
        env: { ...env, ...more },
        extendEnv: false,
        reject: false,
        ...options,
      },
    )

  async function run(args, more = {}) {
    const result = await attempt(args, more)
    expect(result.exitCode, `${args}\n${result.stderr}\n${result.stdout}`).toBe(0)
    return result
  }

  async function query(sql) {
    const { stdout } = await run(['query', sql, '--format', 'JSONEachRow'])
    return stdout ? stdout.split('\n').map((line) => JSON.parse(line)) : []
  }

  return {
    folder,
    lake,
    env,
    attempt,
    run,
    query,
    value: async (sql) => Object.values((await query(sql))[0])[0],
    status: async () => JSON.parse((await run('status --json')).stdout),
    write: (name, content) => writeFileSync(join(folder, name), content),
    files: (pattern = EXTRACTED_FILE, under = lake) =>
      existsSync(under)
        ? readdirSync(under, { recursive: true })
            .filter((name) => pattern.test(name))
            .sort()
        : [],
    read: (glob) => duck(`FROM '${join(lake, glob)}'`),
  }
}

export const flowsWorkspace = (settings) => workspace(settings, flowsOnlyPackage())

const duckdb = DuckDBInstance.create(':memory:', { autoinstall_known_extensions: 'false' })

/** Rows as DuckDB reads them, with bytes as 0x text. */
export async function duck(sql) {
  const connection = await (await duckdb).connect()
  const rows = (await connection.runAndReadAll(sql)).getRowObjectsJS()
  connection.closeSync()
  const plain = (value) => (value instanceof Uint8Array ? `0x${Buffer.from(value).toString('hex')}` : value)
  return rows.map((row) =>
    Object.fromEntries(Object.entries(row).map(([name, value]) => [name, plain(value)])),
  )
}

/** The block ranges in files' names. */
export const rangesOf = (files) => files.map((name) => /__(\d+)_to_(\d+)\./.exec(name).slice(1).map(Number))
