import { join } from 'node:path'
import { ALERTS } from '../../alerts/definitions.js'
import { metabaseSettings } from '../../config/settings.js'
import { DASHBOARDS } from '../../dashboard/definitions/index.js'
import type { Outcome } from '../../metabase/keeper.js'
import { type Plan, provision, type Report } from '../../metabase/provision.js'
import { digestOf, pageOf } from '../../metabase/questions.js'
import { signIn } from '../../metabase/sign-in.js'
import { lock } from '../../support/lock.js'
import { log, printable } from '../../support/log.js'
import { holdsOnlyDemo } from '../../warehouse/load.js'
import { checkReader, ensureReader } from '../../warehouse/reader.js'
import { Warehouse } from '../../warehouse/warehouse.js'
import { type Context, realContext } from '../context.js'

const OUTCOMES: Record<Outcome, string> = {
  created: 'created',
  updated: 'updated',
  retired: 'moved to the trash',
  unchanged: 'unchanged',
  spared: 'left as edited',
}

/** Metabase may be set up before the first run, but its driver needs the database to exist. */
async function describeModels(
  warehouse: Warehouse,
  { project, isDemo }: Context,
): Promise<Pick<Plan, 'symbols' | 'isMainnet'>> {
  const symbols = project.tokens.flatMap(({ symbol }) => symbol ?? []).sort()
  const expected = { symbols: symbols.length === project.tokens.length ? symbols : [], isMainnet: !isDemo }
  const query =
    "SELECT name FROM system.tables WHERE database = 'analytics' AND name IN ('stg_tokens', 'pipeline_health')"
  if ((await warehouse.rows(query)).length < 2) {
    await warehouse.execute('CREATE DATABASE IF NOT EXISTS analytics')
    log('The models are not built yet, so the cards will fail until "ethlake run" has built them')
    return expected
  }
  // Real data is about to replace it.
  if (!isDemo && (await holdsOnlyDemo(warehouse))) return expected
  const tokens = await warehouse.rows<{ symbol: string }>(
    'SELECT symbol FROM analytics.stg_tokens ORDER BY symbol',
  )
  const elsewhere = await warehouse.rows('SELECT 1 FROM analytics.pipeline_health WHERE chain_id != 1')
  return { symbols: tokens.map(({ symbol }) => symbol), isMainnet: elsewhere.length === 0 }
}

function print(url: string, { dashboards, outcomes }: Report): void {
  const byOutcome = Map.groupBy(outcomes.values(), ({ outcome }) => outcome as string)
  for (const { title } of byOutcome.get('spared') ?? []) log(`Left as edited in Metabase: ${title}`)
  for (const { id, name } of dashboards) console.log('%s', `${printable(name)}: ${url}/dashboard/${id}`)
  const counts = Object.entries(OUTCOMES).flatMap(([outcome, words]) =>
    byOutcome.has(outcome) ? `${byOutcome.get(outcome)?.length} ${words}` : [],
  )
  console.log(`Objects in Metabase: ${counts.join(', ')}`)
}

export async function metabaseCommand(): Promise<void> {
  const context = await realContext()
  const { settings, project } = context
  const target = metabaseSettings(settings)
  await using _ = await lock(join(settings.home, 'metabase.lock'))
  await using warehouse = await Warehouse.open(settings)
  const givenReader = target.reader && (await checkReader(warehouse, target.reader))
  await using metabase = await signIn(target)
  // Only after signing in, or a mistyped password would lock Metabase out of ClickHouse.
  const reader = givenReader ?? (await ensureReader(warehouse, target.password))
  const report = await provision(metabase, {
    ...(await describeModels(warehouse, context)),
    clickhouseUrl: target.clickhouseUrl,
    reader,
    pages: DASHBOARDS.map(pageOf),
    digests: ALERTS.map((alert) => digestOf(alert, project.alerts)),
    webhook: settings.alertWebhook,
  })
  if (!settings.alertWebhook) log("ALERT_WEBHOOK_URL is not set, so Metabase's alerts were left as they are")
  print(target.url, report)
}
