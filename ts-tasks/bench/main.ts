// Times `extract logs` beside cryo, and then the commands that follow it. docs/performance.md has the method.
import { mkdtemp, readdir, rm, stat } from 'node:fs/promises'
import { cpus, tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import type { Readable } from 'node:stream'
import { parseArgs } from 'node:util'
import { DuckDBInstance } from '@duckdb/node-api'
import { execa } from 'execa'
import { WBTC } from '../src/config/wbtc.js'
import { sum } from '../src/support/collections.js'
import { packagePath } from '../src/support/paths.js'
import { pythonEnvironment } from '../src/support/python.js'
import { startTethered } from '../src/support/tether.js'
import { FIRST_BLOCK, logsInRange } from './chain.js'

interface Usage {
  seconds: number
  cpuSeconds: number
  peakBytes: number
}

const CASES = [
  { name: '10 thousand', logsPerBlock: 2, blocks: 5000 },
  { name: '1 million, sparse', logsPerBlock: 2, blocks: 500_000 },
  { name: '1 million', logsPerBlock: 100, blocks: 10_000 },
  { name: '10 million', logsPerBlock: 100, blocks: 100_000 },
]
const { values: flags } = parseArgs({
  options: { runs: { type: 'string', default: '3' }, only: { type: 'string' } },
})

const python = join(await pythonEnvironment('bench'), 'python')
await pythonEnvironment('runtime')
const ethlake = [process.execPath, packagePath('dist/ethlake.js')]
const duckdb = await (await DuckDBInstance.create()).connect()

async function measure(command: string[], cwd: string, rpcUrl: string): Promise<Usage> {
  const { PATH, HOME, XDG_CACHE_HOME } = process.env
  const options = { cwd, extendEnv: false, env: { PATH, HOME, XDG_CACHE_HOME, RPC_URL: rpcUrl } }
  return JSON.parse(
    (await execa(python, [packagePath('ts-tasks/bench/measure.py'), ...command], options)).stdout,
  )
}

/** cryo's Python package, which runs its Rust core. It only counts the chunks that fail, so that count is the exit code. */
function cryo(range: string, url: string): string[] {
  const settings = `blocks=['${range}'], contract=['${WBTC.address}'], rpc='${url}', output_dir='.', verbose=False,
    inner_request_size=1000, include_columns=['block_hash']`
  return [python, '-c', `import cryo; exit(cryo.freeze('logs', ${settings})['n_errored'])`]
}

/** Proof that both wrote the same rows, and the space that they took. */
async function inspect(folder: string) {
  const names = (await readdir(folder, { recursive: true })).filter((name) => name.endsWith('.parquet'))
  const sizes = await Promise.all(names.map(async (name) => (await stat(join(folder, name))).size))
  const query = `SELECT count(*), sum(hash(block_number, block_hash, transaction_index, log_index, transaction_hash, address,
    topic0, topic1, topic2, topic3, data)) FROM read_parquet($files)`
  const [rows, checksum] =
    (await duckdb.runAndReadAll(query, { files: `${folder}/**/*.parquet` })).getRows()[0] ?? []
  return { rows: Number(rows), checksum: String(checksum), bytes: sum(sizes) }
}

const median = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] as number
const rounded = (value: number, digits = 2) => Number(value.toFixed(digits))

/** Seconds for each later stage, on the lake that `extract` has just written. */
async function timeStages(folder: string, url: string, range: string) {
  const stages = {
    load: ['load'],
    transform: ['transform'],
    query: ['query', 'SELECT * FROM analytics.wbtc_flows ORDER BY total_wbtc DESC LIMIT 10'],
    'first run': ['run', '--blocks', range],
    'run, nothing new': ['run', '--blocks', range],
    status: ['status'],
    '--help': ['--help'],
  }
  const seconds: Record<string, number> = {}
  for (const [name, args] of Object.entries(stages))
    seconds[name] = rounded((await measure([...ethlake, ...args], folder, url)).seconds)
  // That run only marks the models as built.
  delete seconds['first run']
  return seconds
}

const extraction: object[] = []
const stages: object[] = []
const scratch = await mkdtemp(join(tmpdir(), 'ethlake-bench-'))
for (const { name, blocks, ...shape } of CASES.filter((each) => !flags.only || each.name === flags.only)) {
  const nodeArgs = [...process.execArgv, packagePath('ts-tasks/bench/node.ts'), JSON.stringify(shape)]
  await using node = startTethered(process.execPath, nodeArgs, { outputs: ['pipe', 2] })
  const url: string = (
    await createInterface(node.process.stdout as Readable)
      [Symbol.asyncIterator]()
      .next()
  ).value
  const range = `${FIRST_BLOCK}:${FIRST_BLOCK + blocks}`
  const logs = logsInRange(shape, blocks)
  const contestants = [
    {
      tool: 'ethlake',
      command: [...ethlake, 'extract', 'logs', '--blocks', range, '--contract', WBTC.address],
    },
    { tool: 'cryo', command: cryo(range, url) },
  ].map((contestant) => ({ ...contestant, runs: [] as Usage[], folder: '' }))

  for (let run = 0; run < Number(flags.runs); run++) {
    for (const contestant of contestants) {
      console.error(`${name}: ${contestant.tool}, run ${run + 1}`)
      if (contestant.folder) await rm(contestant.folder, { recursive: true })
      contestant.folder = await mkdtemp(join(scratch, 'run-'))
      contestant.runs.push(await measure(contestant.command, contestant.folder, url))
    }
  }
  const checksums = new Set<string>()
  for (const { tool, runs, folder } of contestants) {
    const { rows, checksum, bytes } = await inspect(folder)
    if (rows !== logs) throw new Error(`${tool} wrote ${rows} rows, but the chain has ${logs}`)
    if (checksums.add(checksum).size > 1) throw new Error('The tools wrote different rows')
    const seconds = median(runs.map((usage) => usage.seconds))
    extraction.push({
      logs: name,
      tool,
      seconds: rounded(seconds),
      'logs/s': Math.round(logs / seconds),
      'CPU s': rounded(median(runs.map((usage) => usage.cpuSeconds))),
      'peak MB': Math.round(Math.max(...runs.map((usage) => usage.peakBytes)) / 1e6),
      'bytes/log': rounded(bytes / logs, 0),
    })
  }
  stages.push({ logs: name, ...(await timeStages(contestants[0]?.folder ?? '', url, range)) })
}
await rm(scratch, { recursive: true, maxRetries: 10 })

console.log(
  `${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}, runs of each extraction: ${flags.runs}`,
)
console.table(extraction)
console.table(stages)
