import { groupBy } from '../support/collections.js'
import { type Blocks, union } from '../support/intervals.js'
import { quoted, type Warehouse } from './warehouse.js'

/** By token address: the blocks of which the marts have every transfer. */
export async function coveredByToken(warehouse: Warehouse): Promise<Map<string, Blocks>> {
  const rows = await warehouse.rows<{ token_address: string; first: number; last: number }>(`
    SELECT token_address, toUInt32(first_block) AS first, toUInt32(last_block) AS last
    FROM analytics.pipeline_coverage WHERE subject = 'transfers' AND is_covered`)
  return new Map(
    [...groupBy(rows, (row) => row.token_address)].map(([token, ranges]) => [
      token,
      union(ranges.map(({ first, last }) => [first, last])),
    ]),
  )
}

/** SQL that is true for rows in the blocks given for their token. */
export function inTokenBlocks(blocksByToken: Iterable<readonly [string, Blocks]>): string {
  const clauses = [...blocksByToken].flatMap(([token, blocks]) => {
    const ranges = blocks.map(([first, last]) => `block_number BETWEEN ${first} AND ${last}`)
    return ranges.length > 0 ? `token_address = ${quoted(token)} AND (${ranges.join(' OR ')})` : []
  })
  return `(${clauses.join(' OR ') || 'false'})`
}
