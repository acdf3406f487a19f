import { Lake } from '../../lake/lake.js'
import { load } from '../../warehouse/load.js'
import { Warehouse } from '../../warehouse/warehouse.js'
import { storedContext } from '../context.js'

export async function loadCommand(flags: { demo?: boolean }): Promise<void> {
  const { settings, project } = await storedContext(flags)
  const lake = await Lake.open(settings)
  // With no lake, there is no reason to start a server.
  await lake.existingRecord()
  await using warehouse = await Warehouse.open(settings)
  await load(warehouse, lake, project)
}
