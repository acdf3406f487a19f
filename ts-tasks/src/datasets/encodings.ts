/** The fields that a block's hash and roots commit to, in their order. */
import type { Hex, RpcBlock, RpcReceipt, RpcTransaction } from './replies.js'
import { type Item, integer } from './rlp.js'

type Fields = Record<string, unknown>
type Encoder = (value: never, owner: never) => Item

const OP_DEPOSIT = 0x7e

const bytes = (value: Hex): Item => value

const encoding = (encoders: Record<string, Encoder>) => {
  const entries = Object.entries(encoders)
  return (item: object): Item[] =>
    entries.map(([name, encode]) => encode((item as Fields)[name] as never, item as never))
}

const listOf = (encode: (item: never) => Item) => (items?: never[] | null) => (items ?? []).map(encode)

const HEADER: Record<string, Encoder> = {
  parentHash: bytes,
  sha3Uncles: bytes,
  miner: bytes,
  stateRoot: bytes,
  transactionsRoot: bytes,
  receiptsRoot: bytes,
  logsBloom: bytes,
  difficulty: integer,
  number: integer,
  gasLimit: integer,
  gasUsed: integer,
  timestamp: integer,
  extraData: bytes,
  mixHash: bytes,
  // Some nodes write these eight bytes as a quantity.
  nonce: (nonce: Hex) => `0x${integer(nonce).slice(2).padStart(16, '0')}`,
  baseFeePerGas: integer,
  withdrawalsRoot: bytes,
  blobGasUsed: integer,
  excessBlobGas: integer,
  parentBeaconBlockRoot: bytes,
  requestsHash: bytes,
  blockAccessListHash: bytes,
  slotNumber: integer,
}

/** Forks only ever add fields at the end, so a header needs no fork schedule. */
export const headerItem = (block: RpcBlock): Item =>
  Object.entries(HEADER).flatMap(([name, encode]) => {
    const value = (block as unknown as Fields)[name]
    return value == null ? [] : [encode(value as never, block as never)]
  })

export const withdrawalItem = encoding({
  index: integer,
  validatorIndex: integer,
  address: bytes,
  amount: integer,
})

export function yParity(signed: Pick<RpcTransaction, 'v' | 'yParity'>): boolean | undefined {
  const v = signed.yParity ?? signed.v
  if (v == null) return undefined
  // A legacy v is 27 or 35 + 2 × chain id, plus the parity.
  return Number(v) < 27 ? Number(v) === 1 : Number(v) % 2 === 0
}

const to = (address?: Hex | null) => address ?? '0x'
const call = { gas: integer, to, value: integer, input: bytes }
const accessList = listOf(encoding({ address: bytes, storageKeys: listOf(bytes) }))
const dynamicFee = {
  chainId: integer,
  nonce: integer,
  maxPriorityFeePerGas: integer,
  maxFeePerGas: integer,
  ...call,
  accessList,
}
const signature = {
  yParity: (_: never, tx: RpcTransaction) => integer(Number(yParity(tx))),
  r: integer,
  s: integer,
}
// An authorization with any parity is included in its block, valid or not.
const grant = {
  chainId: integer,
  address: bytes,
  nonce: integer,
  ...signature,
  yParity: (given: Hex | undefined, { v }: { v?: Hex }) => integer(given ?? v),
}

const TRANSACTIONS = new Map(
  [
    { nonce: integer, gasPrice: integer, ...call, v: integer, r: integer, s: integer },
    { chainId: integer, nonce: integer, gasPrice: integer, ...call, accessList, ...signature },
    { ...dynamicFee, ...signature },
    { ...dynamicFee, maxFeePerBlobGas: integer, blobVersionedHashes: listOf(bytes), ...signature },
    { ...dynamicFee, authorizationList: listOf(encoding(grant)), ...signature },
  ].map((fields, type) => [type, encoding(fields)]),
).set(
  OP_DEPOSIT,
  encoding({
    sourceHash: bytes,
    from: bytes,
    to,
    mint: (mint?: Hex) => integer(mint ?? 0),
    value: integer,
    gas: integer,
    isSystemTx: (flag?: boolean) => integer(flag ? 1 : 0),
    input: bytes,
  }),
)

export const typeOf = (item: Pick<RpcTransaction, 'type'>): number => Number(item.type ?? 0)

export const isEthereumType = (type: number): boolean => type <= 4

/** Undefined for a type whose encoding is not known. */
export const transactionItem = (tx: RpcTransaction): Item | undefined => TRANSACTIONS.get(typeOf(tx))?.(tx)

export function receiptItem(receipt: RpcReceipt): Item {
  const { root, status, cumulativeGasUsed, logsBloom, logs, depositNonce, depositReceiptVersion } = receipt
  return [
    // Some nodes fill in an empty root for receipts that have a status.
    root?.length === 66 && Number(root) !== 0 ? root : integer(status),
    integer(cumulativeGasUsed),
    logsBloom,
    logs.map(({ address, topics, data }) => [address, topics as Hex[], data as Hex]),
    ...(depositReceiptVersion == null ? [] : [integer(depositNonce), integer(depositReceiptVersion)]),
  ]
}
