/** The columns of `transactions` that are worked out, not copied. */
import { isEthereumType, transactionItem, typeOf } from './encodings.js'
import type { Hex, Quantity, RpcBlock, RpcTransaction } from './replies.js'
import { rlpLength } from './rlp.js'

const ZERO = '0'.charCodeAt(0)

export function zeroBytes(data: Hex): number {
  let zeros = 0
  for (let i = 2; i < data.length; i += 2)
    if (data.charCodeAt(i) === ZERO && data.charCodeAt(i + 1) === ZERO) zeros++
  return zeros
}

/** Older nodes report an EIP-1559 transaction's fee cap as its `gasPrice`. */
export function gasPricePaid(tx: RpcTransaction, block: RpcBlock): Quantity | null | undefined {
  const isDynamic = Number(tx.type) >= 2
  if (
    !isDynamic ||
    tx.maxFeePerGas == null ||
    tx.maxPriorityFeePerGas == null ||
    block.baseFeePerGas == null
  ) {
    return tx.gasPrice
  }
  const cap = BigInt(tx.maxFeePerGas)
  const offered = BigInt(block.baseFeePerGas) + BigInt(tx.maxPriorityFeePerGas)
  return `0x${(offered < cap ? offered : cap).toString(16)}`
}

/** The length of the EIP-2718 encoding. */
export function encodedLength(tx: RpcTransaction): number | undefined {
  const type = typeOf(tx)
  const item = isEthereumType(type) ? transactionItem(tx) : undefined
  return item ? rlpLength(item) + Math.sign(type) : undefined
}
