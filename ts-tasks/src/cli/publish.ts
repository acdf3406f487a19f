/** From the lake to what people see. */

import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { pathToFileURL } from 'node:url'
import { writeDashboard } from '../dashboard/index.js'
import type { Lake } from '../lake/lake.js'
import { log } from '../support/log.js'
import { transform } from '../warehouse/dbt.js'
import { load } from '../warehouse/load.js'
import type { Warehouse } from '../warehouse/warehouse.js'
import type { Context } from './context.js'

/** About what a second build would cost. */
const WORTH_WAITING_MS = 10_000

export async function buildMarts(warehouse: Warehouse, { settings, isDemo }: Context): Promise<void> {
  await transform(warehouse, settings.home)
  const path = join(settings.home, 'dashboard.html')
  await writeDashboard(warehouse, { path, isDemo })
  log(`The dashboard is at ${pathToFileURL(path)}`)
}

export async function publish(warehouse: Warehouse, lake: Lake, context: Context): Promise<void> {
  await load(warehouse, lake, context.project)
  await buildMarts(warehouse, context)
}

/** Publishes once the receipts are in. If they are slow or fail, it first publishes what the logs alone give. */
export async function publishAround(receipts: Promise<void>, publishAll: () => Promise<void>): Promise<void> {
  const areIn = receipts.then(
    () => true,
    () => false,
  )
  if (!(await Promise.race([areIn, sleep(WORTH_WAITING_MS, false, { ref: false })]))) await publishAll()
  await receipts
  await publishAll()
}
