import { Lake } from '../../lake/lake.js'
import { IncompleteError, messageOf } from '../../support/errors.js'
import { counted, printable } from '../../support/log.js'
import { redact } from '../../support/secrets.js'
import { Warehouse } from '../../warehouse/warehouse.js'
import { realContext } from '../context.js'
import { checkLake } from '../doctor/lake.js'
import { checkEndpoint } from '../doctor/node.js'
import { checkDbt, checkWarehouse } from '../doctor/warehouse.js'

function print(part: string, verdict: string, lines: string[]): void {
  for (const [i, line] of lines.entries())
    console.log('%s %s', (i === 0 ? part.padEnd(10) + verdict : '').padEnd(18), printable(redact(line)))
}

export async function doctorCommand(flags: { rpc?: string }): Promise<void> {
  const context = await realContext(flags)
  const { settings } = context
  let failures = 0
  /** One part's failure does not keep the others from being checked. */
  async function passes(part: string, findings: AsyncIterable<string>): Promise<boolean> {
    const lines: string[] = []
    try {
      for await (const line of findings) lines.push(line)
      print(part, 'ok', lines)
      return true
    } catch (error) {
      failures++
      print(part, 'FAILED', [messageOf(error), ...lines])
      return false
    }
  }

  const opened = await Lake.open(settings)
  const lake = (await passes('Lake', checkLake(opened, settings.lake))) ? opened : undefined
  if (settings.rpcUrls.length === 0) print('Node', 'not set', ['without RPC_URL, only the demo can run'])
  for (const url of settings.rpcUrls) await passes('Node', checkEndpoint(url, context, lake))

  await using held = new AsyncDisposableStack()
  let warehouse: Warehouse | undefined
  async function* openAndCheck() {
    warehouse = held.use(await Warehouse.open(settings))
    yield* checkWarehouse(warehouse, context, lake)
  }
  await passes('Warehouse', openAndCheck())
  if (warehouse) await passes('dbt', checkDbt(warehouse, context))
  else print('dbt', 'not run', ['it needs the warehouse'])
  if (failures > 0)
    throw new IncompleteError(`${counted(failures, 'check')} failed. Each names its cause above.`)
}
