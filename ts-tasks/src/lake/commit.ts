/**
 * A commit has two steps, each one conditional write of an index. The first decides which staged files win and
 * notes that as pending. The second moves them to their names and records their manifests. A file that loses never
 * touches a final name, and a writer that dies between the steps leaves a note that the next one carries out.
 */
import pMap from 'p-map'
import { groupBy } from '../support/collections.js'
import { type Blocks, search, subtract } from '../support/intervals.js'
import { blocksIn } from './coverage.js'
import {
  FORMAT_VERSION,
  type Index,
  indexDocument,
  isWhole,
  type Manifest,
  parseDocument,
} from './documents.js'
import { lakeFolder, STAGING } from './names.js'
import type { Store } from './store.js'

export interface Change {
  /** All of one dataset, filter and span. */
  manifests: [Manifest, ...Manifest[]]
  moves: { from: string; to: string }[]
  /** Whether files that these cover entirely give way. Otherwise any overlap loses. */
  replaces: boolean
}

const PARALLEL_MOVES = 8

export const keysOf = ({ file, raw }: Manifest) => (raw ? [file.key, raw.key] : [file.key])

export const parseIndex = (store: Store, key: string, text: string | undefined): Index =>
  text === undefined
    ? { format: FORMAT_VERSION, manifests: [] }
    : parseDocument(indexDocument, text, `${store.location}/${key}`)

async function carryOut(store: Store, { manifests, pending }: Index): Promise<Index> {
  if (!pending) return { format: FORMAT_VERSION, manifests }
  // Old files go first, so that a glob over the folder never sees a row twice.
  await pMap(pending.trash, (key) => store.remove(key), { concurrency: PARALLEL_MOVES })
  await pMap(pending.moves, ({ from, to }) => store.move(from, to), { concurrency: PARALLEL_MOVES })
  const replaced = new Set(pending.replace)
  return {
    format: FORMAT_VERSION,
    manifests: [...manifests.filter(({ file }) => !replaced.has(file.key)), ...pending.add],
  }
}

/** Finds the manifests that share a block with others in their folder, without comparing every pair. */
function rivalsAmong(manifests: Manifest[]): (folder: string, blocks: Blocks) => Manifest[] {
  const folders = new Map(
    [...groupBy(manifests, lakeFolder)].map(([folder, files]) => {
      const owned = files.flatMap((owner) => owner.blocks.map((interval) => ({ interval, owner })))
      owned.sort((a, b) => a.interval[0] - b.interval[0])
      return [folder, { owned, intervals: owned.map(({ interval }) => interval) }]
    }),
  )
  return (folder, blocks) => {
    const { owned = [], intervals = [] } = folders.get(folder) ?? {}
    return blocks.flatMap(([first, last]) =>
      owned
        .slice(search(intervals, first), search(intervals, last) + 1)
        .flatMap(({ interval, owner }) => (interval[0] <= last ? [owner] : [])),
    )
  }
}

/** The changes come from one job, so they never overlap one another. */
function decide({ manifests: before }: Index, changes: Change[]): { index: Index; winners: Change[] } {
  const rivalsOf = rivalsAmong(before)
  const replaced = new Set<Manifest>()
  const winners = changes.filter(({ manifests, replaces }) => {
    const blocks = blocksIn(manifests)
    const rivals = new Set(rivalsOf(lakeFolder(manifests[0]), blocks))
    if ([...rivals].some((rival) => !replaces || subtract(rival.blocks, blocks).length > 0)) return false
    for (const rival of rivals) replaced.add(rival)
    return true
  })
  const added = winners.flatMap(({ manifests }) => manifests)
  const inUse = new Set([...before.filter((manifest) => !replaced.has(manifest)), ...added].flatMap(keysOf))
  const pending = {
    add: added,
    replace: [...replaced].map(({ file }) => file.key),
    moves: winners.flatMap(({ moves }) => moves),
    trash: [...replaced].flatMap(keysOf).filter((key) => !inUse.has(key)),
  }
  return { index: { format: FORMAT_VERSION, manifests: before, pending }, winners }
}

/** Finishes the index's pending commit, if it has one. */
export async function settle(store: Store, key: string): Promise<void> {
  await store.update(key, async (text) => {
    const index = parseIndex(store, key, text)
    return index.pending && JSON.stringify(await carryOut(store, index))
  })
}

/** Starts an index afresh if it is not even JSON, and tells whether it did. */
export async function resetIfTruncated(store: Store, key: string): Promise<boolean> {
  let isTruncated = false
  await store.update(key, async (text = '{}') => {
    isTruncated = !isWhole(text)
    return isTruncated ? JSON.stringify(parseIndex(store, key, undefined)) : undefined
  })
  return isTruncated
}

/** Changes what an index says of these very files. One that has been replaced meanwhile is left alone. */
export async function amend(
  store: Store,
  key: string,
  files: Manifest[],
  change: (manifest: Manifest) => Partial<Manifest>,
): Promise<void> {
  const idOf = ({ file }: Manifest) => file.key + file.sha256
  const ids = new Set(files.map(idOf))
  await store.update(key, async (text) => {
    const { format, manifests } = await carryOut(store, parseIndex(store, key, text))
    const amended = manifests.map((each) => (ids.has(idOf(each)) ? { ...each, ...change(each) } : each))
    return JSON.stringify({ format, manifests: amended })
  })
}

/** Drops a folder's manifests from an index, unless another writer has put files there again. */
export async function forget(store: Store, key: string, folder: string): Promise<void> {
  await store.update(key, async (text) => {
    const { format, manifests } = await carryOut(store, parseIndex(store, key, text))
    const present = new Set((await store.list(folder)).map((object) => object.key))
    const kept = manifests.filter(
      (manifest) => lakeFolder(manifest) !== folder || present.has(manifest.file.key),
    )
    return JSON.stringify({ format, manifests: kept })
  })
}

/** Gives the changes that won, and the size of the index. The staged files of the others are deleted. */
export async function commit(
  store: Store,
  key: string,
  changes: Change[],
): Promise<{ winners: Set<Change>; manifests: number }> {
  let winners: Change[] = []
  let manifests = 0
  await store.update(key, async (text) => {
    const settled = await carryOut(store, parseIndex(store, key, text))
    manifests = settled.manifests.length
    // A write whose reply was lost is retried though it went through, and by now its files have left staging.
    const sent = winners[0]?.moves[0]?.from
    if (sent && !(await store.list(STAGING)).some(({ key }) => key === sent)) return JSON.stringify(settled)
    const decision = decide(settled, changes)
    winners = decision.winners
    return JSON.stringify(decision.index)
  })
  await settle(store, key)
  const won = new Set(winners)
  const lost = changes.filter((change) => !won.has(change)).flatMap(({ moves }) => moves)
  await pMap(lost, ({ from }) => store.remove(from), { concurrency: PARALLEL_MOVES })
  return { winners: won, manifests }
}
