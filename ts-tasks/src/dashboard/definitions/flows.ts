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
import { holders, NOTE, PERIOD, TRANSFER_TABLE, windowNotes } from './shared.js'

const filters = BY_TOKEN_AND_DATES
const NET_FLOW = column('net_inflow', 'Net inflow', 'amount')
const NO_FLOWS = 'No labelled address moved this token in this window. Add labels to see more.'
const NO_BALANCES = 'No balances are known.'

export const flows: Dashboard = {
  id: 'flows',
  title: 'Flows and holders',
  description: 'Where the token goes, and who has it.',
  cards: [
    windowNotes,
    {
      id: 'exchange_flow',
      title: 'Net flow to exchanges',
      description: 'Deposits less withdrawals. Only labelled addresses count, and exchanges have many more.',
      chart: { type: 'number', value: NET_FLOW, unit: 'unit' },
      size: headlineSize(),
      filters,
      empty: 'No labelled exchange moved it.',
    },
    {
      id: 'whale_count',
      title: 'Whale moves',
      description: "Transfers at or above the project's whale threshold, without mints and burns.",
      chart: {
        type: 'number',
        value: column('moves', 'Moves', 'count'),
        detail: column('moved_usd', 'in all', 'usd'),
      },
      size: headlineSize(),
      filters,
      empty: 'Nothing is loaded for this window.',
    },
    holders,
    {
      id: 'concentration',
      title: 'Held by the top 10',
      description: 'The share of supply in the ten largest known balances, at the newest loaded block.',
      chart: {
        type: 'number',
        value: column('top_10_share', 'Top 10', 'share'),
        detail: column('top_100_share', 'by the top 100', 'share'),
      },
      size: headlineSize(),
      filters: BY_TOKEN,
      empty: NO_BALANCES,
    },
    {
      id: 'flows_over_time',
      title: 'Net inflow by category',
      description: 'Tokens into labelled addresses less tokens out. Above zero, the category gained.',
      chart: { type: 'bar', x: PERIOD, y: [NET_FLOW], series: 'category' },
      size: plotSize(),
      filters,
      empty: NO_FLOWS,
    },
    {
      id: 'flows_by_entity',
      title: 'Largest net inflows and outflows',
      description: 'The ten labelled entities whose holdings changed most, in tokens.',
      chart: { type: 'row', x: column('entity', 'Entity'), y: [NET_FLOW] },
      size: plotSize(),
      filters,
      empty: NO_FLOWS,
    },
    {
      id: 'holders_over_time',
      title: 'Holders over time',
      description:
        "Addresses with a balance at each period's end. Without all history, only those that the loaded blocks show.",
      chart: { type: 'line', x: PERIOD, y: [column('closing_holders', 'Holders', 'count')] },
      size: plotSize(),
      filters,
      empty: NO_BALANCES,
    },
    {
      id: 'supply_by_category',
      title: 'Who holds the supply',
      description:
        'Shares of supply at the newest loaded block. "Unseen" is held by addresses whose balance the loaded blocks do not show.',
      chart: {
        type: 'row',
        x: column('holder', 'Category'),
        y: [column('share', 'Share of supply', 'share')],
      },
      size: plotSize(),
      filters: BY_TOKEN,
      empty: NO_BALANCES,
    },
    {
      id: 'top_holders',
      title: 'Top holders',
      description:
        'The 25 largest known balances at the newest loaded block. Without all history, a larger holder that never moved is unseen.',
      chart: {
        type: 'table',
        columns: [
          namedAddress('holder', 'Holder'),
          column('balance', 'Balance', 'amount'),
          column('share', 'Share of supply', 'share'),
          NOTE,
        ],
      },
      size: tableSize(),
      filters: BY_TOKEN,
      empty: NO_BALANCES,
    },
    {
      id: 'whale_moves',
      title: 'Latest whale moves',
      description: "The latest 25 transfers at or above the project's whale threshold.",
      chart: TRANSFER_TABLE,
      size: tableSize(),
      filters,
      empty: 'No transfer reached the whale threshold in this window.',
    },
  ],
}
