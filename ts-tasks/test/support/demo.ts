/** One run of the demo for all test files, and the means to hold other marts against its own. */
import { cpSync, existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { lock } from '../../src/support/lock.js'
import { packagePath } from '../../src/support/paths.js'
import { embeddedFiles } from '../../src/warehouse/embedded-shared.js'
import { Warehouse } from '../../src/warehouse/warehouse.js'
import { workspace } from './workspace.js'

/** A workspace as `ethlake start` leaves it, with no settings. */
export async function demoWorkspace() {
  const shared = join(process.env.ETHLAKE_TEST_ROOT, 'demo')
  await using _ = await lock(`${shared}.lock`)
  if (!existsSync(shared)) {
    const first = workspace()
    const { stdout, stderr } = await first.run('start')
    writeFileSync(`${shared}.json`, JSON.stringify({ stdout, stderr }))
    await using __ = await lock(embeddedFiles(join(first.folder, '.ethlake/demo/clickhouse')).serverLock)
    renameSync(join(first.folder, '.ethlake'), shared)
  }
  const space = workspace()
  cpSync(shared, join(space.folder, '.ethlake'), { recursive: true, verbatimSymlinks: true })
  return {
    ...space,
    home: join(space.folder, '.ethlake/demo'),
    printed: JSON.parse(readFileSync(`${shared}.json`, 'utf8')),
  }
}

/** These tell how the lake was filled and how long ago, rather than what it holds. */
const ABOUT_THE_RUN = ['pipeline_checks', 'pipeline_health']
const MARTS = readdirSync(packagePath('dbt/models/marts'), { recursive: true })
  .filter((name) => name.endsWith('.sql'))
  .map((name) => basename(name, '.sql'))
  .filter((name) => !ABOUT_THE_RUN.includes(name))

/** Every row of every mart, as sorted text. Floats are rounded, since their sums depend on the order. */
export async function martsIn(settings) {
  await using warehouse = await Warehouse.open(settings)
  const rounded = (_, value) =>
    typeof value === 'number' && !Number.isInteger(value) ? +value.toPrecision(9) : value
  const marts = {}
  for (const mart of MARTS) {
    const rows = await warehouse.rows(`SELECT * EXCEPT '^_' FROM analytics.${mart}`)
    marts[mart] = rows.map((row) => JSON.stringify(row, rounded)).sort()
  }
  return marts
}
