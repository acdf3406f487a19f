import { erc20Transfers } from '../datasets/erc20-transfers.js'
import { includesFilter } from '../datasets/filter.js'
import { blocksIn } from '../lake/coverage.js'
import type { Manifest } from '../lake/documents.js'
import { transferFiles } from '../lake/follow-ups.js'
import type { Lake } from '../lake/lake.js'
import { networkName } from '../lake/names.js'
import { projectTokens } from '../lake/tokens.js'
import { describe, subtract } from '../support/intervals.js'
import { counted, printable } from '../support/log.js'
import { quoted, type Warehouse } from '../warehouse/warehouse.js'
import type { Context } from './context.js'

const SHOWN = 10

function withPlaces(decimal: string, places: number): string {
  const [whole, fraction = ''] = decimal.split('.')
  return places > 0 ? `${whole}.${fraction.padEnd(places, '0')}` : decimal
}

/** The models count every loaded transfer, also where an extract with topics took only some of a block's. */
function describeCoverage(manifests: Manifest[], token: string): string {
  const transfers = { address: [token], topic0: [erc20Transfers.topic0 as string] }
  const whole = blocksIn(transferFiles(manifests, token))
  const some = blocksIn(
    manifests.filter(({ filter: { address, topic0 } }) => includesFilter({ address, topic0 }, transfers)),
  )
  const partial = subtract(some, whole)
  return `blocks ${describe(whole)}${partial.length > 0 ? `, and filtered parts of ${describe(partial)}` : ''}`
}

async function sendersOf(warehouse: Warehouse, symbol: string): Promise<string[]> {
  const senders = await warehouse.rows<{ address: string; total: string | null; transfers: string }>(`
    SELECT address, transfers, total FROM analytics.token_senders WHERE token = ${quoted(symbol)}
    ORDER BY total DESC NULLS FIRST, address LIMIT ${SHOWN}`)
  const places = Math.max(...senders.map(({ total }) => total?.split('.')[1]?.length ?? 0))
  const amounts = senders.map(({ total }) => (total === null ? 'too large' : withPlaces(total, places)))
  const width = Math.max(...amounts.map(({ length }) => length))
  return senders.map(({ address, transfers }, i) => {
    const amount = amounts[i]?.padStart(width)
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
    const lines = await sendersOf(warehouse, symbol)
    return [
      `Top ${printable(symbol)} senders on ${chain}, ${describeCoverage(manifests, address)}`,
      ...(lines.length > 0 ? lines : ['  No transfers']),
    ].join('\n')
  })
  return (await Promise.all(sections)).join('\n\n')
}
