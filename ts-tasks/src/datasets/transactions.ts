import {
  type BlockDataset,
  chainIdColumn,
  column,
  importedNullable,
  nullable,
  optInNullable,
  u256Columns,
} from './dataset.js'
import { yParity } from './encodings.js'
import { concatenated, otherFields, type RpcBlock, type RpcReceipt, type RpcTransaction } from './replies.js'
import { encodedLength, gasPricePaid, zeroBytes } from './transaction-figures.js'

interface Row {
  block: RpcBlock
  tx: RpcTransaction
  receipt: RpcReceipt
  zeros: number
}

const others =
  otherFields(`blockHash blockNumber blockTimestamp hash transactionIndex type chainId nonce from to value
  input gas gasPrice maxFeePerGas maxPriorityFeePerGas maxFeePerBlobGas blobVersionedHashes accessList
  authorizationList v yParity r s`)

const fromReceipt = { nullable: true, needs: 'receipts' } as const
const json = (value: unknown) => value && JSON.stringify(value)
const inputBytes = ({ tx }: Row) => tx.input.length / 2 - 1
const succeeded = ({ receipt: { status } }: Row) => (status == null ? undefined : Number(status) === 1)

export const transactions: BlockDataset<Row> = {
  name: 'transactions',
  aliases: ['txs'],
  about: 'transaction',
  source: 'blocks',
  needs: ['transactions'],
  rows: ({ block, receipts }) =>
    (block.transactions as RpcTransaction[]).map((tx, i) => ({
      block,
      tx,
      receipt: receipts[i] as RpcReceipt,
      zeros: zeroBytes(tx.input),
    })),
  key: ['block_number', 'transaction_index'],
  columns: [
    column('block_number', 'u32', 'The block', (r) => r.block.number),
    column('transaction_index', 'u64', 'Position in the block', (r) => r.tx.transactionIndex),
    column('transaction_hash', 'hash', 'The transaction', (r) => r.tx.hash),
    column('nonce', 'u64', "Null on some rollups' deposits", (r) => r.tx.nonce, nullable),
    column('from_address', 'address', 'Signer', (r) => r.tx.from),
    column('to_address', 'address', 'Null when it creates a contract', (r) => r.tx.to, nullable),
    ...u256Columns('value', 'Ether sent, in wei', (r: Row) => r.tx.value),
    column('input', 'bytes', 'Call data', (r) => r.tx.input),
    column('gas_limit', 'u64', 'Most gas allowed', (r) => r.tx.gas),
    column('gas_used', 'u64', 'From the receipt', (r) => r.receipt.gasUsed, fromReceipt),
    column('gas_price', 'u64', 'Wei paid for each gas', (r) => gasPricePaid(r.tx, r.block), nullable),
    column('transaction_type', 'u32', 'EIP-2718 type; 0 is legacy', (r) => r.tx.type ?? 0),
    column('max_priority_fee_per_gas', 'u64', 'In wei', (r) => r.tx.maxPriorityFeePerGas, nullable),
    column('max_fee_per_gas', 'u64', 'In wei', (r) => r.tx.maxFeePerGas, nullable),
    column('success', 'bool', 'Null before Byzantium, when receipts had no status', succeeded, fromReceipt),
    column('n_input_bytes', 'u32', 'Length of input', inputBytes),
    column('n_input_zero_bytes', 'u32', 'Zero bytes in input', (r) => r.zeros),
    column('n_input_nonzero_bytes', 'u32', 'Other bytes in input', (r) => inputBytes(r) - r.zeros),
    chainIdColumn,
    column('block_hash', 'hash', 'Hash of the block', (r) => r.block.hash, importedNullable),
    column('block_timestamp', 'u32', 'Unix time of the block', (r) => r.block.timestamp, importedNullable),
    column('timestamp', 'u32', 'The same as block_timestamp', (r) => r.block.timestamp, optInNullable),
    column(
      'n_rlp_bytes',
      'u32',
      'Encoded length; null for types above 4',
      (r) => encodedLength(r.tx),
      optInNullable,
    ),
    column('r', 'u256', 'Of the signature', (r) => r.tx.r, optInNullable),
    column('s', 'u256', 'Of the signature', (r) => r.tx.s, optInNullable),
    column('v', 'bool', "The signature's y parity", (r) => yParity(r.tx), optInNullable),
    column('signature_v', 'u64', 'v as the node gives it', (r) => r.tx.v ?? r.tx.yParity, optInNullable),
    column('signed_chain_id', 'u64', 'The chain that was signed for', (r) => r.tx.chainId, optInNullable),
    column('access_list', 'text', "The node's JSON", (r) => json(r.tx.accessList), optInNullable),
    column('max_fee_per_blob_gas', 'u64', 'In wei', (r) => r.tx.maxFeePerBlobGas, optInNullable),
    column(
      'blob_versioned_hashes',
      'bytes',
      'End to end',
      (r) => concatenated(r.tx.blobVersionedHashes),
      optInNullable,
    ),
    column(
      'authorization_list',
      'text',
      "The node's JSON",
      (r) => json(r.tx.authorizationList),
      optInNullable,
    ),
    column('other_fields', 'text', 'JSON of any further fields', (r) => others(r.tx), optInNullable),
  ],
}
