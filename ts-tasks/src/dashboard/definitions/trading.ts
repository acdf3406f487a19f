import {
  BY_TOKEN_AND_DATES,
  column,
  type Dashboard,
  headlineSize,
  namedAddress,
  plotSize,
  tableSize,
} from './card.js'
import { AMOUNT_USD, dexVolume, NOTE, PERIOD, TIME, TRANSACTION, windowNotes } from './shared.js'

const filters = BY_TOKEN_AND_DATES
const POOL = column('pool_name', 'Pool')
const SIGNER = namedAddress('signer', 'Signer')
const SWAPS = column('swaps', 'Swaps', 'count')
const VOLUME_USD = column('traded_usd', 'Volume', 'usd')
const PROFIT = column('gross_profit_usd', 'Profit before gas', 'usd')
const LOWER_BOUND = 'A lower bound: only cycles whose legs are all on Uniswap or SushiSwap are seen.'
const NO_SWAPS = 'No swaps in this window.'
const NO_CYCLES = 'No arbitrage cycle was found in this window.'
const NO_GAPS = 'No price gap beat the fees in this window.'

export const trading: Dashboard = {
  id: 'trading',
  title: 'Trading and arbitrage',
  description: 'Swaps on Uniswap and SushiSwap, the gaps between their prices, and who closes them.',
  cards: [
    windowNotes,
    dexVolume,
    {
      id: 'gap_count',
      title: 'Price gaps',
      description:
        "Spells in which one pool's bid beat another's ask after both fees, before gas and slippage.",
      chart: {
        type: 'number',
        value: column('gaps', 'Gaps', 'count'),
        detail: column('median_seconds', 'median length', 'seconds'),
      },
      size: headlineSize(),
      filters,
      needs: 'trades',
      empty: NO_GAPS,
    },
    {
      id: 'arbitrage_count',
      title: 'Arbitrages found',
      description: `Swaps in one transaction that end in the token they began with. ${LOWER_BOUND}`,
      chart: { type: 'number', value: column('cycles', 'Cycles', 'count') },
      size: headlineSize(),
      filters,
      needs: 'receipts',
      empty: NO_CYCLES,
    },
    {
      id: 'arbitrage_profit',
      title: 'Their profit before gas',
      description: `Before gas and payments to builders. ${LOWER_BOUND}`,
      chart: { type: 'number', value: PROFIT },
      size: headlineSize(),
      filters,
      needs: 'receipts',
      empty: NO_CYCLES,
    },
    {
      id: 'pool_prices',
      title: 'Price by pool',
      description:
        'The volume-weighted price paid, in the quote token, in the four busiest pools of the busiest market.',
      chart: { type: 'line', x: PERIOD, y: [column('price', 'Price', 'price')], series: 'pool_name' },
      size: plotSize(24),
      filters,
      needs: 'trades',
      empty: NO_SWAPS,
    },
    {
      id: 'volume_by_venue',
      title: 'Volume by venue',
      description: 'In dollars. A pool is left out of an hour or day in which one of its swaps has no price.',
      chart: { type: 'bar', x: PERIOD, y: [VOLUME_USD], series: 'venue_name' },
      size: plotSize(),
      filters,
      needs: 'trades',
      empty: NO_SWAPS,
    },
    {
      id: 'arbitrage_over_time',
      title: 'Arbitrage profit over time',
      description: `In dollars, before gas. ${LOWER_BOUND}`,
      chart: { type: 'bar', x: PERIOD, y: [PROFIT] },
      size: plotSize(),
      filters,
      needs: 'receipts',
      empty: NO_CYCLES,
    },
    {
      id: 'pools',
      title: 'Pools',
      description: "The 25 busiest. A swap is flagged when its two sides' dollar values are far apart.",
      chart: {
        type: 'table',
        columns: [
          namedAddress('pool', 'Pool'),
          SWAPS,
          column('traded', 'Tokens', 'amount'),
          VOLUME_USD,
          column('flagged', 'Flagged', 'count'),
        ],
      },
      size: tableSize(14),
      filters,
      needs: 'trades',
      empty: NO_SWAPS,
    },
    {
      id: 'traders',
      title: 'Top traders',
      description: "The 25 signers with the most volume in the window's last 7 days.",
      chart: {
        type: 'table',
        columns: [SIGNER, SWAPS, VOLUME_USD, column('net_bought', 'Net bought', 'amount'), NOTE],
      },
      size: tableSize(10),
      filters,
      mostDays: 7,
      needs: 'receipts',
      empty: NO_SWAPS,
    },
    {
      id: 'price_gaps',
      title: 'Widest price gaps',
      description:
        "The 25 widest in the window's last 30 days, after both pools' fees and before gas and slippage.",
      chart: {
        type: 'table',
        columns: [
          column('opened_at', 'Opened (UTC)', 'time'),
          column('buy_in', 'Buy in'),
          column('sell_in', 'Sell in'),
          column('max_gap_bps', 'Widest', 'bps'),
          column('seconds', 'Lasted', 'seconds'),
          NOTE,
        ],
      },
      size: tableSize(),
      filters,
      mostDays: 30,
      needs: 'trades',
      empty: NO_GAPS,
    },
    {
      id: 'arbitrages',
      title: 'Best arbitrages',
      description: `The 25 most profitable in the window's last 30 days. Gas is the whole transaction's. ${LOWER_BOUND}`,
      chart: {
        type: 'table',
        columns: [
          TIME,
          SIGNER,
          column('route', 'Route'),
          PROFIT,
          column('gas_usd', 'Gas', 'usd'),
          TRANSACTION,
          NOTE,
        ],
      },
      size: tableSize(),
      filters,
      mostDays: 30,
      needs: 'receipts',
      empty: NO_CYCLES,
    },
    {
      id: 'largest_swaps',
      title: 'Largest swaps',
      description: "The 25 largest in the window's last 7 days. The price is in the pool's quote token.",
      chart: {
        type: 'table',
        columns: [
          TIME,
          POOL,
          column('side', 'Side', 'state'),
          column('token_amount', 'Tokens', 'amount'),
          column('price', 'Price', 'price'),
          AMOUNT_USD,
          TRANSACTION,
          NOTE,
        ],
      },
      size: tableSize(),
      filters,
      mostDays: 7,
      needs: 'trades',
      empty: NO_SWAPS,
    },
  ],
}
