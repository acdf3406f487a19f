import { stat } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { FreshSnapshots } from '../../dashboard/fresh-snapshots.js'
import { writeDashboard } from '../../dashboard/index.js'
import { serveDashboard } from '../../dashboard/serve.js'
import { noMarts } from '../../dashboard/take-snapshot.js'
import { messageOf, UsageError } from '../../support/errors.js'
import { log } from '../../support/log.js'
import { untilStopped } from '../../support/signals.js'
import { Warehouse } from '../../warehouse/warehouse.js'
import { type Context, storedContext } from '../context.js'

interface DashboardFlags {
  output?: string
  serve?: boolean
  port: number
  demo?: boolean
}

async function serve({ settings, isDemo }: Context, port: number): Promise<void> {
  await using snapshots = new FreshSnapshots(() => Warehouse.open(settings), isDemo)
  await using server = await serveDashboard(snapshots, port)
  await snapshots.current()
  const stopped = untilStopped()
  console.log(server.url)
  log('The page follows the marts while it is open. Press Ctrl-C to stop.')
  await stopped
}

async function write({ settings, isDemo }: Context, output?: string): Promise<void> {
  const path = resolve(output ?? join(settings.home, 'dashboard.html'))
  // An atomic write would replace a pipe or a device.
  const existing = await stat(path).catch(() => undefined)
  if (existing?.isFile() === false || output?.endsWith('/'))
    throw new UsageError(`"${output ?? path}" is not a file. Give --output a file's name, such as page.html.`)
  await using warehouse = await Warehouse.open(settings)
  await writeDashboard(warehouse, { path, isDemo }).catch((error) => {
    if (!error.syscall) throw error
    throw new UsageError(`Could not write ${path}: ${messageOf(error)}. Choose another place with --output.`)
  })
  console.log(path)
}

export async function dashboardCommand(flags: DashboardFlags): Promise<void> {
  const context = await storedContext(flags)
  if (!Warehouse.exists(context.settings)) throw noMarts()
  await (flags.serve ? serve(context, flags.port) : write(context, flags.output))
}
