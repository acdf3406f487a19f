import {
  BY_TOKEN,
  BY_TOKEN_AND_DATES,
  column,
  type Dashboard,
  headlineSize,
  namedAddress,
  plotSize,
  tableSize,
} from './card.js'
import { AMOUNT, AMOUNT_USD, PERIOD, TIME, TRANSACTION, windowNotes } from './shared.js'

const filters = BY_TOKEN_AND_DATES
const MERCHANT = namedAddress('merchant', 'Merchant')
const MINTED = column('total_minted', 'Minted', 'amount')
const BURNED = column('total_burned', 'Burned', 'amount')
const OTHER_CHAINS =
  "The feed may cover WBTC on other chains too, which would overstate this chain's backing."
const NOT_LOADED = 'Nothing is loaded for this window.'
const NO_RESERVES = 'The proof-of-reserve feed has no answer in this window.'
const NO_PEG = 'The WBTC/BTC feed has no answer in this window.'
const NO_MINTS = 'Nothing was minted or burned in this window.'

export const reserves: Dashboard = {
  id: 'reserves',
  title: 'Mint/burn and reserves',
  description: 'What changed the supply, and what backs it.',
  cards: [
    windowNotes,
    {
      id: 'minted',
      title: 'Minted',
      description: 'Tokens sent from the zero address.',
      chart: { type: 'number', value: MINTED, unit: 'unit' },
      size: headlineSize(),
      filters,
      empty: NOT_LOADED,
    },
    {
      id: 'burned',
      title: 'Burned',
      description: 'Tokens sent to the zero address.',
      chart: { type: 'number', value: BURNED, unit: 'unit' },
      size: headlineSize(),
      filters,
      empty: NOT_LOADED,
    },
    {
      id: 'reserve_ratio',
      title: 'Reserves to supply',
      description: `Chainlink's proof of reserve over the supply, at the window's end. ${OTHER_CHAINS}`,
      chart: {
        type: 'number',
        value: column('reserve_ratio', 'Reserves to supply', 'share'),
        detail: column('reserves_updated_at', 'Updated (UTC)', 'time'),
      },
      size: headlineSize(),
      filters,
      needs: 'wbtc',
      empty: NO_RESERVES,
    },
    {
      id: 'peg',
      title: 'Peg',
      description: "Chainlink's price of one WBTC in BTC, at the window's end.",
      chart: {
        type: 'number',
        value: column('peg', 'WBTC in BTC', 'price'),
        unit: 'unit',
        detail: column('peg_updated_at', 'Updated (UTC)', 'time'),
      },
      size: headlineSize(),
      filters,
      needs: 'wbtc',
      empty: NO_PEG,
    },
    {
      id: 'reserves_over_time',
      title: 'Reserves and supply',
      description: `At each period's end. ${OTHER_CHAINS}`,
      chart: {
        type: 'line',
        x: PERIOD,
        y: [
          column('closing_reserves', 'Reserves (BTC)', 'amount'),
          column('closing_supply', 'Supply (WBTC)', 'amount'),
        ],
      },
      size: plotSize(8),
      filters,
      needs: 'wbtc',
      empty: NO_RESERVES,
    },
    {
      id: 'peg_over_time',
      title: 'WBTC in BTC',
      description: "Chainlink's answer at each day's end. By week or month, the lowest of those days.",
      chart: { type: 'line', x: PERIOD, y: [column('lowest_peg', 'WBTC in BTC', 'price')] },
      size: plotSize(8),
      filters,
      needs: 'wbtc',
      empty: NO_PEG,
    },
    {
      id: 'supply_changes',
      title: 'Minted and burned',
      description: 'In tokens. Burns are below zero.',
      chart: { type: 'bar', x: PERIOD, y: [MINTED, BURNED] },
      size: plotSize(8),
      filters,
      empty: NOT_LOADED,
    },
    {
      id: 'mints_and_burns',
      title: 'Latest mints and burns',
      description: "The latest 25, from the token's transfers. For WBTC, the account is the merchant.",
      chart: {
        type: 'table',
        columns: [
          TIME,
          column('kind', 'Kind', 'state'),
          namedAddress('account', 'Account'),
          AMOUNT,
          AMOUNT_USD,
          TRANSACTION,
        ],
      },
      size: tableSize(),
      filters,
      empty: NO_MINTS,
    },
    {
      id: 'requests',
      title: 'Mint and burn requests',
      description:
        "The latest 25 in the Factory's state, whatever the window. The Bitcoin txid is as the merchant or custodian typed it, and is not checked against Bitcoin.",
      chart: {
        type: 'table',
        columns: [
          column('requested_at', 'Requested (UTC)', 'time'),
          column('request', 'Request'),
          MERCHANT,
          AMOUNT,
          column('status', 'Status', 'state'),
          column('seconds_to_settle', 'Settled after', 'seconds'),
          column('btc_txid', 'Bitcoin txid', 'bitcoinTxid'),
        ],
      },
      size: tableSize(),
      filters: BY_TOKEN,
      needs: 'wbtc',
      empty: 'The Factory has no requests.',
    },
    {
      id: 'merchants',
      title: 'Merchants',
      description: "All time, from the contracts' state, by tokens minted.",
      chart: {
        type: 'table',
        columns: [
          MERCHANT,
          column('membership', 'Status', 'state'),
          column('mints', 'Mints', 'count'),
          column('minted', 'Minted', 'amount'),
          column('burns', 'Burns', 'count'),
          column('burned', 'Burned', 'amount'),
          column('last_request_at', 'Last request (UTC)', 'time'),
        ],
      },
      size: tableSize(),
      filters: BY_TOKEN,
      needs: 'wbtc',
      empty: 'The contracts name no merchant.',
    },
    {
      id: 'admin_events',
      title: 'Administrative events',
      description: 'The latest 25 pauses, ownership changes and membership changes.',
      chart: {
        type: 'table',
        columns: [TIME, column('event', 'Event'), namedAddress('subject', 'Subject'), TRANSACTION],
      },
      size: tableSize(),
      filters,
      needs: 'wbtc',
      empty: 'None in this window.',
    },
  ],
}
