import { column, type FollowUpDataset, nullable } from './dataset.js'
import { logs } from './logs.js'
import type { Pool } from './pools.js'
import type { RpcLog, RpcReceipt } from './replies.js'

export interface ReceiptLog extends RpcLog {
  receipt: RpcReceipt
  /** Set on a swap in a pool that its factory vouches for. */
  pool?: Pool
}

export const swapReceipts: FollowUpDataset<ReceiptLog> = {
  name: 'swap_receipts',
  aliases: [],
  about: 'log in the receipt of a transaction that swaps a project token',
  source: 'follow-up',
  key: logs.key,
  columns: [
    ...logs.columns,
    column('from_address', 'address', 'Signer of the transaction', (r) => r.receipt.from),
    column('to_address', 'address', 'What it called', (r) => r.receipt.to, nullable),
    column('gas_used', 'u64', 'By the transaction', (r) => r.receipt.gasUsed),
    column('effective_gas_price', 'u64', 'Wei for each gas', (r) => r.receipt.effectiveGasPrice, nullable),
    column(
      'pool_token0',
      'address',
      'On a swap in a vouched pool, its token0',
      (r) => r.pool?.tokens[0],
      nullable,
    ),
    column('pool_token1', 'address', 'And its token1', (r) => r.pool?.tokens[1], nullable),
  ],
}
