import {
  type BlockDataset,
  chainIdColumn,
  column,
  importedNullable,
  nullable,
  optInNullable,
} from './dataset.js'
import { otherFields, type RpcBlock, type RpcReceipt } from './replies.js'

interface Row {
  block: RpcBlock
  receipt: RpcReceipt
}

export const otherReceiptFields =
  otherFields(`blockHash blockNumber blockTimestamp transactionHash transactionIndex type from to
  contractAddress status root gasUsed cumulativeGasUsed effectiveGasPrice blobGasUsed blobGasPrice logsBloom logs`)

export const receipts: BlockDataset<Row> = {
  name: 'receipts',
  aliases: [],
  about: 'receipt, whose logs are in `logs`',
  source: 'blocks',
  needs: ['transactions', 'receipts'],
  rows: ({ block, receipts }) => receipts.map((receipt) => ({ block, receipt })),
  key: ['block_number', 'transaction_index'],
  columns: [
    column('block_number', 'u32', 'The block', (r) => r.block.number),
    column('transaction_index', 'u32', 'Position in the block', (r) => r.receipt.transactionIndex),
    column('transaction_hash', 'hash', 'The transaction', (r) => r.receipt.transactionHash),
    column('from_address', 'address', 'Signer', (r) => r.receipt.from, nullable),
    column('to_address', 'address', 'Null when it creates a contract', (r) => r.receipt.to, nullable),
    column(
      'contract_address',
      'address',
      'The contract that it creates',
      (r) => r.receipt.contractAddress,
      nullable,
    ),
    column(
      'transaction_type',
      'u32',
      'EIP-2718 type; 0 is legacy',
      (r) => r.receipt.type ?? 0,
      importedNullable,
    ),
    column(
      'status',
      'u32',
      '1 for success, 0 for failure; from Byzantium',
      (r) => r.receipt.status,
      nullable,
    ),
    column('root', 'bytes', 'State root after it; before Byzantium', (r) => r.receipt.root, nullable),
    column('gas_used', 'u64', 'By this transaction', (r) => r.receipt.gasUsed),
    column('cumulative_gas_used', 'u64', 'By the block so far', (r) => r.receipt.cumulativeGasUsed),
    column(
      'effective_gas_price',
      'u64',
      'Wei paid for each gas',
      (r) => r.receipt.effectiveGasPrice,
      nullable,
    ),
    column('blob_gas_used', 'u64', 'For blob transactions', (r) => r.receipt.blobGasUsed, nullable),
    column('blob_gas_price', 'u64', 'In wei', (r) => r.receipt.blobGasPrice, nullable),
    column('n_logs', 'u32', 'Number of logs', (r) => r.receipt.logs.length, importedNullable),
    chainIdColumn,
    column('block_hash', 'hash', 'Hash of the block', (r) => r.block.hash, importedNullable),
    column('block_timestamp', 'u32', 'Unix time of the block', (r) => r.block.timestamp, importedNullable),
    column('logs_bloom', 'bytes', 'Bloom filter of its logs', (r) => r.receipt.logsBloom, optInNullable),
    column(
      'other_fields',
      'text',
      'JSON of any further fields',
      (r) => otherReceiptFields(r.receipt),
      optInNullable,
    ),
  ],
}
