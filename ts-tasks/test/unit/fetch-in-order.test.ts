import { setImmediate as tick } from 'node:timers/promises'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { RpcError } from '../../src/rpc/failure.js'
import { fetchInOrder } from '../../src/sources/rpc/fetch-in-order.js'
import { RangeSize } from '../../src/sources/rpc/range-size.js'
import { count, numbers, union } from '../../src/support/intervals.js'

const MIB = 1 << 20

const oneLane = (size, concurrency, fetch) => [
  { size, fetch, final: 1e9, concurrency: () => concurrency, isWell: () => true },
]

async function fetchAll(ranges, cap, { delayOf = () => 0, isFaulty = () => false, concurrency = 8 } = {}) {
  const result = { blocks: [], calls: 0 }
  async function fetch(range) {
    result.calls++
    for (let ticks = delayOf(range); ticks > 0; ticks--) await tick()
    if (isFaulty(result.calls)) throw new RpcError('failing', 'bad gateway')
    if (count([range]) > cap) throw new RpcError('refused', 'too wide')
    return { range, replyBytes: 100, heldBytes: 100 }
  }
  const size = new RangeSize({ first: 500, most: 10_000 })
  for await (const { range } of fetchInOrder(ranges, oneLane(size, concurrency, fetch)))
    result.blocks.push(...numbers(range))
  return result
}

test('every block comes once and in order, whatever the cap and the order of replies', async () => {
  const ranges = fc
    .array(fc.tuple(fc.nat(3000), fc.nat(300)).map(([first, more]) => [first, first + more]))
    .map(union)
  const property = fc.asyncProperty(
    ranges,
    fc.integer({ min: 1, max: 400 }),
    fc.func(fc.nat(4)),
    async (blocks, cap, delayOf) => {
      expect((await fetchAll(blocks, cap, { delayOf })).blocks).toEqual(blocks.flatMap(numbers))
    },
  )
  await fc.assert(property, { seed: 6, numRuns: 40 })
})

test.each([10, 100, 2000])(
  'under a cap of %i blocks, it takes at most a fifth more than the fewest calls',
  async (cap) => {
    expect((await fetchAll([[1, 1000 * cap]], cap)).calls).toBeLessThan(1200)
  },
)

test.each([
  [0.5, 1],
  [0.5, 16],
  [5, 1],
  [5, 16],
])(
  'faults in %d% of calls, %i at a time, do not shrink the ranges for good',
  async (percent, concurrency) => {
    const draws = await fc.sample(fc.noBias(fc.nat(999)), { seed: 8, numRuns: 5000 })
    const isFaulty = (call) => draws[call % draws.length] < 10 * percent
    const { blocks, calls } = await fetchAll([[1, 200_000]], 100, { isFaulty, concurrency })
    expect(blocks).toEqual(numbers([1, 200_000]))
    expect(calls).toBeLessThan(2000 * (1.25 + percent / 5))
  },
)

test('a slow consumer holds the fetching back by bytes', async () => {
  let fetched = 0
  const fetch = async () => ({ replyBytes: 8 * MIB, heldBytes: 8 * MIB, number: ++fetched })
  const results = fetchInOrder([[1, 1000]], oneLane(new RangeSize({ first: 1, most: 1 }), 100, fetch))
  await results.next()
  for (let i = 0; i < 100; i++) await tick()
  expect(fetched).toBeGreaterThan(2)
  expect(fetched).toBeLessThan(12)
})
