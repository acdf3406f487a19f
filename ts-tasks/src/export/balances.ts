import { ZERO_ADDRESS } from '../config/mainnet.js'
import { quoted, type Warehouse } from '../warehouse/warehouse.js'
import type { ExportedToken } from './scope.js'

export interface BalanceTotals {
  /** True where none is unknown and they add up to the supply, so that no holder can be missing. */
  isComplete: boolean
  holders: number
  unknown: number
  sumRaw: string
  supplyRaw: string | null
}

/**
 * Each address's balance at the block, as `raw`, which is null where unknown. The zero address's is the supply, so it
 * rises by what it sends. Sums wrap, and come out exact because the true result fits.
 */
export const balancesAt = ({ address, stretch: [first, last] }: ExportedToken, block: number): string => `
  SELECT ${quoted(address)} AS token_address, address, coalesce(
    ${block === last ? 'max(closing),' : ''}
    max(opening) + if(address = '${ZERO_ADDRESS}', toUInt256(sum(sent) - sum(received)), toUInt256(sum(received) - sum(sent)))
  ) AS raw
  FROM (
    SELECT address, opening_raw AS opening, closing_raw AS closing, toUInt256(0) AS sent, toUInt256(0) AS received
    FROM analytics.int_holdings WHERE token_address = ${quoted(address)} AND stretch = ${first}
    UNION ALL
    SELECT side.1, NULL, NULL, side.2, side.3 FROM analytics.raw_ethereum_logs
    ARRAY JOIN [(from_address, amount_raw, toUInt256(0)), (to_address, toUInt256(0), amount_raw)] AS side
    WHERE token_address = ${quoted(address)} AND block_number BETWEEN ${first} AND ${block} AND amount_raw > 0
  )
  GROUP BY address`

export async function totalBalances(
  warehouse: Warehouse,
  token: ExportedToken,
  block: number,
): Promise<BalanceTotals> {
  const [row] = await warehouse.rows<Omit<BalanceTotals, 'isComplete'>>(`
    WITH address != '${ZERO_ADDRESS}' AS is_holder
    SELECT toUInt32(countIf(is_holder AND raw > 0)) AS holders, toUInt32(countIf(is_holder AND raw IS NULL)) AS unknown,
      toString(sumIf(ifNull(raw, 0), is_holder)) AS sumRaw, toString(maxIf(raw, NOT is_holder)) AS supplyRaw
    FROM (${balancesAt(token, block)})`)
  const totals = row as NonNullable<typeof row>
  return { isComplete: totals.unknown === 0 && totals.sumRaw === totals.supplyRaw, ...totals }
}
