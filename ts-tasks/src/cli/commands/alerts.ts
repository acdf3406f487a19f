import { withDueAlerts } from '../../alerts/due.js'
import { readRecord } from '../../alerts/record.js'
import { sendAlerts } from '../../alerts/send.js'
import { Lake } from '../../lake/lake.js'
import { IncompleteError, UsageError } from '../../support/errors.js'
import { counted, log, printable } from '../../support/log.js'
import { hasMarts } from '../../warehouse/dbt.js'
import { assertSameLake } from '../../warehouse/load.js'
import { Warehouse } from '../../warehouse/warehouse.js'
import { storedContext } from '../context.js'

export async function alertsCommand(flags: { dry?: boolean; demo?: boolean }): Promise<void> {
  const context = await storedContext(flags)
  const { settings, project, isDemo } = context
  const isDry = flags.dry || isDemo
  if (!isDry && !settings.alertWebhook)
    throw new UsageError('ALERT_WEBHOOK_URL is not set. Set it in .env, or use --dry to print the alerts.')
  const lake = await Lake.open(settings)
  const record = await lake.existingRecord()
  await using warehouse = await Warehouse.open(settings)
  await assertSameLake(warehouse, lake, record)
  if (!(await hasMarts(warehouse)))
    throw new IncompleteError('The models have not been built. Use "ethlake run" first.')

  const notices = isDry
    ? (await withDueAlerts(await readRecord(lake.store), { warehouse, thresholds: project.alerts })).outbox
    : await sendAlerts(warehouse, lake, context)
  for (const { title, message } of notices) console.log('%s: %s', title, printable(message))
  if (isDry)
    log(`${counted(notices.length, 'alert')} due. ${isDemo ? 'The demo never sends' : 'Nothing was sent'}.`)
}
