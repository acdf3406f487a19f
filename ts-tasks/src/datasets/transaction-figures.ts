/** The columns of `transactions` that are worked out, not copied. */
import { sum } from '../support/collections.js'
import type { Hex, Quantity, RpcBlock, RpcTransaction } from './replies.js'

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

export function yParity(tx: RpcTransaction): boolean | undefined {
  const v = tx.yParity ?? tx.v
  if (v == null) return undefined
  // A legacy v is 27 or 35 + 2 × chain id, plus the parity.
  return Number(v) < 27 ? Number(v) === 1 : Number(v) % 2 === 0
}

const withPrefix = (length: number) =>
  length + 1 + (length < 56 ? 0 : Math.ceil(length.toString(16).length / 2))
const ofList = (lengths: number[]) => withPrefix(sum(lengths))

const ofBytes = (data: Hex | null | undefined) =>
  !data || (data.length === 4 && Number(data) < 0x80) ? 1 : withPrefix(data.length / 2 - 1)

function ofInteger(value: Quantity | null | undefined): number {
  const digits = typeof value === 'string' ? value.replace(/^0x0*/, '') : (value ?? 0).toString(16)
  return digits.length <= 2 && Number(value ?? 0) < 0x80 ? 1 : withPrefix(Math.ceil(digits.length / 2))
}

/** The length of the EIP-2718 encoding, worked out without encoding. */
export function encodedLength(tx: RpcTransaction): number | undefined {
  const type = Number(tx.type ?? 0)
  if (type > 4) return undefined
  const fees = type < 2 ? [tx.gasPrice] : [tx.maxPriorityFeePerGas, tx.maxFeePerGas]
  const integers = [tx.nonce, ...fees, tx.gas, tx.value, tx.r, tx.s]
  const fields = [...integers.map(ofInteger), ofBytes(tx.to), ofBytes(tx.input)]
  if (type === 0) return ofList([...fields, ofInteger(tx.v)])

  const accesses = (tx.accessList ?? []).map((access) =>
    ofList([ofBytes(access.address), ofList(access.storageKeys.map(ofBytes))]),
  )
  fields.push(ofInteger(tx.chainId), ofList(accesses), ofInteger(Number(yParity(tx))))
  if (type === 3)
    fields.push(ofInteger(tx.maxFeePerBlobGas), ofList((tx.blobVersionedHashes ?? []).map(ofBytes)))
  if (type === 4) {
    const authorizations = (tx.authorizationList ?? []).map((grant) =>
      ofList([
        ofBytes(grant.address),
        ...[grant.chainId, grant.nonce, grant.yParity, grant.r, grant.s].map(ofInteger),
      ]),
    )
    fields.push(ofList(authorizations))
  }
  return 1 + ofList(fields)
}
