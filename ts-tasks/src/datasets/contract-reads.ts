import { chainIdColumn, column, type FollowUpDataset } from './dataset.js'
import type { Hex } from './replies.js'

/** A row that was read from the chain's state at one block. */
export interface Pinned {
  block: { number: number; hash: Hex; timestamp: number }
}

export const pinNumber = column(
  'block_number',
  'u32',
  'The block whose state was read',
  (r: Pinned) => r.block.number,
)

export const pinContext = [
  chainIdColumn,
  column('block_hash', 'hash', 'Hash of the block', (r: Pinned) => r.block.hash),
  column('block_timestamp', 'u32', 'Unix time of the block', (r: Pinned) => r.block.timestamp),
]

export interface ContractRead extends Pinned {
  to: Hex
  name: string
  data: Hex
  output: Hex
}

export const contractReads: FollowUpDataset<ContractRead> = {
  name: 'contract_reads',
  aliases: [],
  about: 'answer to an `eth_call`: a balance, a supply, a feed or a WBTC request',
  source: 'follow-up',
  key: ['block_number', 'contract_address', 'call_data'],
  columns: [
    pinNumber,
    column('contract_address', 'address', 'The contract that was called', (r) => r.to),
    column('function_name', 'text', 'The function', (r) => r.name),
    column('call_data', 'bytes', 'Its selector and arguments', (r) => r.data),
    column('output_data', 'bytes', 'What it returned', (r) => r.output),
    ...pinContext,
  ],
}
