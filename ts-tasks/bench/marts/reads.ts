/** What `run` would read from the chain's state at the end of a range. */
import { toFunctionSelector } from 'viem'
import { WBTC } from '../../src/config/mainnet.js'
import type { Interval } from '../../src/support/intervals.js'
import { addressOf, POOLS, ZERO } from './cast.js'
import { FEED_PLANS } from './feeds.js'
import { CHANGES, FIRST_BLOCK, timeOf } from './history.js'
import type { Rows } from './logs.js'
import { bytes, padded, words } from './sql.js'

const at = (block: number, from = 'system.one') =>
  `(SELECT *, toUInt32(${block}) AS block_number FROM ${from})`

const reads = (from: string, contract: string, signature: string, output: string, argument = "''"): Rows => ({
  from,
  columns: {
    contract_address: bytes(contract),
    function_name: `'${signature.split('(')[0]}'`,
    call_data: `concat(${bytes(toFunctionSelector(signature))}, ${argument})`,
    output_data: output,
  },
})

/** The balance at the range's end of every account that has moved in the range, and whether it has. */
export const balancesAfter = ([first, last]: Interval): string => `(
  SELECT account, sum(delta) AS balance, max(block_number) >= ${first} AS has_moved
  FROM (SELECT * FROM ${CHANGES} WHERE block_number <= ${last} UNION ALL SELECT ${FIRST_BLOCK}, * FROM bench.openings)
  GROUP BY account)`

const feedReads = (block: number): Rows[] =>
  FEED_PLANS.flatMap(({ proxy, aggregator, period, rawAnswerAt }) => {
    const round = Math.floor(block / period)
    const [id, updated] = [`'${(1n << 64n) + BigInt(round)}'`, `toUInt32(${round * period})`]
    const latest = words(id, rawAnswerAt(updated), timeOf(updated), timeOf(updated), id)
    return [
      reads(at(block), proxy, 'latestRoundData()', latest),
      reads(at(block), proxy, 'decimals()', words(8)),
      reads(at(block), proxy, 'phaseAggregators(uint16)', padded(bytes(aggregator)), words(1)),
    ]
  })

export function readsAfter(range: Interval): Rows[] {
  const [first, last] = range
  const holders = `(SELECT account, balance FROM ${balancesAfter(range)} WHERE has_moved UNION ALL SELECT ${ZERO}, 0)`
  const supply = `(SELECT sum(balance) AS supply FROM ${balancesAfter(range)})`
  return [
    reads(
      at(last, holders),
      WBTC.address,
      'balanceOf(address)',
      words('balance'),
      padded(addressOf('account')),
    ),
    reads(at(last, supply), WBTC.address, 'totalSupply()', words('supply')),
    ...(first === FIRST_BLOCK ? feedReads(first - 1) : []),
    ...feedReads(last),
  ]
}

export const poolsFoundAt = (block: number): Rows[] =>
  POOLS.map(({ id, venue, fee, symbol, quote }) => ({
    from: at(block),
    columns: {
      pool: bytes(id),
      first_block: `${FIRST_BLOCK}`,
      venue: `'${venue}'`,
      fee: `${fee}`,
      token0: bytes(WBTC.address),
      symbol0: `'${WBTC.symbol}'`,
      decimals0: `${WBTC.decimals}`,
      token1: bytes(quote.address),
      symbol1: `'${symbol}'`,
      decimals1: `${quote.decimals}`,
    },
  }))
