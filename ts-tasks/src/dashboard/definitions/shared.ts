/** What several dashboards have in common. */
import {
  BY_TOKEN,
  BY_TOKEN_AND_DATES,
  type Card,
  column,
  GRID_WIDTH,
  headlineSize,
  namedAddress,
  type Table,
} from './card.js'

export const PERIOD = column('period', 'Time', 'time')
export const TIME = column('block_timestamp', 'Time (UTC)', 'time')
export const TRANSACTION = column('transaction_hash', 'Transaction', 'transaction')
export const AMOUNT = column('amount', 'Amount', 'amount')
export const AMOUNT_USD = column('amount_usd', 'Value', 'usd')

export const NOTE = column('note', 'Note')

export const TRANSFER_TABLE: Table = {
  type: 'table',
  columns: [TIME, namedAddress('from', 'From'), namedAddress('to', 'To'), AMOUNT, AMOUNT_USD, TRANSACTION],
}

export const NO_TRANSFERS = 'No transfers are loaded for this window.'

export const windowNotes: Card = {
  id: 'window_notes',
  title: 'About these figures',
  description: 'The token, days and blocks that this dashboard covers, and what is missing from them.',
  chart: { type: 'notes', columns: [column('remark', 'Note')] },
  size: { width: GRID_WIDTH, height: 3 },
  filters: BY_TOKEN_AND_DATES,
  empty: 'Nothing is loaded.',
}

export const holders: Card = {
  id: 'holders',
  title: 'Holders',
  description:
    'Addresses with a balance at the newest loaded block. Without all history it is a lower bound: addresses that never moved in the loaded blocks are unseen.',
  chart: { type: 'number', value: column('holders', 'Holders', 'count') },
  size: headlineSize(),
  filters: BY_TOKEN,
  empty: 'No balances are known.',
}

export const dexVolume: Card = {
  id: 'dex_volume',
  title: 'DEX volume',
  description: 'Swaps on Uniswap V2, V3, V4 and SushiSwap, in dollars. Other venues are not seen.',
  chart: {
    type: 'number',
    value: column('dex_volume_usd', 'Volume', 'usd'),
    detail: column('swaps', 'swaps', 'count'),
  },
  size: headlineSize(),
  filters: BY_TOKEN_AND_DATES,
  needs: 'trades',
  empty: 'No priced swaps in this window.',
}
