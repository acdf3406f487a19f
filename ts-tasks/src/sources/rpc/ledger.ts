/** Finds the blocks where a token's balances moved otherwise than its stored transfers say. */
import { ZERO_ADDRESS } from '../../config/mainnet.js'
import type { Column, Dataset } from '../../datasets/dataset.js'
import { erc20Transfers } from '../../datasets/erc20-transfers.js'
import { logs } from '../../datasets/logs.js'
import { rowsOf } from '../../files/cells.js'
import type { Manifest } from '../../lake/documents.js'
import type { Lake } from '../../lake/lake.js'
import type { Balances } from '../../rpc/balances.js'
import type { Interval } from '../../support/intervals.js'
import { storedBatches } from './mend.js'

export interface Transfer {
  block: number
  from: string
  to: string
  amount: bigint
}

/** Accounts whose change over a range is not the sum of their transfers. */
export interface Imbalance {
  range: Interval
  transfers: Transfer[]
  opening: Map<string, bigint>
  closing: Map<string, bigint>
  accounts: string[]
}

const columnsNamed = ({ columns }: Dataset, names: string) =>
  names.split(' ').map((name) => columns.find((column) => column.name === name) as Column)

const LOG_COLUMNS = columnsNamed(logs, 'block_number address topic1 topic2 data topic0 topic3')
const TRANSFER_COLUMNS = columnsNamed(
  erc20Transfers,
  'block_number erc20 from_address to_address value_binary',
)

export async function storedTransfers(lake: Lake, files: Manifest[], token: string): Promise<Transfer[]> {
  const transfers: Transfer[] = []
  for (const file of files.filter(({ rows }) => rows > 0)) {
    const columns = file.dataset === logs.name ? LOG_COLUMNS : TRANSFER_COLUMNS
    for (const batch of await storedBatches(lake, file, columns)) {
      for (const row of rowsOf(batch, columns) as string[][]) {
        const [block, address, from, to, data, topic0 = erc20Transfers.topic0, tokenId] = row
        const isTransfer = topic0 === erc20Transfers.topic0 && from && to && !tokenId && data?.length === 66
        if (address !== token || !isTransfer) continue
        transfers.push({
          block: Number(block),
          from: `0x${from.slice(-40)}`,
          to: `0x${to.slice(-40)}`,
          amount: BigInt(data),
        })
      }
    }
  }
  return transfers
}

/** The zero address is taken to owe the whole supply, so that mints and burns are transfers like any other. */
async function balancesAt(
  balances: Balances,
  accounts: string[],
  block: number,
): Promise<Map<string, bigint>> {
  const [amounts, supply] = await Promise.all([
    balances.of(accounts, block),
    accounts.includes(ZERO_ADDRESS) ? balances.totalSupply(block) : undefined,
  ])
  const owed = (account: string) => (account === ZERO_ADDRESS ? (supply ?? 0n) : 0n)
  return new Map(accounts.map((account, i) => [account, (amounts[i] as bigint) - owed(account)]))
}

function imbalanceIn(books: Imbalance): Imbalance {
  const { range, opening, closing } = books
  const expected = new Map(books.accounts.map((account) => [account, opening.get(account) as bigint]))
  const inRange = books.transfers.filter(({ block }) => block >= range[0] && block <= range[1])
  for (const { from, to, amount } of inRange) {
    if (expected.has(from)) expected.set(from, (expected.get(from) as bigint) - amount)
    if (expected.has(to)) expected.set(to, (expected.get(to) as bigint) + amount)
  }
  const off = new Set(books.accounts.filter((account) => expected.get(account) !== closing.get(account)))
  const transfers = inRange.filter(({ from, to }) => off.has(from) || off.has(to))
  return { range, opening, closing, transfers, accounts: [...off] }
}

/** Genesis has no logs, so its state opens a range that starts with it. */
export const openingBlock = ([first]: Interval): number => Math.max(0, first - 1)

export async function findImbalance(
  balances: Balances,
  range: Interval,
  all: Transfer[],
): Promise<Imbalance> {
  const transfers = all.filter(({ block }) => block >= range[0] && block <= range[1])
  const accounts = [...new Set([ZERO_ADDRESS, ...transfers.flatMap(({ from, to }) => [from, to])])]
  const [opening, closing] = await Promise.all([
    balancesAt(balances, accounts, openingBlock(range)),
    balancesAt(balances, accounts, range[1]),
  ])
  return imbalanceIn({ range, transfers, opening, closing, accounts })
}

/** Halves the range down to single blocks, and stops once it has `most` of them. */
export async function narrowDown(balances: Balances, imbalance: Imbalance, most: number): Promise<number[]> {
  const [first, last] = imbalance.range
  if (imbalance.accounts.length === 0 || most <= 0) return []
  if (first === last) return [first]
  const middle = Math.floor((first + last) / 2)
  const midway = await balancesAt(balances, imbalance.accounts, middle)
  const early = await narrowDown(
    balances,
    imbalanceIn({ ...imbalance, range: [first, middle], closing: midway }),
    most,
  )
  const late = imbalanceIn({ ...imbalance, range: [middle + 1, last], opening: midway })
  return [...early, ...(await narrowDown(balances, late, most - early.length))]
}
