import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { buildBatch } from '../../src/datasets/batch.js'
import { logs as dataset } from '../../src/datasets/logs.js'
import { scanLogs } from '../../src/datasets/scan-logs.js'
import { rowsOf } from '../../src/files/cells.js'
import { BadReplyError } from '../../src/support/errors.js'

const hex = (minLength, maxLength = minLength) =>
  fc.uint8Array({ minLength, maxLength }).map((bytes) => `0x${Buffer.from(bytes).toString('hex')}`)
const often = (bytes) =>
  fc.oneof(hex(bytes), fc.constantFrom(`0x${'aB'.repeat(bytes)}`, `0x${'aB'.repeat(bytes - 1)}00`))
const quantity = fc
  .nat(2 ** 31)
  .chain((value) =>
    fc.constantFrom(value, `0x${value.toString(16)}`, `0x00${value.toString(16).toUpperCase()}`),
  )
const shuffled = (object) => {
  const entries = Object.entries(object)
  return fc.shuffledSubarray(entries, { minLength: entries.length }).map(Object.fromEntries)
}
const log = fc
  .record({
    address: often(20),
    topics: fc.array(often(32), { maxLength: 4 }),
    data: hex(0, 70),
    blockNumber: quantity,
    blockHash: often(32),
    blockTimestamp: quantity,
    transactionHash: hex(32),
    transactionIndex: quantity,
    logIndex: quantity,
    removed: fc.boolean(),
    transactionLogIndex: fc.jsonValue({ maxDepth: 2 }),
    'odd "key"\\': fc.constant('"},{"data":"0x]'),
  })
  .chain(shuffled)
const reply = fc
  .record({
    id: fc.jsonValue({ maxDepth: 1 }),
    jsonrpc: fc.constant('2.0'),
    result: fc.array(log, { maxLength: 5 }),
  })
  .chain(shuffled)
  .chain((message) => fc.constantFrom(0, 2, '\t').map((indent) => `${JSON.stringify(message, null, indent)}`))

const rows = (items) => rowsOf(buildBatch(dataset.columns, items, 1), dataset.columns)

test('any spelling of a reply gives the values that JSON.parse reads', async () => {
  const property = fc.property(reply, (text) => {
    const parsed = JSON.parse(text).result
    const scanned = scanLogs(Buffer.from(`${text}\r\n`))
    const expected = parsed.map((item) => [
      Number(item.blockNumber),
      Number(item.transactionIndex),
      Number(item.logIndex),
      ...[item.transactionHash, item.address, ...[0, 1, 2, 3].map((i) => item.topics[i]), item.data].map(
        (value) => value?.toLowerCase() ?? null,
      ),
      (item.data.length - 2) / 2,
      1n,
      item.blockHash.toLowerCase(),
      Number(item.blockTimestamp),
    ])
    expect(rows(scanned)).toEqual(expected)
    expect(scanned.map(({ removed }) => removed)).toEqual(parsed.map(({ removed }) => removed))
  })
  await fc.assert(property, { seed: 3, numRuns: 300 })
})

test('a reply that is cut off anywhere is refused', async () => {
  const property = fc.property(reply, fc.nat(), (text, cut) => {
    const bytes = Buffer.from(text)
    expect(() => scanLogs(bytes.subarray(0, cut % bytes.length))).toThrow(BadReplyError)
  })
  await fc.assert(property, { seed: 4, numRuns: 500 })
})

test('a damaged reply is refused, or else reads as JSON.parse reads it', async () => {
  const outcome = (read) => {
    try {
      return rows(read())
    } catch {
      return undefined
    }
  }
  const property = fc.property(
    reply,
    fc.nat(),
    fc.constantFrom('', '"', ',', '0', 'g', '}', ']', 'é', '00'),
    (text, at, insert) => {
      const damaged = text.slice(0, at % text.length) + insert + text.slice((at % text.length) + 1)
      const scanned = outcome(() => scanLogs(Buffer.from(damaged)))
      const parsed = outcome(() => JSON.parse(damaged).result)
      // Damage that makes the JSON invalid but is passed over can only lie outside the values that are kept.
      if (scanned) expect(scanned).toEqual(parsed ?? rows(JSON.parse(text).result))
    },
  )
  await fc.assert(property, { seed: 5, numRuns: 1000 })
})
