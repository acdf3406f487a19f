import type { Lake } from '../../lake/lake.js'
import { UsageError } from '../../support/errors.js'
import { checkConnection, currentBuild, hasMarts } from '../../warehouse/dbt.js'
import { assertSameLake, isLoaded } from '../../warehouse/load.js'
import type { Warehouse } from '../../warehouse/warehouse.js'
import type { Context } from '../context.js'

const RIGHTS = 'SELECT, INSERT, ALTER, CREATE DATABASE, CREATE TABLE, CREATE VIEW, DROP TABLE, DROP VIEW'

/** `lake` is left out where it has failed its own check. */
export async function* checkWarehouse(
  warehouse: Warehouse,
  { project }: Context,
  lake?: Lake,
): AsyncGenerator<string> {
  const { url, username } = warehouse.server
  const [server] = await warehouse.rows<{ version: string }>('SELECT version() AS version')
  yield `ClickHouse ${server?.version}, ${warehouse.isEmbedded ? 'embedded' : `at ${url}`}`
  for (const database of ['eth_raw', 'analytics']) {
    const answer = await warehouse.stream(`CHECK GRANT ${RIGHTS} ON ${database}.*`, 'TabSeparated')
    if ((await answer.toArray()).join('').trim() === '1') continue
    throw new UsageError(`The user "${username}" lacks rights. It needs: GRANT ${RIGHTS} ON ${database}.*`)
  }
  const record = await lake?.record()
  if (lake) await assertSameLake(warehouse, lake, record)
  if (lake && record)
    yield (await isLoaded(warehouse, lake, project))
      ? 'is equal to the lake'
      : 'is behind the lake, until "ethlake load"'
}

export async function* checkDbt(warehouse: Warehouse, { settings }: Context): AsyncGenerator<string> {
  await checkConnection(warehouse, settings.home)
  yield 'starts and reaches the warehouse'
  if (await currentBuild(warehouse)) yield 'the models are up to date'
  else
    yield (await hasMarts(warehouse))
      ? 'the models are out of date, until "ethlake transform"'
      : 'the models are not built yet'
}
