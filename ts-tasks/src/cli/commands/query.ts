import { pipeline } from 'node:stream/promises'
import { UsageError } from '../../support/errors.js'
import { QueryError, Warehouse } from '../../warehouse/warehouse.js'
import { storedContext } from '../context.js'

/** The statement itself is at fault, as opposed to the data or the server. */
const MISTAKE =
  /^(SYNTAX_ERROR|UNKNOWN_|ILLEGAL_|NO_COMMON_TYPE|NOT_AN_AGGREGATE|NUMBER_OF_ARGUMENTS|BAD_ARGUMENTS|AMBIGUOUS_|FORMAT_IS_NOT)/

export async function queryCommand(sql: string, flags: { format?: string; demo?: boolean }): Promise<void> {
  const { format = process.stdout.isTTY ? 'PrettyCompact' : 'TabSeparated' } = flags
  if (!sql.trim())
    throw new UsageError('The SQL is empty. Give a statement, such as "SELECT * FROM analytics.wbtc_flows".')
  if (!/^\w+$/.test(format))
    throw new UsageError(
      `--format is "${format}". Give a ClickHouse format, such as CSVWithNames or JSONEachRow.`,
    )
  const { settings } = await storedContext(flags)
  await using warehouse = await Warehouse.open(settings)
  const result = await warehouse.stream(sql, format).catch((error) => {
    throw error instanceof QueryError && MISTAKE.test(error.cause.type ?? '')
      ? new UsageError(error.message)
      : error
  })
  await pipeline(result, process.stdout, { end: false })
}
