/**
 * Reads a reply to `eth_getLogs` straight from its bytes. With JSON.parse, making the strings and then decoding them
 * takes most of an extraction's time and memory. Hashes and data stay where they are, as spans.
 */
import { BadReplyError } from '../support/errors.js'
import { digitOf, Span } from './hex.js'
import type { RpcLog } from './replies.js'

const [QUOTE, BACKSLASH, COMMA, COLON, SPACE] = [0x22, 0x5c, 0x2c, 0x3a, 0x20]
const [OPEN_OBJECT, CLOSE_OBJECT, OPEN_ARRAY, CLOSE_ARRAY] = [0x7b, 0x7d, 0x5b, 0x5d]
const [ADDRESS_LENGTH, WORD_LENGTH] = [42, 66]
const FALS = Buffer.from('fals').readUInt32BE()

const mix = (hash: number, byte: number) => Math.imul(hash ^ byte, 0x01000193)
const keyOf = (name: string) => Buffer.from(name).reduce(mix, 0)

const RESULT = keyOf('result')
const ADDRESS = keyOf('address')
const TOPICS = keyOf('topics')
const DATA = keyOf('data')
const BLOCK_NUMBER = keyOf('blockNumber')
const BLOCK_HASH = keyOf('blockHash')
const BLOCK_TIMESTAMP = keyOf('blockTimestamp')
const TRANSACTION_HASH = keyOf('transactionHash')
const TRANSACTION_INDEX = keyOf('transactionIndex')
const LOG_INDEX = keyOf('logIndex')
const REMOVED = keyOf('removed')

/** The last string of a field. Fields that repeat from log to log then share one string. */
interface Memory {
  start: number
  text: string
}

class Scanner {
  #at = 0
  readonly #bytes: Buffer
  readonly #view: DataView
  readonly #memories = Array.from({ length: 3 }, (): Memory => ({ start: 0, text: '' }))

  constructor({ buffer, byteOffset, byteLength }: Uint8Array) {
    this.#bytes = Buffer.from(buffer, byteOffset, byteLength)
    this.#view = new DataView(buffer, byteOffset, byteLength)
  }

  reply(): RpcLog[] {
    let logs: RpcLog[] | undefined
    for (let more = this.#open(OPEN_OBJECT, CLOSE_OBJECT); more; more = this.#next(CLOSE_OBJECT)) {
      if (this.#key() !== RESULT || this.#peek() !== OPEN_ARRAY) this.#other()
      else {
        logs = []
        for (let more = this.#open(OPEN_ARRAY, CLOSE_ARRAY); more; more = this.#next(CLOSE_ARRAY))
          logs.push(this.#log())
      }
    }
    if (this.#peek() !== undefined) this.#fail()
    if (!logs) throw new BadReplyError('the node gave no list of logs')
    return logs
  }

  #log(): RpcLog {
    const log: Record<keyof RpcLog, unknown> = {
      address: undefined,
      topics: undefined,
      data: undefined,
      blockNumber: undefined,
      blockHash: undefined,
      blockTimestamp: 0,
      transactionHash: undefined,
      transactionIndex: undefined,
      logIndex: undefined,
      removed: false,
    }
    for (let more = this.#open(OPEN_OBJECT, CLOSE_OBJECT); more; more = this.#next(CLOSE_OBJECT)) {
      const key = this.#key()
      if (key === ADDRESS) log.address = this.#repeated(0, ADDRESS_LENGTH)
      else if (key === TOPICS) log.topics = this.#topics()
      else if (key === DATA) log.data = this.#span()
      else if (key === BLOCK_NUMBER) log.blockNumber = this.#quantity()
      else if (key === BLOCK_HASH) log.blockHash = this.#repeated(1, WORD_LENGTH)
      else if (key === BLOCK_TIMESTAMP) log.blockTimestamp = this.#quantity()
      else if (key === TRANSACTION_HASH) log.transactionHash = this.#span(WORD_LENGTH)
      else if (key === TRANSACTION_INDEX) log.transactionIndex = this.#quantity()
      else if (key === LOG_INDEX) log.logIndex = this.#quantity()
      else if (key === REMOVED) log.removed = this.#other()
      else this.#other()
    }
    return log as RpcLog
  }

  #topics(): unknown {
    if (this.#peek() !== OPEN_ARRAY) return this.#other()
    const topics = []
    for (let more = this.#open(OPEN_ARRAY, CLOSE_ARRAY); more; more = this.#next(CLOSE_ARRAY)) {
      topics.push(topics.length === 0 ? this.#repeated(2, WORD_LENGTH) : this.#span(WORD_LENGTH))
    }
    return topics
  }

  /** Passes a string that should be hex, and gives where it starts. Its content is checked when it is decoded. */
  #pass(usualLength: number): number {
    const start = this.#at + 1
    const end =
      this.#bytes[start + usualLength] === QUOTE ? start + usualLength : this.#bytes.indexOf(QUOTE, start)
    if (end < 0) this.#fail()
    this.#at = end + 1
    return start
  }

  #span(usualLength = 2): unknown {
    if (this.#peek() !== QUOTE) return this.#other()
    const start = this.#pass(usualLength)
    return new Span(this.#bytes, this.#view, start, this.#at - 1 - start)
  }

  #repeated(field: number, usualLength: number): unknown {
    if (this.#peek() !== QUOTE) return this.#other()
    const memory = this.#memories[field] as Memory
    const view = this.#view
    const start = this.#pass(usualLength)
    const length = this.#at - 1 - start
    let isSame =
      length === usualLength &&
      memory.text.length === length &&
      view.getUint16(start) === view.getUint16(memory.start)
    for (let i = 2; isSame && i < length; i += 4)
      isSame = view.getInt32(start + i) === view.getInt32(memory.start + i)
    if (!isSame) memory.text = this.#bytes.toString('latin1', start, start + length)
    memory.start = start
    return memory.text
  }

  /** A number where the value is plain hex, and otherwise the value itself. */
  #quantity(): unknown {
    const bytes = this.#bytes
    if (this.#peek() !== QUOTE || bytes[this.#at + 1] !== 0x30 || bytes[this.#at + 2] !== 0x78)
      return this.#other()
    const first = this.#at + 3
    let value = 0
    let at = first
    for (let digit = digitOf(bytes[at]); digit < 16; digit = digitOf(bytes[++at])) value = value * 16 + digit
    if (bytes[at] !== QUOTE || at === first || at - first > 12) return this.#other()
    this.#at = at + 1
    return value
  }

  /** Any other value. Its end is found here, and JSON.parse reads it. */
  #other(): unknown {
    const bytes = this.#bytes
    if (this.#peek() === 0x66 && bytes[this.#at + 4] === 0x65 && this.#view.getUint32(this.#at) === FALS) {
      this.#at += 5
      return false
    }
    const start = this.#at
    let at = start
    for (let depth = 0, isInString = false; at < bytes.length; at++) {
      const byte = bytes[at]
      if (isInString) {
        if (byte === BACKSLASH) at++
        else if (byte === QUOTE) isInString = false
      } else if (byte === QUOTE) isInString = true
      else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) depth++
      else if (
        byte === COMMA ? depth === 0 : (byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) && depth-- === 0
      )
        break
    }
    this.#at = at
    try {
      return JSON.parse(bytes.toString('utf8', start, at))
    } catch {
      return this.#fail()
    }
  }

  /** A hash of the key, which saves making a string of it. */
  #key(): number {
    const bytes = this.#bytes
    this.#expect(QUOTE)
    let hash = 0
    let at = this.#at
    for (let byte = bytes[at]; byte !== QUOTE; byte = bytes[++at]) {
      if (byte === undefined) return this.#fail()
      if (byte === BACKSLASH) at++
      hash = mix(hash, byte)
    }
    this.#at = at + 1
    this.#expect(COLON)
    return hash
  }

  /** Enters an object or array, and tells whether it has an item. */
  #open(opening: number, closing: number): boolean {
    this.#expect(opening)
    if (this.#peek() !== closing) return true
    this.#at++
    return false
  }

  /** Tells whether another item follows. */
  #next(closing: number): boolean {
    const hasMore = this.#peek() === COMMA
    this.#expect(hasMore ? COMMA : closing)
    return hasMore
  }

  #expect(byte: number): void {
    if (this.#peek() !== byte) this.#fail()
    this.#at++
  }

  /** The next byte that is not white space. */
  #peek(): number | undefined {
    let byte = this.#bytes[this.#at]
    while (byte !== undefined && byte <= SPACE) byte = this.#bytes[++this.#at]
    return byte
  }

  #fail(): never {
    throw new BadReplyError(`the reply is not complete JSON, at byte ${this.#at}`)
  }
}

export const scanLogs = (body: Uint8Array): RpcLog[] => new Scanner(body).reply()
