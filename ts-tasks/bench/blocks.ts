/** Blocks of WBTC-shaped transfers, with real hashes, blooms and receipts roots, so that ethlake's checks run in full. */
import { createHash } from 'node:crypto'
import { WBTC } from '../src/config/mainnet.js'
import { headerItem, receiptItem } from '../src/datasets/encodings.js'
import { erc20Transfers } from '../src/datasets/erc20-transfers.js'
import { type RpcBlock, type RpcLog, type RpcReceipt, toQuantity } from '../src/datasets/replies.js'
import { rlp } from '../src/datasets/rlp.js'
import { bloomOf } from '../src/verify/bloom.js'
import { keccakHex } from '../src/verify/keccak.js'
import { listRoot } from '../src/verify/trie.js'
import { DISTINCT_LOGS, FIRST_BLOCK, logsInBlock, type Shape, slotOf } from './chain.js'

const HOLDERS = 20_000
const GAS = 50_000

export const digest = (seed: string) => createHash('sha256').update(seed).digest('hex')
const word = (hex: string) => `0x${hex.padStart(64, '0')}`
const timeOf = (block: number) => toQuantity(Math.max(0, 1_680_000_000 + 12 * (block - FIRST_BLOCK)))

function makeLog(i: number) {
  const random = digest(`log ${i}`)
  const fraction = (at: number) => Number.parseInt(random.slice(at, at + 6), 16) / 2 ** 24
  const holder = (at: number) =>
    word(digest(`holder ${Math.floor(fraction(at) ** 3 * HOLDERS)}`).slice(0, 40))
  return {
    address: WBTC.address,
    topics: [erc20Transfers.topic0, holder(0), holder(6)],
    data: word(random.slice(12, 18 + (i % 4))),
    transactionHash: `0x${digest(`transaction ${i >> 1}`)}`,
    removed: false,
  } as RpcLog
}

export class Blocks {
  readonly #logs = Array.from({ length: DISTINCT_LOGS }, (_, i) => makeLog(i))
  readonly #rendered = this.#logs.map((log) => Buffer.from(JSON.stringify(log).slice(0, -1)))
  readonly #positions = Array.from({ length: 2000 }, (_, i) =>
    Buffer.from(`,"transactionIndex":"${toQuantity(i >> 1)}","logIndex":"${toQuantity(i)}"},`),
  )
  readonly #roots = new Map<string, Pick<RpcBlock, 'receiptsRoot' | 'logsBloom'>>()
  /** What each block's logs say of it. Made beforehand, so that serving them costs no hashing. */
  readonly #contexts: (Buffer | undefined)[]

  constructor(private readonly shape: Shape) {
    this.#contexts = Array.from({ length: shape.blocks }, (_, i) => {
      if (logsInBlock(shape, FIRST_BLOCK + i) === 0) return undefined
      const { number, hash, timestamp } = this.header(FIRST_BLOCK + i)
      return Buffer.from(`,"blockNumber":"${number}","blockHash":"${hash}","blockTimestamp":"${timestamp}"`)
    })
  }

  header(block: number): RpcBlock {
    const logs = this.#logsOf(block)
    const key = `${slotOf(this.shape, block)} ${logs.length}`
    const roots = this.#roots.get(key) ?? {
      receiptsRoot: listRoot(this.#receiptsOf(logs).map((receipt) => rlp(receiptItem(receipt)))),
      logsBloom: bloomOf(logs),
    }
    this.#roots.set(key, roots)
    const header = {
      ...roots,
      number: toQuantity(block),
      parentHash: word(''),
      sha3Uncles: word(''),
      miner: WBTC.address,
      stateRoot: word(''),
      transactionsRoot: logs.length > 0 ? word('1') : listRoot([]),
      difficulty: '0x0',
      gasLimit: '0x1c9c380',
      gasUsed: toQuantity(GAS * Math.ceil(logs.length / 2)),
      timestamp: timeOf(block),
      extraData: '0x',
      mixHash: word(''),
      nonce: '0x0000000000000000',
      transactions: logs.filter((_, i) => i % 2 === 0).map(({ transactionHash }) => `${transactionHash}`),
    } as RpcBlock
    return { ...header, hash: keccakHex(rlp(headerItem(header))) }
  }

  receipts(block: number): RpcReceipt[] {
    const { hash } = this.header(block)
    return this.#receiptsOf(this.#logsOf(block)).map((receipt) => ({ ...receipt, blockHash: hash }))
  }

  /** The items of a JSON list, in pieces. */
  renderLogs(from: number, to: number): Buffer[] {
    const pieces: Buffer[] = []
    for (let block = from; block <= to; block++) {
      const context = this.#contexts[block - FIRST_BLOCK]
      const start = this.#firstLog(block)
      for (let i = 0, count = context ? logsInBlock(this.shape, block) : 0; i < count; i++)
        pieces.push(
          this.#rendered[(start + i) % DISTINCT_LOGS] as Buffer,
          context as Buffer,
          this.#positions[i] as Buffer,
        )
    }
    const last = pieces.pop()
    return last ? pieces.concat(last.subarray(0, -1)) : pieces
  }

  #firstLog(block: number): number {
    return slotOf(this.shape, block) * 2 * this.shape.logsPerBlock
  }

  #logsOf(block: number): RpcLog[] {
    const start = this.#firstLog(block)
    return Array.from(
      { length: logsInBlock(this.shape, block) },
      (_, i) => this.#logs[(start + i) % DISTINCT_LOGS] as RpcLog,
    )
  }

  #receiptsOf(logs: RpcLog[]): RpcReceipt[] {
    return Array.from({ length: Math.ceil(logs.length / 2) }, (_, i) => {
      const own = logs.slice(2 * i, 2 * i + 2)
      return {
        transactionHash: own[0]?.transactionHash,
        transactionIndex: toQuantity(i),
        status: '0x1',
        gasUsed: toQuantity(GAS),
        cumulativeGasUsed: toQuantity(GAS * (i + 1)),
        logsBloom: bloomOf(own),
        logs: own,
      } as RpcReceipt
    })
  }
}
