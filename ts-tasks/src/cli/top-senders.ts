import { includesFilter } from '../datasets/filter.js'
import { blocksIn } from '../lake/coverage.js'
import type { Lake } from '../lake/lake.js'
import { networkName } from '../lake/names.js'
import { projectTokens } from '../lake/tokens.js'
import { describe } from '../support/intervals.js'
import { counted, printable } from '../support/log.js'
import { quoted, type Warehouse } from '../warehouse/warehouse.js'
import type { Context } from './context.js'

const SHOWN = 10

async function sendersOf(warehouse: Warehouse, symbol: string): Promise<string[]> {
  const senders = await warehouse.rows<{ address: string; total: string | null; transfers: string }>(`
    SELECT from_address AS address, count() AS transfers,
      if(count(amount) = count() AND sum(toFloat64(amount)) < 1e40, sum(amount), NULL) AS total
    FROM analytics.raw_ethereum_logs WHERE token = ${quoted(symbol)}
    GROUP BY address ORDER BY total DESC NULLS FIRST, address LIMIT ${SHOWN}`)
  const amounts = senders.map(({ total }) => (total ?? 'too large').split('.'))
  const [wholeWidth, fractionWidth] = [0, 1].map((part) =>
    Math.max(...amounts.map((amount) => amount[part]?.length ?? 0)),
  )
  return senders.map(({ address, transfers }, i) => {
    const [whole = '', fraction = ''] = amounts[i] ?? []
    const amount =
      whole.padStart(wholeWidth ?? 0) + (fractionWidth ? `.${fraction.padEnd(fractionWidth, '0')}` : '')
    const note = Number(address) === 0 ? ' (mints)' : ''
    return `${String(i + 1).padStart(3)}  ${address}  ${amount}  ${counted(Number(transfers), 'transfer')}${note}`
  })
}

/** What `run` prints: each token's largest senders, under the blocks that the figures cover. */
export async function topSenders(
  warehouse: Warehouse,
  lake: Lake,
  { project, isDemo }: Context,
): Promise<string> {
  const record = await lake.existingRecord()
  const manifests = await lake.manifests({ datasets: ['logs', 'erc20_transfers'] })
  const chain = isDemo ? 'the DEMO chain (made-up data)' : networkName(record.chainId)
  const sections = projectTokens(project, record.tokens).known.map(async ({ address, symbol }) => {
    const blocks = blocksIn(manifests.filter(({ filter }) => includesFilter(filter, { address: [address] })))
    const lines = await sendersOf(warehouse, symbol)
    return [
      `Top ${printable(symbol)} senders on ${chain}, blocks ${describe(blocks)}`,
      ...(lines.length > 0 ? lines : ['  No transfers']),
    ].join('\n')
  })
  return (await Promise.all(sections)).join('\n\n')
}
