import { toNumber } from '../datasets/hex.js'
import { hashOf, type RpcBlock, type RpcReceipt, type RpcTrace } from '../datasets/replies.js'
import { BadReplyError } from '../support/errors.js'

export interface Header {
  number: number
  hash: string
  parentHash: string
  timestamp: number
}

export const BLOCK_CHECKS = ['in-range', 'unique', 'hashes-agree', 'linked', 'last-block-seen']

const EMPTY_TRIE = '0x56e81f171bcc55a6ff8345e692c0f86e5b48e01b996cadc001622fb5e363b421'
const HASH = /^0x[0-9a-f]{64}$/i

export function headerOf(block: RpcBlock): Header {
  const [number, timestamp] = [toNumber(block.number), toNumber(block.timestamp)]
  if (!(number >= 0 && timestamp < 2 ** 32 && HASH.test(block.hash))) {
    throw new BadReplyError(`the header of block ${number} lacks a valid number, time or hash`)
  }
  return {
    number,
    timestamp,
    hash: block.hash.toLowerCase(),
    parentHash: `${block.parentHash}`.toLowerCase(),
  }
}

export function checkHeader(block: RpcBlock | null, number: number): Header {
  if (!block) throw new BadReplyError(`the node does not have block ${number}`)
  const header = headerOf(block)
  if (header.number !== number)
    throw new BadReplyError(`block ${header.number} came in the reply for block ${number}`)
  return header
}

export function checkTransactions({ number, transactions, transactionsRoot }: RpcBlock): void {
  if (transactions.length === 0 && transactionsRoot !== EMPTY_TRIE && Number(transactionsRoot) !== 0) {
    throw new BadReplyError(`block ${Number(number)} came without its transactions`)
  }
  if (transactions.some((tx, i) => typeof tx !== 'string' && toNumber(tx.transactionIndex) !== i)) {
    throw new BadReplyError(`the transactions of block ${Number(number)} are incomplete or out of order`)
  }
}

export function checkLink(parent: Header | undefined, child: Header): void {
  if (parent?.number === child.number - 1 && parent.hash !== child.parentHash) {
    throw new BadReplyError(`block ${child.number} does not follow from the hash of block ${parent.number}`)
  }
}

function inOrderOnce(receipts: RpcReceipt[]): RpcReceipt[] {
  if (receipts.every((receipt, i) => toNumber(receipt.transactionIndex) === i)) return receipts
  const distinct = new Map(receipts.map((receipt) => [JSON.stringify(receipt), receipt]))
  return [...distinct.values()].sort((a, b) => toNumber(a.transactionIndex) - toNumber(b.transactionIndex))
}

/** Each transaction of the block must have its receipt, and no other may come. Exact repeats are dropped. */
export function checkReceipts(block: RpcBlock, reply: (RpcReceipt | null)[]): RpcReceipt[] {
  const number = Number(block.number)
  const receipts = inOrderOnce(reply.filter((receipt) => receipt !== null))
  if (receipts.length !== block.transactions.length) {
    throw new BadReplyError(
      `block ${number} has ${block.transactions.length} transactions but ${receipts.length} receipts`,
    )
  }
  block.transactions.forEach((tx, i) => {
    const receipt = receipts[i]
    if (
      receipt?.transactionHash !== hashOf(tx) ||
      receipt.blockHash !== block.hash ||
      toNumber(receipt.transactionIndex) !== i
    ) {
      throw new BadReplyError(`receipt ${i} of block ${number} is missing or belongs elsewhere`)
    }
  })
  return receipts
}

/** Each transaction must have one root, and the frames must be as many as their parents say. */
export function checkTraces(block: RpcBlock, traces: RpcTrace[]): void {
  const number = Number(block.number)
  const hashes = block.transactions.map(hashOf)
  let roots = 0
  let childrenDue = 0
  for (const trace of traces) {
    if (trace.blockHash && trace.blockHash !== block.hash) {
      throw new BadReplyError(`a trace of block ${number} has another block's hash`)
    }
    if (trace.type === 'reward') continue
    const isRoot = trace.traceAddress.length === 0
    if (isRoot) roots++
    if (
      trace.transactionPosition !== roots - 1 ||
      trace.transactionHash !== hashes[roots - 1] ||
      isRoot !== (childrenDue === 0)
    ) {
      throw new BadReplyError(
        `the traces of block ${number} are incomplete or out of order at transaction ${roots - 1}`,
      )
    }
    childrenDue += trace.subtraces - (isRoot ? 0 : 1)
  }
  if (roots !== hashes.length || childrenDue !== 0) {
    throw new BadReplyError(`the traces of block ${number} stop at transaction ${roots} of ${hashes.length}`)
  }
}
