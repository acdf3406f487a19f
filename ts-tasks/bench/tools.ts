/** Starting the node, timing a command, and reading what it wrote. */
import { readdir, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import type { Readable } from 'node:stream'
import { DuckDBInstance } from '@duckdb/node-api'
import { execa } from 'execa'
import { WBTC } from '../src/config/mainnet.js'
import { sum } from '../src/support/collections.js'
import { packagePath } from '../src/support/paths.js'
import { pythonEnvironment } from '../src/support/python.js'
import { startTethered } from '../src/support/tether.js'
import { FIRST_BLOCK, type Shape } from './chain.js'

export interface Usage {
  seconds: number
  cpuSeconds: number
  peakBytes: number
}

/** Results, by their titles. */
export type Tables = Record<string, object[]>

export const python = join(await pythonEnvironment('bench'), 'python')
export const ethlake = [process.execPath, packagePath('dist/ethlake.js')]
const duckdb = await (await DuckDBInstance.create()).connect()

export const rangeOf = ({ blocks }: Shape): string => `${FIRST_BLOCK}:${FIRST_BLOCK + blocks}`

export const extractLogs = (shape: Shape): string[] => [
  ...ethlake,
  'extract',
  'logs',
  '--blocks',
  rangeOf(shape),
  '--contract',
  WBTC.address,
]

export async function startNode(shape: Shape): Promise<{ url: string } & AsyncDisposable> {
  const args = [...process.execArgv, packagePath('ts-tasks/bench/node.ts'), JSON.stringify(shape)]
  const node = startTethered(process.execPath, args, { outputs: ['pipe', 2] })
  const lines = createInterface(node.process.stdout as Readable)[Symbol.asyncIterator]()
  return { url: (await lines.next()).value as string, [Symbol.asyncDispose]: node[Symbol.asyncDispose] }
}

/** A command gets these settings, and none of the user's. */
export function optionsFor(cwd: string, settings: Record<string, string>) {
  const { PATH, HOME, XDG_CACHE_HOME } = process.env
  return { cwd, extendEnv: false, env: { PATH, HOME, XDG_CACHE_HOME, ...settings } }
}

export async function measure(
  command: string[],
  cwd: string,
  settings: Record<string, string>,
): Promise<Usage> {
  const { stdout } = await execa(
    python,
    [packagePath('ts-tasks/bench/measure.py'), ...command],
    optionsFor(cwd, settings),
  )
  return JSON.parse(stdout)
}

/** Proof of which rows a tool wrote, and the space that they took. */
export async function inspect(folder: string) {
  const names = (await readdir(folder, { recursive: true })).filter((name) => name.endsWith('.parquet'))
  const sizes = await Promise.all(names.map(async (name) => (await stat(join(folder, name))).size))
  const query = `SELECT count(*), sum(hash(block_number, block_hash, transaction_index, log_index, transaction_hash, address,
    topic0, topic1, topic2, topic3, data)) FROM read_parquet($files)`
  const [rows, checksum] =
    (await duckdb.runAndReadAll(query, { files: `${folder}/**/*.parquet` })).getRows()[0] ?? []
  return { rows: Number(rows), checksum: String(checksum), bytes: sum(sizes), files: names.length }
}

export const rounded = (value: number, digits = 2): number => Number(value.toFixed(digits))

export const median = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] as number

export async function secondsFor(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now()
  await work()
  return (performance.now() - start) / 1000
}
