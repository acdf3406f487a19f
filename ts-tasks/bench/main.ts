// Runs the benchmarks and prints their tables. docs/performance.md has the method.
import { mkdtemp, rm } from 'node:fs/promises'
import { cpus, tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { pythonEnvironment } from '../src/support/python.js'
import { CASES, timeExtraction } from './extraction.js'
import { DENSITIES } from './free-plans/day.js'
import { onFreePlans } from './free-plans/index.js'
import { underLimits } from './limited.js'
import { timeMarts } from './marts/index.js'
import type { Tables } from './tools.js'

const { values: flags } = parseArgs({
  allowNegative: true,
  options: {
    only: { type: 'string' },
    runs: { type: 'string', default: '3' },
    // For the marts.
    transfers: { type: 'string', default: '10000000' },
    keep: { type: 'string' },
    rebuild: { type: 'boolean', default: true },
    // For the free plans.
    rush: { type: 'boolean', default: false },
    timestamps: { type: 'boolean', default: true },
    receipts: { type: 'boolean', default: true },
  },
})

function refuse(message: string): never {
  console.error(message)
  process.exit(2)
}

function countOf(flag: 'runs' | 'transfers', least: number, most: number): number {
  const count = Number(flags[flag])
  if (Number.isInteger(count) && count >= least && count <= most) return count
  refuse(`--${flag} takes a whole number from ${least} to ${most}, not "${flags[flag]}".`)
}

const [runs, transfers] = [countOf('runs', 1, 50), countOf('transfers', 10_000, 100_000_000)]
const cases = CASES.filter(({ name }) => !flags.only || name === flags.only)
const OTHERS: Record<string, (scratch: string) => Promise<Tables>> = {
  limited: async (scratch) => ({ "Under a provider's limits": await underLimits(scratch) }),
  marts: (scratch) =>
    timeMarts({
      home: resolve(flags.keep ?? join(scratch, 'marts')),
      transfers,
      increments: runs,
      rebuild: flags.rebuild,
    }),
  'free plans': (scratch) =>
    onFreePlans({ ...flags, density: DENSITIES[flags.rush ? 'rush' : 'usual'] }, scratch),
}
const names = [...CASES.map(({ name }) => name), ...Object.keys(OTHERS)]
if (flags.only && !names.includes(flags.only))
  refuse(`There is no benchmark "${flags.only}". Choose from "${names.join('", "')}".`)

function print(tables: Tables): void {
  for (const [title, rows] of Object.entries(tables).filter(([, rows]) => rows.length > 0)) {
    console.log(`\n${title}`)
    console.table(rows)
  }
}

await pythonEnvironment('runtime')
const scratch = await mkdtemp(join(tmpdir(), 'ethlake-bench-'))
console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}, runs: ${runs}`)
print(await timeExtraction(cases, runs, scratch))
for (const [name, benchmark] of Object.entries(OTHERS))
  if (!flags.only || name === flags.only) print(await benchmark(scratch))
await rm(scratch, { recursive: true, maxRetries: 10 })
