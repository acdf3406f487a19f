import type { Manifest } from '../lake/documents.js'
import { sum } from '../support/collections.js'
import type { Bucket } from './buckets.js'

/** A load ends at the first good boundary past these, which bounds its memory, scratch space and lost work. */
const LIMITS = { rows: 4_000_000, bytes: 512 << 20, buckets: 1000 }

/** As a share of what one load should hold. */
const weightOf = ({ rows, file }: Manifest) => Math.max(rows / LIMITS.rows, file.bytes / LIMITS.bytes)

/** Groups ascending buckets into loads. */
export function intoLoads(buckets: Bucket[]): Bucket[][] {
  const loads: Bucket[][] = []
  let current = { buckets: [] as Bucket[], files: new Set<Manifest>(), weight: 0 }
  for (const bucket of buckets) {
    // A file on both sides of a boundary is read twice, so a load does not end in the middle of a large one.
    const readTwice = sum(bucket.files.filter((file) => current.files.has(file)).map(weightOf))
    const isFull = current.weight >= Math.max(1, 2 * readTwice) || current.buckets.length >= LIMITS.buckets
    if (loads.length === 0 || isFull) {
      current = { buckets: [], files: new Set(), weight: 0 }
      loads.push(current.buckets)
    }
    current.buckets.push(bucket)
    for (const file of bucket.files.filter((each) => !current.files.has(each))) {
      current.files.add(file)
      current.weight += weightOf(file)
    }
  }
  return loads
}
