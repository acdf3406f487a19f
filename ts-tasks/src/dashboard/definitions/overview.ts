import { BY_TOKEN_AND_DATES, column, type Dashboard, headlineSize, plotSize, tableSize } from './card.js'
import { dexVolume, holders, NO_TRANSFERS, PERIOD, TRANSFER_TABLE, windowNotes } from './shared.js'

const filters = BY_TOKEN_AND_DATES
const NO_PRICE = 'No feed or pool gives this token a price in this window.'
const NO_SUPPLY = 'The supply is unknown in this window.'

export const overview: Dashboard = {
  id: 'overview',
  title: 'Overview',
  description: 'Price, supply and activity at a glance.',
  cards: [
    windowNotes,
    {
      id: 'price',
      title: 'Price',
      description:
        "The price at the window's end, and its change since the first day's close. It is Chainlink's, or else the pools'. WBTC's is WBTC/BTC times BTC/USD, so a depeg shows.",
      chart: {
        type: 'number',
        value: column('last_price_usd', 'Price', 'usd'),
        detail: column('change', 'since day 1', 'change'),
      },
      size: headlineSize(4),
      filters,
      empty: NO_PRICE,
    },
    {
      id: 'supply',
      title: 'Supply',
      description: "The total supply on this chain at the window's end.",
      chart: {
        type: 'number',
        value: column('last_supply', 'Supply', 'amount'),
        unit: 'unit',
        detail: column('supply_usd', 'in all', 'usd'),
      },
      size: headlineSize(4),
      filters,
      empty: NO_SUPPLY,
    },
    {
      id: 'volume',
      title: 'Transfer volume',
      description: 'Tokens moved, without mints and burns. A routed swap counts once for each hop.',
      chart: {
        type: 'number',
        value: column('total_volume', 'Volume', 'amount'),
        unit: 'unit',
        detail: column('total_usd', 'in all', 'usd'),
      },
      size: headlineSize(4),
      filters,
      empty: NO_TRANSFERS,
    },
    {
      id: 'transfers',
      title: 'Transfers',
      description: 'Transfers of more than zero, without mints and burns.',
      chart: { type: 'number', value: column('total_transfers', 'Transfers', 'count') },
      size: headlineSize(4),
      filters,
      empty: NO_TRANSFERS,
    },
    { ...dexVolume, size: headlineSize(4) },
    { ...holders, size: headlineSize(4) },
    {
      id: 'price_over_time',
      title: 'Price in dollars',
      description: "From Chainlink, or else from pools. At each period's end, or each hour's last transfer.",
      chart: { type: 'line', x: PERIOD, y: [column('close_usd', 'Price', 'usd')] },
      size: plotSize(),
      filters,
      empty: NO_PRICE,
    },
    {
      id: 'volume_over_time',
      title: 'Tokens moved',
      description: 'Transfer volume in tokens, without mints and burns.',
      chart: { type: 'bar', x: PERIOD, y: [column('moved', 'Volume', 'amount')] },
      size: plotSize(),
      filters,
      empty: NO_TRANSFERS,
    },
    {
      id: 'active_addresses',
      title: 'Active addresses',
      description:
        'Addresses that sent or received more than zero in a day. By week or month, the average day.',
      chart: { type: 'bar', x: PERIOD, y: [column('addresses', 'Addresses', 'count')] },
      size: plotSize(),
      filters,
      empty: NO_TRANSFERS,
    },
    {
      id: 'supply_over_time',
      title: 'Supply over time',
      description: "The total supply on this chain at each period's end.",
      chart: { type: 'line', x: PERIOD, y: [column('closing_supply', 'Supply', 'amount')] },
      size: plotSize(),
      filters,
      empty: NO_SUPPLY,
    },
    {
      id: 'largest_transfers',
      title: 'Largest transfers',
      description: "The ten largest transfers in the window's last 7 days, without mints and burns.",
      chart: TRANSFER_TABLE,
      size: tableSize(),
      filters,
      mostDays: 7,
      empty: NO_TRANSFERS,
    },
  ],
}
