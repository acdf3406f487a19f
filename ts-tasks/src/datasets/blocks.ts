import {
  type BlockDataset,
  chainIdColumn,
  column,
  nullable,
  optIn,
  optInNullable,
  u256Columns,
} from './dataset.js'
import { concatenated, otherFields, type RpcBlock } from './replies.js'

export const otherHeaderFields =
  otherFields(`number hash parentHash sha3Uncles miner stateRoot transactionsRoot receiptsRoot logsBloom
  difficulty totalDifficulty gasLimit gasUsed timestamp extraData mixHash nonce size baseFeePerGas withdrawalsRoot
  blobGasUsed excessBlobGas parentBeaconBlockRoot requestsHash uncles withdrawals transactions`)

export const blocks: BlockDataset<RpcBlock> = {
  name: 'blocks',
  aliases: [],
  about: 'block',
  source: 'blocks',
  needs: [],
  rows: ({ block }) => [block],
  key: ['block_number'],
  columns: [
    column('block_hash', 'hash', 'Hash of the block', (b) => b.hash),
    column('author', 'address', 'Miner or fee recipient', (b) => b.miner),
    column('block_number', 'u32', 'The block', (b) => b.number),
    column('gas_used', 'u64', 'Gas used by all transactions', (b) => b.gasUsed),
    column('extra_data', 'bytes', "The builder's free bytes", (b) => b.extraData),
    column('timestamp', 'u32', 'Unix time of the block', (b) => b.timestamp),
    column('base_fee_per_gas', 'u64', 'In wei, from London', (b) => b.baseFeePerGas, nullable),
    chainIdColumn,
    column('block_timestamp', 'u32', 'The same as timestamp', (b) => b.timestamp),
    column('parent_hash', 'hash', 'Hash of the block before', (b) => b.parentHash, optIn),
    column('sha3_uncles', 'hash', "The header's hash of its uncles", (b) => b.sha3Uncles, optIn),
    column(
      'uncles_hash',
      'bytes',
      "The uncles' hashes, end to end",
      (b) => concatenated(b.uncles),
      optInNullable,
    ),
    column('state_root', 'hash', 'Root of the state', (b) => b.stateRoot, optIn),
    column('transactions_root', 'hash', 'Root of the transactions', (b) => b.transactionsRoot, optIn),
    column('receipts_root', 'hash', 'Root of the receipts', (b) => b.receiptsRoot, optIn),
    column('gas_limit', 'u64', 'Most gas allowed', (b) => b.gasLimit, optIn),
    column('logs_bloom', 'bytes', 'Bloom filter of the logs', (b) => b.logsBloom, optIn),
    column('difficulty', 'u64', 'Zero since the Merge', (b) => b.difficulty, optInNullable),
    ...u256Columns(
      'total_difficulty',
      'Difficulty so far',
      (b: RpcBlock) => b.totalDifficulty,
      optInNullable,
    ),
    column('size', 'u64', 'In bytes', (b) => b.size, optInNullable),
    column('mix_hash', 'hash', 'PREVRANDAO since the Merge', (b) => b.mixHash, optInNullable),
    column('nonce', 'bytes', 'Proof-of-work nonce', (b) => b.nonce, optInNullable),
    column('withdrawals_root', 'hash', 'From Shanghai', (b) => b.withdrawalsRoot, optInNullable),
    column(
      'withdrawals',
      'text',
      "The node's JSON",
      (b) => b.withdrawals && JSON.stringify(b.withdrawals),
      optInNullable,
    ),
    column('blob_gas_used', 'u64', 'From Cancun', (b) => b.blobGasUsed, optInNullable),
    column('excess_blob_gas', 'u64', 'From Cancun', (b) => b.excessBlobGas, optInNullable),
    column('parent_beacon_block_root', 'hash', 'From Cancun', (b) => b.parentBeaconBlockRoot, optInNullable),
    column('requests_hash', 'hash', 'From Prague', (b) => b.requestsHash, optInNullable),
    column('n_transactions', 'u32', 'Number of transactions', (b) => b.transactions.length, {
      ...optIn,
      needs: 'transactions',
    }),
    column(
      'other_fields',
      'text',
      'JSON of any further fields',
      (b: RpcBlock) => otherHeaderFields(b),
      optInNullable,
    ),
  ],
}
