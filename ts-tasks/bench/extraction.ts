/** Times `extract logs` beside cryo, and then the commands that follow it. */
import { mkdtemp, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { WBTC } from '../src/config/mainnet.js'
import { logsInRange } from './chain.js'
import {
  ethlake,
  extractLogs,
  inspect,
  measure,
  median,
  python,
  rangeOf,
  rounded,
  startNode,
  type Tables,
  type Usage,
} from './tools.js'

export const CASES = [
  { name: '10 thousand', logsPerBlock: 2, blocks: 5000 },
  { name: '1 million, sparse', logsPerBlock: 2, blocks: 500_000 },
  { name: '1 million', logsPerBlock: 100, blocks: 10_000 },
  { name: '10 million', logsPerBlock: 100, blocks: 100_000 },
]

/** cryo's Python package, which runs its Rust core. It only counts the chunks that fail, so that count is the exit code. */
function cryo(range: string, url: string): string[] {
  const settings = `blocks=['${range}'], contract=['${WBTC.address}'], rpc='${url}', output_dir='.', verbose=False,
    inner_request_size=1000, include_columns=['block_hash']`
  return [python, '-c', `import cryo; exit(cryo.freeze('logs', ${settings})['n_errored'])`]
}

/** Seconds for each later stage, on the lake that `extract` has just written. */
async function timeStages(folder: string, url: string, range: string) {
  const stages = {
    load: ['load'],
    transform: ['transform'],
    query: ['query', 'SELECT * FROM analytics.wbtc_flows ORDER BY total_wbtc DESC LIMIT 10'],
    'first run': ['run', '--blocks', range],
    'run, nothing new': ['run', '--blocks', range],
    status: ['status'],
    verify: ['verify'],
    '--help': ['--help'],
  }
  const seconds: Record<string, number> = {}
  for (const [name, args] of Object.entries(stages))
    seconds[name] = rounded((await measure([...ethlake, ...args], folder, { RPC_URL: url })).seconds)
  // That run only marks the models as built.
  delete seconds['first run']
  return seconds
}

export async function timeExtraction(cases: typeof CASES, times: number, scratch: string): Promise<Tables> {
  const extraction: object[] = []
  const stages: object[] = []
  for (const { name, ...shape } of cases) {
    await using node = await startNode(shape)
    const { url } = node
    const range = rangeOf(shape)
    const logs = logsInRange(shape)
    const contestants = [
      { tool: 'ethlake', command: extractLogs(shape) },
      { tool: 'cryo', command: cryo(range, url) },
    ].map((contestant) => ({ ...contestant, runs: [] as Usage[], folder: '' }))

    for (let run = 0; run < times; run++) {
      for (const contestant of contestants) {
        console.error(`${name}: ${contestant.tool}, run ${run + 1}`)
        if (contestant.folder) await rm(contestant.folder, { recursive: true })
        contestant.folder = await mkdtemp(join(scratch, 'run-'))
        contestant.runs.push(await measure(contestant.command, contestant.folder, { RPC_URL: url }))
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
  return { 'Extracting logs': extraction, 'The other commands': stages }
}
