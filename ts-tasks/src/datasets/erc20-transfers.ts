import { column, type LogDataset, u256Columns } from './dataset.js'
import type { Span } from './hex.js'
import { logContext, logPosition } from './logs.js'
import type { Hex, RpcLog } from './replies.js'

const WORD_LENGTH = 66

/** Some contracts leave other bytes in a topic's padding, so only the low 20 count. */
const addressIn = (topic: Hex | Span | undefined) =>
  topic?.length === WORD_LENGTH ? `0x${topic.toString().slice(-40)}` : topic

export const erc20Transfers: LogDataset = {
  name: 'erc20_transfers',
  aliases: [],
  about: 'ERC-20 Transfer event',
  source: 'logs',
  topic0: '0xddf252ad1be2c89b69c2b068fc378daa952ba7f163c4a11628f55a4df523b3ef',
  // ERC-721 shares topic0, but has a fourth topic and no data.
  keeps: (log) => log.topics.length === 3 && log.data.length === WORD_LENGTH,
  key: ['block_number', 'log_index'],
  columns: [
    ...logPosition,
    column('erc20', 'address', 'The token', (log) => log.address),
    column('from_address', 'address', 'Sender', (log) => addressIn(log.topics[1])),
    column('to_address', 'address', 'Receiver', (log) => addressIn(log.topics[2])),
    ...u256Columns('value', "Amount in the token's smallest unit", (log: RpcLog) => log.data.toString()),
    ...logContext,
  ],
}
