/** What nodes send. These types are hopes: the column builders and `verify` check each value that they use. */

import type { Span } from './hex.js'

export type Hex = string
/** Hex by the standard, though some nodes send a JSON number. */
export type Quantity = string | number

/** From JSON.parse every value is a string. From `scanLogs`, the long ones are spans. */
export interface RpcLog {
  address: Hex
  topics: (Hex | Span)[]
  data: Hex | Span
  blockNumber: Quantity
  blockHash: Hex
  blockTimestamp?: Quantity | null
  transactionHash: Hex | Span
  transactionIndex: Quantity
  logIndex: Quantity
  removed?: boolean
}

export interface RpcTransaction {
  hash: Hex
  transactionIndex: Quantity
  type?: Quantity
  chainId?: Quantity | null
  nonce?: Quantity
  from: Hex
  to?: Hex | null
  value: Quantity
  input: Hex
  gas: Quantity
  gasPrice?: Quantity | null
  maxFeePerGas?: Quantity | null
  maxPriorityFeePerGas?: Quantity | null
  maxFeePerBlobGas?: Quantity | null
  blobVersionedHashes?: Hex[] | null
  accessList?: { address: Hex; storageKeys: Hex[] }[] | null
  authorizationList?: Record<'chainId' | 'address' | 'nonce' | 'yParity' | 'r' | 's', Hex>[] | null
  v?: Quantity
  yParity?: Quantity
  r?: Quantity
  s?: Quantity
}

export interface RpcReceipt {
  blockHash: Hex
  transactionHash: Hex
  transactionIndex: Quantity
  type?: Quantity
  from?: Hex
  to?: Hex | null
  contractAddress?: Hex | null
  status?: Quantity | null
  root?: Hex | null
  gasUsed: Quantity
  cumulativeGasUsed: Quantity
  effectiveGasPrice?: Quantity | null
  blobGasUsed?: Quantity | null
  blobGasPrice?: Quantity | null
  depositNonce?: Quantity | null
  depositReceiptVersion?: Quantity | null
  logsBloom: Hex
  logs: RpcLog[]
}

export interface RpcBlock<Transaction = RpcTransaction | Hex> {
  number: Quantity
  hash: Hex
  parentHash: Hex
  sha3Uncles: Hex
  miner: Hex
  stateRoot: Hex
  transactionsRoot: Hex
  receiptsRoot: Hex
  logsBloom: Hex
  difficulty?: Quantity
  totalDifficulty?: Quantity | null
  gasLimit: Quantity
  gasUsed: Quantity
  timestamp: Quantity
  extraData: Hex
  mixHash?: Hex
  nonce?: Hex
  size?: Quantity
  baseFeePerGas?: Quantity | null
  withdrawalsRoot?: Hex | null
  blobGasUsed?: Quantity | null
  excessBlobGas?: Quantity | null
  parentBeaconBlockRoot?: Hex | null
  requestsHash?: Hex | null
  uncles?: Hex[]
  withdrawals?: object[] | null
  transactions: Transaction[]
}

/** An item of `trace_block`. */
export interface RpcTrace {
  type: string
  action: Partial<Record<'from' | 'to' | 'input' | 'init' | 'address' | 'refundAddress' | 'author', Hex>> &
    Partial<Record<'value' | 'balance' | 'gas', Quantity>> &
    Partial<Record<'callType' | 'rewardType', string>>
  result?: { gasUsed?: Quantity; output?: Hex; code?: Hex; address?: Hex } | null
  error?: string | null
  traceAddress: number[]
  subtraces: number
  blockHash?: Hex
  transactionHash?: Hex | null
  transactionPosition?: number | null
}

/** A frame of geth's callTracer. */
export interface RpcCallFrame {
  type: string
  from: Hex
  to?: Hex
  value?: Quantity
  gas?: Quantity
  gasUsed?: Quantity
  input?: Hex
  output?: Hex
  error?: string
  calls?: RpcCallFrame[] | null
}

/** An item of `debug_traceBlockByNumber`. */
export interface RpcTracedTransaction {
  txHash?: Hex
  result?: RpcCallFrame
  error?: unknown
}

/** One block, with the parts that a dataset said it needs. */
export interface BlockBundle {
  block: RpcBlock
  receipts: RpcReceipt[]
  traces: RpcTrace[]
}

export const hashOf = (transaction: RpcTransaction | Hex): Hex =>
  typeof transaction === 'string' ? transaction : transaction.hash

export const toQuantity = (value: number): Hex => `0x${value.toString(16)}`

/** JSON of the fields that no column holds, so that a later fork or another chain loses nothing. */
export function otherFields(known: string): (item: object) => string | undefined {
  const names = new Set(known.split(/\s+/))
  return (item) => {
    let others: [string, unknown][] | undefined
    for (const name in item) {
      if (names.has(name)) continue
      others ??= []
      others.push([name, (item as Record<string, unknown>)[name]])
    }
    return others && JSON.stringify(Object.fromEntries(others))
  }
}

export const concatenated = (items: Hex[] | null | undefined): Hex | undefined =>
  items ? `0x${items.map((item) => item.slice(2)).join('')}` : undefined
