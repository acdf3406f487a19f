import { expect, test } from 'vitest'
import { logs } from '../../src/datasets/logs.js'
import { sum } from '../../src/support/collections.js'
import { numbers } from '../../src/support/intervals.js'
import { lakeBuckets } from '../../src/warehouse/buckets.js'
import { intoLoads } from '../../src/warehouse/into-loads.js'

const file = (first, last, rows) => ({
  dataset: 'logs',
  blocks: [[first, last]],
  rows,
  file: { key: `${first} ${last}`, bytes: 60 * rows, sha256: '' },
})
const filesOfOneBucket = (rows) => numbers([0, 499]).map((i) => file(1000 * i, 1000 * i + 999, rows))

function rowsReadByEachLoad(files) {
  const buckets = [...lakeBuckets(logs, files).values()].sort((a, b) => a.number - b.number)
  const loads = intoLoads(buckets)
  expect(loads.flat()).toEqual(buckets)
  return loads.map((load) =>
    sum([...new Set(load.flatMap((bucket) => bucket.files))].map(({ rows }) => rows)),
  )
}

test('small files are loaded about four million rows at a time', () => {
  expect(rowsReadByEachLoad(filesOfOneBucket(500_000))).toEqual([...Array(62).fill(4_000_000), 2_000_000])
})

test.each([10, 100_000])('a large file beside files of %i rows at most doubles the rows read', (rows) => {
  const read = sum(rowsReadByEachLoad([file(0, 499_999, 20_000_000), ...filesOfOneBucket(rows)]))
  expect(read).toBeLessThanOrEqual(2 * (20_000_000 + 500 * rows))
})
