/** Times a new user's first `ethlake run` on each free plan. The runs mostly wait, so they go side by side. */
import { existsSync } from 'node:fs'
import { mkdtemp } from 'node:fs/promises'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { execa } from 'execa'
import { localSettings } from '../../src/config/settings.js'
import { Warehouse } from '../../src/warehouse/warehouse.js'
import { ethlake, optionsFor, type Tables } from '../tools.js'
import { Chain } from './chain.js'
import { Day, type Density } from './day.js'
import { PLANS, type Plan } from './plans.js'
import { startProvider } from './provider.js'
import { State } from './state.js'

export interface FreePlanOptions {
  density: Density
  /** Whether logs come with `blockTimestamp`. */
  timestamps: boolean
  /** Otherwise each run is stopped at its first dashboard. */
  receipts: boolean
}

const POLL_MS = 250

async function checkMarts(home: string, { counts }: Day, hasReceipts: boolean): Promise<void> {
  await using warehouse = await Warehouse.open(localSettings(home))
  const [found] = await warehouse.rows<Record<string, string>>(`SELECT
    (SELECT count() FROM analytics.token_transfers) AS transfers,
    (SELECT count() FROM analytics.dex_trades) AS trades,
    (SELECT uniqExact(transaction_hash) FROM eth_raw.swap_receipts) AS swapTransactions`)
  for (const [name, count] of Object.entries(counts)) {
    if (Number(found?.[name]) === count || (name === 'swapTransactions' && !hasReceipts)) continue
    throw new Error(`${name}: the warehouse has ${found?.[name]}, but the chain has ${count}`)
  }
}

async function firstRun(
  plan: Plan,
  chain: Chain,
  state: State,
  { receipts }: FreePlanOptions,
  scratch: string,
) {
  await using provider = await startProvider(plan, chain, state)
  const { meter } = provider
  const home = await mkdtemp(join(scratch, 'run-'))
  const start = performance.now()
  const secondsAt = (moment = performance.now()) => Math.round((moment - start) / 1000)
  const [node, ...script] = ethlake
  const run = execa(node as string, [...script, 'run'], {
    ...optionsFor(home, { RPC_URL: provider.url, ETHLAKE_HOME: home }),
    reject: false,
    *stderr(line: unknown) {
      console.error(`${plan.name}, ${secondsAt()} s, ${meter.credits} credits: ${line}`)
      yield line
    },
  })
  const hasEnded = () => Promise.race([run.then(() => true), sleep(POLL_MS, false)])
  const page = join(home, 'dashboard.html')
  while (!existsSync(page) && !(await hasEnded()));
  const first = { 'first dashboard s': secondsAt(), 'credits by then': meter.credits }
  if (!receipts) run.kill()
  const { failed, message } = await run
  if (!existsSync(page) || (receipts && failed)) throw new Error(`${plan.name}: ${message}`)
  const rest = receipts && {
    'receipts in s': secondsAt(meter.taken.get('eth_getTransactionReceipt')?.lastAt),
    'finished s': secondsAt(),
    credits: meter.credits,
  }
  await checkMarts(home, chain.day, receipts)
  const calls = Object.fromEntries([...meter.taken].map(([method, { calls }]) => [method.slice(4), calls]))
  return {
    times: { plan: plan.name, ...first, ...rest },
    calls: { plan: plan.name, throttled: meter.throttled, ...calls },
  }
}

export async function onFreePlans(options: FreePlanOptions, scratch: string): Promise<Tables> {
  console.error('free plans: generating')
  const day = new Day(options.density)
  const [chain, state] = [new Chain(day, options.timestamps), new State(day)]
  const runs = await Promise.all(PLANS.map((plan) => firstRun(plan, chain, state, options, scratch)))
  return {
    'The day': [{ ...day.counts, accounts: day.changes.size }],
    'A first run on a free plan': runs.map(({ times }) => times),
    'Its calls': runs.map(({ calls }) => calls),
  }
}
