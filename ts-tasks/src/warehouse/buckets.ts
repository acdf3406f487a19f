/** What the lake holds against what the warehouse has committed, bucket by bucket. */
import type { Dataset } from '../datasets/dataset.js'
import type { Manifest } from '../lake/documents.js'
import { groupBy } from '../support/collections.js'
import { fingerprint } from '../support/digest.js'
import { type Blocks, splitAtMultiples, union } from '../support/intervals.js'
import { BUCKET, COMMITS } from './schema.js'
import type { Warehouse } from './warehouse.js'

export interface Bucket {
  number: number
  /** Every file with rows that touches it. */
  files: Manifest[]
  fingerprint: string
}

export interface Commit {
  dataset: string
  bucket: number
  fingerprint: string
}

/** A bucket with no rows needs no commit, unless it once had some. */
const EMPTY = ''

export const emptyBucket = (number: number): Bucket => ({ number, files: [], fingerprint: EMPTY })

export function lakeBuckets(dataset: Dataset, manifests: Manifest[]): Map<number, Bucket> {
  const touches = manifests
    .filter((manifest) => manifest.dataset === dataset.name && manifest.rows > 0)
    .flatMap((manifest) =>
      [...splitAtMultiples(manifest.blocks, BUCKET).keys()].map((number) => ({ number, manifest })),
    )
  const buckets = [...groupBy(touches, ({ number }) => number)].map(([number, group]) => {
    const files = group.map(({ manifest }) => manifest)
    return { number, files, fingerprint: fingerprint(files.map(({ file }) => file.key + file.sha256).sort()) }
  })
  return new Map(buckets.map((bucket) => [bucket.number, bucket]))
}

export const latestCommits = (warehouse: Warehouse): Promise<Commit[]> =>
  warehouse.rows(`SELECT dataset, bucket, argMax(fingerprint, load_id) AS fingerprint
    FROM ${COMMITS} GROUP BY dataset, bucket`)

/** In ascending order. */
export function staleBuckets(dataset: Dataset, manifests: Manifest[], commits: Commit[]): Bucket[] {
  const buckets = lakeBuckets(dataset, manifests)
  const loaded = new Map(
    commits.filter((commit) => commit.dataset === dataset.name).map((c) => [c.bucket, c.fingerprint]),
  )
  for (const number of loaded.keys()) if (!buckets.has(number)) buckets.set(number, emptyBucket(number))
  return [...buckets.values()]
    .filter((bucket) => bucket.fingerprint !== (loaded.get(bucket.number) ?? EMPTY))
    .sort((a, b) => a.number - b.number)
}

export const blocksOfBuckets = (numbers: number[]): Blocks =>
  union(numbers.map((number) => [number * BUCKET, (number + 1) * BUCKET - 1]))

export const isUnchanged = (bucket: Bucket, current: Map<number, Bucket>): boolean =>
  bucket.fingerprint === (current.get(bucket.number)?.fingerprint ?? EMPTY)
