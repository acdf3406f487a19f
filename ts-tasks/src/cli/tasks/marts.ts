/** The steps of `s3_to_clickhouse`. */
import { sendAlerts } from '../../alerts/send.js'
import { DamagedFileError } from '../../lake/lake.js'
import { messageOf } from '../../support/errors.js'
import { log } from '../../support/log.js'
import { currentBuild, hasMarts } from '../../warehouse/dbt.js'
import { assertSameLake, isLoaded, load } from '../../warehouse/load.js'
import { Warehouse } from '../../warehouse/warehouse.js'
import { buildMarts } from '../publish.js'
import { markDamage } from '../session.js'
import { type Task, type TaskContext, type TaskResult, taskContext } from './task.js'

export const NO_LAKE = { skipped: 'Nothing has been extracted yet' }

/** False where the warehouse cannot be asked, so that its faults are left for its own DAG to report. */
export async function isPublished({ settings, lake, project }: TaskContext): Promise<boolean> {
  if (!Warehouse.exists(settings)) return false
  try {
    await using warehouse = await Warehouse.open(settings)
    return (await isLoaded(warehouse, lake, project)) && (await currentBuild(warehouse)) !== undefined
  } catch (error) {
    log(messageOf(error))
    return false
  }
}

async function inWarehouse(
  context: TaskContext,
  step: (warehouse: Warehouse) => Promise<TaskResult>,
): Promise<TaskResult> {
  const record = await context.lake.record()
  if (!record) return NO_LAKE
  await using warehouse = await Warehouse.open(context.settings)
  await assertSameLake(warehouse, context.lake, record)
  return await step(warehouse)
}

export const loadTask: Task = async () => {
  const context = await taskContext()
  const { lake, project } = context
  return inWarehouse(context, async (warehouse) => {
    if (await isLoaded(warehouse, lake, project))
      return { skipped: 'The warehouse already has all that is in the lake' }
    await load(warehouse, lake, project).catch(async (error) => {
      // The next run of `eth_to_s3` then fetches the file again.
      if (error instanceof DamagedFileError) await markDamage(lake)
      throw error
    })
    return {}
  })
}

export const transformTask: Task = async () => {
  const context = await taskContext()
  return inWarehouse(context, async (warehouse) => {
    const wasCurrent = await currentBuild(warehouse)
    // Even so, since an earlier try may have ended between the build and the page.
    await buildMarts(warehouse, context)
    return wasCurrent ? { skipped: 'The models were up to date' } : {}
  })
}

async function alert(run?: object): Promise<TaskResult> {
  const context = await taskContext()
  if (context.isDemo) return { skipped: 'The demo never sends alerts' }
  if (!context.settings.alertWebhook) return { skipped: 'ALERT_WEBHOOK_URL is not set' }
  return inWarehouse(context, async (warehouse) => {
    if (!(await hasMarts(warehouse))) return { skipped: 'The models have not been built yet' }
    await sendAlerts(warehouse, context.lake, context, run)
    return {}
  })
}

export const alertsTask: Task = () => alert({})

/** On the schedule, whether or not anything arrives, since that is when a pipeline goes stale. */
export const watchTask: Task = () => alert()
