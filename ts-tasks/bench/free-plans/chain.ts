/** A day's blocks as a node gives them, with real hashes, blooms and receipts roots. */
import { ZERO_ADDRESS } from '../../src/config/mainnet.js'
import { headerItem, receiptItem } from '../../src/datasets/encodings.js'
import { type RpcBlock, type RpcReceipt, toQuantity } from '../../src/datasets/replies.js'
import { rlp } from '../../src/datasets/rlp.js'
import { bloomOf } from '../../src/verify/bloom.js'
import { keccakHex } from '../../src/verify/keccak.js'
import { listRoot } from '../../src/verify/trie.js'
import { ACCOUNTS, words } from './cast.js'
import { type Day, FIRST_BLOCK, LAST_BLOCK, type Log, timeOf } from './day.js'

const GAS = 100_000
/** Transactions that log nothing bring a block to mainnet's count, which matters where receipts are asked for singly. */
const SILENT: Log[][] = Array.from({ length: 180 }, () => [])

const bareReceipt = (logs: Log[], i: number) =>
  ({
    status: '0x1',
    gasUsed: toQuantity(GAS),
    cumulativeGasUsed: toQuantity(GAS * (i + 1)),
    logsBloom: bloomOf(logs as RpcReceipt['logs']),
    logs,
  }) as RpcReceipt
const encodedReceipt = (logs: Log[], i: number) => rlp(receiptItem(bareReceipt(logs, i)))
const SILENT_RECEIPTS = SILENT.map(encodedReceipt)

/** A hash spells out its place, so that no index is needed. */
const transactionHash = (block: number, i: number) => words(block * 10_000 + i)

export class Chain {
  readonly #headers = new Map<number, RpcBlock>()
  readonly numbers = new Map<string, number>()

  constructor(
    readonly day: Day,
    private readonly hasTimestamps: boolean,
  ) {
    for (let block = FIRST_BLOCK - 1; block <= LAST_BLOCK; block++) this.#header(block)
  }

  block(number: number): RpcBlock {
    const transactions = [...SILENT, ...this.#logging(number)].map((_, i) => transactionHash(number, i))
    return { ...this.#header(number), transactions }
  }

  receipts(block: number) {
    const logs = this.logs(block)
    return [...SILENT, ...this.#logging(block)].map((own, i) => this.#receipt(block, own, i, logs))
  }

  receipt(hash: string) {
    const [block, i] = [Math.floor(Number(hash) / 10_000), Number(hash) % 10_000]
    return this.#receipt(block, this.#logging(block)[i - SILENT.length] ?? [], i, this.logs(block))
  }

  logs(block: number) {
    const context = {
      blockNumber: toQuantity(block),
      blockHash: this.#header(block).hash,
      blockTimestamp: this.hasTimestamps ? toQuantity(timeOf(block)) : undefined,
      removed: false,
    }
    return this.#logging(block)
      .flatMap((logs, i) => logs.map((log) => ({ log, i: SILENT.length + i })))
      .map(({ log, i }, index) => ({
        ...log,
        ...context,
        transactionHash: transactionHash(block, i),
        transactionIndex: toQuantity(i),
        logIndex: toQuantity(index),
      }))
  }

  #logging(block: number): Log[][] {
    return this.day.transactions[block - FIRST_BLOCK] ?? []
  }

  #receipt(block: number, own: Log[], i: number, blockLogs: ReturnType<Chain['logs']>) {
    const hash = transactionHash(block, i)
    return {
      ...bareReceipt(own, i),
      logs: blockLogs.filter((log) => log.transactionHash === hash),
      transactionHash: hash,
      transactionIndex: toQuantity(i),
      blockNumber: toQuantity(block),
      blockHash: this.#header(block).hash,
      from: ACCOUNTS[block % 1000],
      to: ACCOUNTS[0],
      effectiveGasPrice: toQuantity(1e9),
    }
  }

  #header(block: number): RpcBlock {
    return this.#headers.getOrInsertComputed(block, () => {
      const logging = this.#logging(block)
      const receipts = logging.map((logs, i) => encodedReceipt(logs, SILENT.length + i))
      const header = {
        number: toQuantity(block),
        parentHash: this.#headers.get(block - 1)?.hash ?? words(0),
        sha3Uncles: words(0),
        miner: ZERO_ADDRESS,
        stateRoot: words(0),
        transactionsRoot: words(1),
        receiptsRoot: listRoot([...SILENT_RECEIPTS, ...receipts]),
        logsBloom: bloomOf(logging.flat() as RpcReceipt['logs']),
        difficulty: '0x0',
        gasLimit: toQuantity(60e6),
        gasUsed: toQuantity(GAS * (SILENT.length + logging.length)),
        timestamp: toQuantity(timeOf(block)),
        extraData: '0x',
        mixHash: words(0),
        nonce: '0x0000000000000000',
      } as RpcBlock
      const hash = keccakHex(rlp(headerItem(header)))
      this.numbers.set(hash, block)
      return { ...header, hash }
    })
  }
}
