/** A copy of the package whose dbt project ends at `wbtc_flows`. It builds in a third of the time, for tests of the lake. */
import { cpSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { packagePath } from '../../src/support/paths.js'

const MODELS =
  /^(sources\.yml|(stg_(logs|erc20_transfers|tokens)|raw_ethereum_logs|token_senders|wbtc_flows|pipeline_coverage)\.sql)$/
/** Just enough for a page whose cards are all empty. */
const STAND_INS = {
  daily_activity:
    "'WBTC' as token, today() as day, 1 as first_block, 1 as last_block, true as is_partial_day",
  pipeline_health: '1 as chain_id, 1 as last_block, now() as first_block_time, now() as last_block_time',
}

export const flowsOnlyPackage = () => join(process.env.ETHLAKE_TEST_ROOT, 'flows-only')

export function makeFlowsOnlyPackage() {
  const at = (...parts) => join(flowsOnlyPackage(), ...parts)
  const filter = (path) => !/dbt\/(models|tests)\/.*\.\w+$/.test(path) || MODELS.test(basename(path))
  for (const name of ['dist', 'dbt']) cpSync(packagePath(name), at(name), { recursive: true, filter })
  for (const name of ['node_modules', 'package.json', 'python', '.python-version'])
    symlinkSync(packagePath(name), at(name))
  for (const [model, columns] of Object.entries(STAND_INS))
    writeFileSync(at('dbt/models', `${model}.sql`), `select ${columns}`)
  for (const card of readdirSync(at('dbt/cards'))) writeFileSync(at('dbt/cards', card), 'select 1 where 0')
}
