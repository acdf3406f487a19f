import { type Column, chainIdColumn, column, importedNullable, type LogDataset, nullable } from './dataset.js'
import type { RpcLog } from './replies.js'

/** The first columns of every dataset that is made of logs. */
export const logPosition: Column<RpcLog>[] = [
  column('block_number', 'u32', 'The block', (log) => log.blockNumber),
  column(
    'transaction_index',
    'u32',
    'Position of the transaction',
    (log) => log.transactionIndex,
    importedNullable,
  ),
  column('log_index', 'u32', 'Position of the log in the block', (log) => log.logIndex),
  column('transaction_hash', 'hash', 'The transaction', (log) => log.transactionHash),
]

/** Their last columns. */
export const logContext: Column<RpcLog>[] = [
  chainIdColumn,
  column('block_hash', 'hash', 'Hash of the block', (log) => log.blockHash, importedNullable),
  // Zero stands for "not sent", until the time is filled in from the block's header.
  column(
    'block_timestamp',
    'u32',
    'Unix time of the block',
    (log) => log.blockTimestamp ?? 0,
    importedNullable,
  ),
]

export const logs: LogDataset = {
  name: 'logs',
  aliases: ['events', 'eth_logs'],
  about: 'event log',
  source: 'logs',
  key: ['block_number', 'log_index'],
  columns: [
    ...logPosition,
    column('address', 'address', 'The contract that emitted it', (log) => log.address),
    column('topic0', 'hash', 'Usually the hash of the event signature', (log) => log.topics[0], nullable),
    column('topic1', 'hash', 'Second topic', (log) => log.topics[1], nullable),
    column('topic2', 'hash', 'Third topic', (log) => log.topics[2], nullable),
    column('topic3', 'hash', 'Fourth topic', (log) => log.topics[3], nullable),
    column('data', 'bytes', 'Parameters that are not indexed', (log) => log.data),
    column('n_data_bytes', 'u32', 'Length of data', (log) => log.data.length / 2 - 1),
    ...logContext,
  ],
}
