import { UsageError } from '../../support/errors.js'
import { auditTask } from '../tasks/audit.js'
import { extractTask, planTask, publishTask, receiptsTask, reconcileTask } from '../tasks/extraction.js'
import { failureTask } from '../tasks/failure.js'
import { alertsTask, loadTask, transformTask, watchTask } from '../tasks/marts.js'
import type { Task, TaskFlags } from '../tasks/task.js'

const TASKS = new Map<string, Task>([
  ['plan', planTask],
  ['extract', extractTask],
  ['reconcile', reconcileTask],
  ['publish', publishTask],
  ['receipts', receiptsTask],
  ['watch', watchTask],
  ['load', loadTask],
  ['transform', transformTask],
  ['alerts', alertsTask],
  ['audit', auditTask],
  ['failure', failureTask],
])

/** Airflow sees stdout and stderr as one stream, so it looks for the line with this prefix. */
const report = (result: object) => console.log('ETHLAKE_RESULT %s', JSON.stringify(result))

export async function taskCommand(step: string, flags: TaskFlags): Promise<void> {
  try {
    const task = TASKS.get(step)
    if (!task)
      throw new UsageError(`There is no step "${step}". Choose from ${[...TASKS.keys()].join(', ')}.`)
    report(await task(flags))
  } catch (error) {
    if (error instanceof UsageError) report({ isFinal: true })
    throw error
  }
}
