import { text } from 'node:stream/consumers'
import { expect, test } from 'vitest'
import { buildBatch } from '../../src/datasets/batch.js'
import { column, nullable } from '../../src/datasets/dataset.js'
import { cellsOf } from '../../src/files/cells.js'
import { encodeCsv } from '../../src/files/text.js'

const columnOf = (type, traits = nullable) => column('x', type, '', (value) => value, traits)
const roundTrip = (type, values) => cellsOf(buildBatch([columnOf(type)], values, 1), columnOf(type))

test('values at the limits of their types are exact', () => {
  expect(roundTrip('u32', ['0xffffffff', null, 0])).toEqual([2 ** 32 - 1, null, 0])
  expect(roundTrip('u64', ['0x20000000000001', '0xffffffffffffffff', '0x100000001'])).toEqual([
    2n ** 53n + 1n,
    2n ** 64n - 1n,
    2n ** 32n + 1n,
  ])
  expect(roundTrip('u256', ['0x1', `0x${'f'.repeat(64)}`])).toEqual([
    `0x${'1'.padStart(64, '0')}`,
    `0x${'f'.repeat(64)}`,
  ])
  expect(roundTrip('text', ['é😀', '', null])).toEqual(['é😀', '', null])
})

test.each([
  ['u32', '0x100000000'],
  ['u32', -1],
  ['u32', '12'],
  ['u32', '0x'],
  ['u64', '0x10000000000000000'],
  ['u64', 2 ** 60],
  ['u256', `0x1${'0'.repeat(64)}`],
  ['address', `0x${'0'.repeat(38)}`],
  ['hash', '0'.repeat(66)],
  ['bytes', '0x123'],
  ['bytes', '0x0\u0130'],
  ['bytes', 5],
  ['text', 5],
])('%s refuses %j', (type, value) => {
  expect(() => roundTrip(type, [value])).toThrow(`which does not fit its type, ${type}`)
})

test('a required value cannot be missing', () => {
  expect(() => buildBatch([columnOf('hash', {})], [undefined], 1)).toThrow('x is missing')
})

test('CSV tells null from empty text, and keeps formulas as text', async () => {
  const columns = [columnOf('text'), column('n', 'u32', '', () => 1)]
  const batch = buildBatch(columns, [null, '', '=1+1', 'a,"b"\n'], 1)
  expect(await text(encodeCsv([batch], columns))).toBe('x,n\n,1\n"",1\n\'=1+1,1\n"a,""b""\n",1\n')
})
