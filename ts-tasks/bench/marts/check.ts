/** Holds the marts against the made-up history, so that no figure comes from a build that was wrong. */
import type { Warehouse } from '../../src/warehouse/warehouse.js'
import { addressOf, ZERO } from './cast.js'
import { FIRST_BLOCK } from './history.js'
import { balancesAfter } from './reads.js'

/** By name: the query on the marts, and the one on the history. */
function identities(last: number): Record<string, [string, string]> {
  const history = `bench.transactions WHERE block_number <= ${last}`
  const balances = balancesAfter([FIRST_BLOCK, last])
  const supply = `sum(balance) FROM ${balances}`
  const onDay = (order: string) => `supply_raw FROM analytics.daily_supply ORDER BY day ${order} LIMIT 1`
  return {
    transfers: ['count() FROM analytics.token_transfers', `sum(1 + (via != 0)) FROM ${history}`],
    swaps: [
      'count(amount_usd) FROM analytics.dex_trades',
      `sum((pool != 0) + (second_pool != 0)) FROM ${history}`,
    ],
    cycles: ['count() FROM analytics.dex_arbitrages', `countIf(second_pool != 0) FROM ${history}`],
    mints: [
      "count() FROM analytics.wbtc_requests WHERE kind = 'mint' AND status = 'confirmed'",
      `countIf(sender = ${ZERO}) FROM ${history}`,
    ],
    holders: ['count() FROM analytics.token_balances', `countIf(balance > 0) FROM ${balances}`],
    'sum of balances': ['sum(balance_raw) FROM analytics.token_balances', supply],
    supply: [onDay('DESC'), supply],
    'checksum of balances': [
      'sum(cityHash64(address, toInt64(balance_raw))) FROM analytics.token_balances',
      `sum(cityHash64(concat('0x', lower(hex(${addressOf('account')}))), balance)) FROM ${balances} WHERE balance > 0`,
    ],
  }
}

/** Gives the size of the history. */
export async function checkMarts(warehouse: Warehouse, last: number): Promise<Record<string, number>> {
  const scalar = async (query: string) =>
    (await warehouse.rows<{ value: string }>(`SELECT toString((SELECT ${query})) AS value`))[0]?.value
  const values: Record<string, string | undefined> = {}
  for (const [name, [marts, history]] of Object.entries(identities(last))) {
    const [found, expected] = [await scalar(marts), await scalar(history)]
    if (found !== expected)
      throw new Error(`${name}: the marts have ${found}, but the history has ${expected}`)
    values[name] = found
  }
  const { transfers, swaps, cycles, holders } = values
  const days = await scalar('count() FROM analytics.daily_supply')
  const addresses = await scalar(`count() FROM ${balancesAfter([FIRST_BLOCK, last])}`)
  const gaps = await scalar('count() FROM analytics.dex_price_gaps')
  const sizes = { transfers, days, addresses, holders, swaps, cycles, gaps }
  return Object.fromEntries(Object.entries(sizes).map(([name, value]) => [name, Number(value)]))
}
