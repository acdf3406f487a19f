import { expect, test } from 'vitest'
import { boundsOf, parseRange, thinOut } from '../../src/sources/rpc/block-syntax.js'

const LATEST = 20_000_000
const singles = (...blocks) => blocks.map((block) => [block, block])

// The expected values are the examples in cryo's manual.
test.each([
  ['5_000', singles(5000)],
  ['5K', singles(5000)],
  ['12M:13M', [[12_000_000, 12_999_999]]],
  ['15.5M:', [[15_500_000, LATEST]]],
  ['15.5M:latest', [[15_500_000, LATEST]]],
  [':700', [[0, 699]]],
  ['-1000:7000', [[6001, 7000]]],
  ['15M:+1000', [[15_000_000, 15_000_999]]],
  ['15M:15.001M', [[15_000_000, 15_000_999]]],
  ['2000:5000:1000', singles(2000, 3000, 4000)],
  ['100:200/5', singles(100, 124, 149, 174, 199)],
  ['latest', singles(LATEST)],
])('--blocks %s', (text, expected) => {
  const spec = parseRange(text, 'blocks')
  expect(thinOut(spec, boundsOf(spec, LATEST))).toEqual(expected)
})

test.each(['31_536_000', '525600m', '8760h', '365d', '1y'])('--timestamps %s is a year', (text) => {
  expect(parseRange(text, 'timestamps').start).toBe(31_536_000)
})

test.each([
  '',
  'abc',
  '1.5',
  '5:5',
  '-5',
  '0x10',
  '1e6',
  '1:2:3:4',
  '1:9:0',
  '1:9/0',
  '5:+0',
  '-1:+1',
  '5B',
  '1:-2',
])('--blocks "%s" is refused', (text) => {
  expect(() => parseRange(text, 'blocks')).toThrow(`--blocks "${text}" `)
})
