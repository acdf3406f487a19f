import { column, type Dashboard, headlineSize, NO_FILTERS, tableSize } from './card.js'

const filters = NO_FILTERS
const BLOCKS = column('blocks', 'Blocks', 'count')
const STATE = column('state', 'State', 'state')
const empty = 'Nothing is loaded.'

export const health: Dashboard = {
  id: 'health',
  title: 'Pipeline health',
  description: 'What is loaded, what is missing and what was checked, over all loaded blocks.',
  cards: [
    {
      id: 'newest_block',
      title: 'Newest block',
      description: 'The last loaded block.',
      chart: {
        type: 'number',
        value: column('last_block', 'Block', 'block'),
        detail: column('last_block_time', 'Mined (UTC)', 'time'),
      },
      size: headlineSize(),
      filters,
      empty,
    },
    {
      id: 'lag',
      title: 'Lag',
      description:
        "The newest loaded block's age. Only final blocks are loaded, so it is at least 13 minutes on mainnet.",
      chart: { type: 'number', value: column('lag_seconds', 'Lag', 'lag') },
      size: headlineSize(),
      filters,
      empty: "The newest block's time is unknown.",
    },
    {
      id: 'missing_blocks',
      title: 'Missing blocks',
      description: 'Blocks that are wanted and whose transfers are not loaded. "ethlake run" fetches them.',
      chart: { type: 'number', value: column('missing_blocks', 'Blocks', 'count') },
      size: headlineSize(),
      filters,
      empty,
    },
    {
      id: 'pending_receipts',
      title: 'Blocks awaiting receipts',
      description: 'Signers and arbitrages need receipts, which are fetched after the logs.',
      chart: {
        type: 'number',
        value: column('pending_receipt_blocks', 'Blocks', 'count'),
        detail: column('pending_trade_blocks', 'awaiting swaps', 'count'),
      },
      size: headlineSize(),
      filters,
      empty,
    },
    {
      id: 'coverage',
      title: 'Coverage',
      description: 'Each unbroken range of blocks, with what is missing first. At most 200 are listed.',
      chart: {
        type: 'table',
        columns: [
          column('subject', 'Data'),
          column('token', 'Token'),
          STATE,
          column('first_block', 'First block', 'block'),
          column('last_block', 'Last block', 'block'),
          BLOCKS,
        ],
      },
      size: tableSize(),
      filters,
      empty,
    },
    {
      id: 'checks',
      title: 'Checks',
      description: "What the lake's files were checked for. A file that fails a check is never stored.",
      chart: {
        type: 'table',
        columns: [
          column('dataset', 'Dataset'),
          column('check', 'Check'),
          STATE,
          column('files', 'Files', 'count'),
          BLOCKS,
        ],
      },
      size: tableSize(12),
      filters,
      empty,
    },
    {
      id: 'feeds',
      title: 'Price and reserve feeds',
      description: "Each feed's latest answer, and its age at the newest loaded block.",
      chart: {
        type: 'table',
        columns: [
          column('feed', 'Feed'),
          column('latest_answer', 'Answer', 'price'),
          column('answered_at', 'Updated (UTC)', 'time'),
          column('age_seconds', 'Age', 'seconds'),
        ],
      },
      size: tableSize(12),
      filters,
      empty: 'No feed has an answer in the loaded blocks.',
    },
  ],
}
