import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import {
  count,
  intersect,
  numbers,
  splitAtMultiples,
  splitByCount,
  subtract,
  union,
} from '../../src/support/intervals.js'

const intervals = fc.array(fc.tuple(fc.nat(60), fc.nat(8)).map(([first, more]) => [first, first + more]))
const members = (blocks) => blocks.flatMap(numbers)
const distinct = (blocks) => [...new Set(members(blocks))].sort((a, b) => a - b)

test('the operations agree with those on plain sets', async () => {
  const property = fc.property(intervals, intervals, (a, b) => {
    const [x, y] = [union(a), union(b)]
    expect(members(x)).toEqual(distinct(a))
    expect(x.every(([first], i) => i === 0 || first > x[i - 1][1] + 1)).toBe(true)
    expect(count(x)).toBe(distinct(a).length)
    expect(members(intersect(x, y))).toEqual(distinct(a).filter((block) => distinct(b).includes(block)))
    expect(members(subtract(x, y))).toEqual(distinct(a).filter((block) => !distinct(b).includes(block)))
  })
  await fc.assert(property, { seed: 1, numRuns: 300 })
})

test('splitting keeps every block once, in pieces of the right size', async () => {
  const property = fc.property(intervals, fc.integer({ min: 1, max: 20 }), (list, size) => {
    const sets = splitByCount(union(list), size)
    expect(sets.flatMap(members)).toEqual(distinct(list))
    expect(sets.slice(0, -1).every((set) => count(set) === size)).toBe(true)
    const cells = [...splitAtMultiples(union(list), size)].flatMap(([cell, set]) =>
      members(set).map((block) => [cell, block]),
    )
    expect(cells).toEqual(distinct(list).map((block) => [Math.floor(block / size), block]))
  })
  await fc.assert(property, { seed: 2, numRuns: 300 })
})
