import { transform } from '../../warehouse/dbt.js'
import { Warehouse } from '../../warehouse/warehouse.js'
import { storedContext } from '../context.js'

export async function transformCommand(args: string[], flags: { demo?: boolean }): Promise<void> {
  const { settings } = await storedContext(flags)
  await using warehouse = await Warehouse.open(settings)
  await transform(warehouse, settings.home, args)
}
