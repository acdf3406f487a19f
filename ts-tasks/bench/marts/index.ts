/** Times the marts over a long history: a full build, small increments, and every card. */
import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { topSenders } from '../../src/cli/top-senders.js'
import { DEFAULT_PROJECT } from '../../src/config/project.js'
import { localSettings } from '../../src/config/settings.js'
import { Lake } from '../../src/lake/lake.js'
import { groupBy, sum } from '../../src/support/collections.js'
import { existingTables } from '../../src/warehouse/schema.js'
import { Warehouse } from '../../src/warehouse/warehouse.js'
import { ethlake, measure, median, rounded, secondsFor, type Tables } from '../tools.js'
import { timeCards } from './cards.js'
import { checkMarts } from './check.js'
import { FIRST_BLOCK, lastBlockOf, makeHistory, SPARE_BLOCKS } from './history.js'
import { loadBlocks } from './load.js'
import { busySeconds, type Statement, startStopwatch } from './stopwatch.js'

export interface MartsOptions {
  /** The data folder. A history that it has already is used again. */
  home: string
  transfers: number
  increments: number
  /** Whether to drop the marts that the folder has, and time a full build. */
  rebuild: boolean
}

interface Step {
  name: string
  seconds: number
  cpuSeconds: number
  statements: Statement[]
}

const INCREMENT_BLOCKS = 300
const SLOWEST_SHOWN = 15

const summed = (statements: Statement[]) => sum(statements.map(({ start, end }) => end - start))

/** Merges count too. Other work on the machine changes this less than it does any clock. */
async function cpuSecondsOf(warehouse: Warehouse): Promise<number> {
  const [row] = await warehouse.rows<{
    seconds: number
  }>(`SELECT sum(value) / 1e6 AS seconds FROM system.events
    WHERE event IN ('UserTimeMicroseconds', 'SystemTimeMicroseconds')`)
  return Number(row?.seconds)
}

/** The median of each figure, for steps of the same name. */
const summarise = (steps: Step[]) =>
  [...groupBy(steps, ({ name }) => name)].map(([step, group]) => {
    const middle = (figure: (step: Step) => number) => rounded(median(group.map(figure)))
    return {
      step,
      'wall s': middle(({ seconds }) => seconds),
      'ClickHouse busy s': middle(({ statements }) => busySeconds(statements)),
      'ClickHouse CPU s': middle(({ cpuSeconds }) => cpuSeconds),
      'statements summed s': middle(({ statements }) => summed(statements)),
      statements: middle(({ statements }) => statements.length),
    }
  })

function slowestNodes(steps: Step[]) {
  const byNode = steps.map(({ statements }) => groupBy(statements, ({ node }) => node ?? 'outside any model'))
  return [...new Set(byNode.flatMap((groups) => [...groups.keys()]))]
    .map((node) => ({
      node,
      seconds: rounded(median(byNode.map((groups) => summed(groups.get(node) ?? [])))),
    }))
    .sort((a, b) => b.seconds - a.seconds)
    .slice(0, SLOWEST_SHOWN)
}

/** Gives the last block that is loaded. */
async function ensureHistory(warehouse: Warehouse, lake: Lake, transfers: number): Promise<number> {
  const last = lastBlockOf(transfers)
  if ((await existingTables(warehouse)).size === 0) {
    console.error('marts: generating')
    const seconds = await secondsFor(async () => {
      await makeHistory(warehouse, transfers)
      await loadBlocks(warehouse, lake, [FIRST_BLOCK, last])
    })
    console.error(`marts: generated in ${Math.round(seconds)} s`)
  }
  const loaded = (await lake.record())?.wanted[0]?.[1] ?? 0
  if (loaded >= last && loaded < last + SPARE_BLOCKS / 2) return loaded
  throw new Error(
    'The kept folder holds other data, or is used up. Give the same --transfers, or a new folder.',
  )
}

export async function timeMarts({ home, transfers, increments, rebuild }: MartsOptions): Promise<Tables> {
  await mkdir(home, { recursive: true })
  const settings = localSettings(home)
  const lake = await Lake.open(settings)
  await using warehouse = await Warehouse.open(settings)
  let last = await ensureHistory(warehouse, lake, transfers)

  await using stopwatch = await startStopwatch(warehouse.server)
  const { url, username, password } = stopwatch.server
  await using watched = await Warehouse.open({ home, clickhouse: stopwatch.server })
  const env = { ETHLAKE_HOME: home, CLICKHOUSE_URL: url, CLICKHOUSE_CREDS: `${username}:${password}` }
  const step = async (name: string, work: () => Promise<unknown>): Promise<Step> => {
    console.error(`marts: ${name}`)
    stopwatch.take()
    const before = await cpuSecondsOf(warehouse)
    const seconds = await secondsFor(work)
    return {
      name,
      seconds,
      cpuSeconds: (await cpuSecondsOf(warehouse)) - before,
      statements: stopwatch.take(),
    }
  }
  const command = (name: string) => () => measure([...ethlake, name], home, env)

  if (rebuild) await warehouse.execute('DROP DATABASE IF EXISTS analytics SYNC')
  const build = await step(rebuild ? 'full build' : 'catching up', command('transform'))
  const [parts, wholes]: [Step[], Step[]] = [[], []]
  for (let i = 0; i < increments; i++, last += INCREMENT_BLOCKS) {
    await loadBlocks(warehouse, lake, [last + 1, last + INCREMENT_BLOCKS])
    const steps = [
      await step('then transform', command('transform')),
      await step('then the page', command('dashboard')),
      await step('then top senders', () =>
        topSenders(watched, lake, { settings, project: DEFAULT_PROJECT, isDemo: false }),
      ),
    ]
    parts.push(...steps)
    wholes.push({
      name: `${INCREMENT_BLOCKS} more blocks in all`,
      seconds: sum(steps.map(({ seconds }) => seconds)),
      cpuSeconds: sum(steps.map(({ cpuSeconds }) => cpuSeconds)),
      statements: steps.flatMap(({ statements }) => statements),
    })
  }
  await writeFile(join(home, 'statements.json'), JSON.stringify([build, ...parts]))
  return {
    'The history': [await checkMarts(warehouse, last)],
    Builds: summarise([build, ...parts, ...wholes]),
    'Slowest in the first build': slowestNodes([build]),
    'Slowest in an increment': slowestNodes(parts.filter(({ name }) => name === 'then transform')),
    'Cards, the slowest first': await timeCards(warehouse),
  }
}
