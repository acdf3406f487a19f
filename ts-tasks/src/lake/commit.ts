/**
 * A commit has two steps, each one conditional write of an index. The first decides which staged files win and
 * notes that as pending. The second moves them to their names and records their manifests. A file that loses never
 * touches a final name, and a writer that dies between the steps leaves a note that the next one carries out.
 */
import pMap from 'p-map'
import { filterName } from '../datasets/filter.js'
import { overlaps, subtract, union } from '../support/intervals.js'
import { FORMAT_VERSION, type Index, indexDocument, type Manifest, parseDocument } from './documents.js'
import type { Store } from './store.js'

export interface Change {
  /** All of one dataset, filter and span. */
  manifests: [Manifest, ...Manifest[]]
  moves: { from: string; to: string }[]
  /** Whether files that these cover entirely give way. Otherwise any overlap loses. */
  replaces: boolean
}

const PARALLEL_MOVES = 8

const keysOf = ({ file, raw }: Manifest) => (raw ? [file.key, raw.key] : [file.key])

const identity = ({ file, raw }: Manifest) => `${file.key} ${file.sha256} ${raw?.sha256}`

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

function decide({ manifests: before }: Index, changes: Change[]): { index: Index; winners: Change[] } {
  const winners: Change[] = []
  const replaced = new Set<Manifest>()
  const added: Manifest[] = []
  for (const change of changes) {
    const blocks = union(change.manifests.flatMap((manifest) => manifest.blocks))
    const folder = filterName(change.manifests[0].filter)
    const isRival = (other: Manifest) => overlaps(other.blocks, blocks) && filterName(other.filter) === folder
    const rivals = before.filter(isRival)
    const givesWay = (rival: Manifest) => change.replaces && subtract(rival.blocks, blocks).length === 0
    if (added.some(isRival) || !rivals.every(givesWay)) continue
    winners.push(change)
    added.push(...change.manifests)
    for (const rival of rivals) replaced.add(rival)
  }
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

/** Gives the changes that won. The staged files of the others are deleted. */
export async function commit(store: Store, key: string, changes: Change[]): Promise<Change[]> {
  let winners: Change[] = []
  await store.update(key, async (text) => {
    const settled = await carryOut(store, parseIndex(store, key, text))
    // A write whose reply was lost is retried though it went through, and then its files are already in place.
    const landed = (manifest: Manifest) =>
      settled.manifests.some((other) => identity(other) === identity(manifest))
    if (winners.length > 0 && winners.every(({ manifests }) => manifests.every(landed)))
      return JSON.stringify(settled)
    const decision = decide(settled, changes)
    winners = decision.winners
    return JSON.stringify(decision.index)
  })
  await settle(store, key)
  const losers = changes.filter((change) => !winners.includes(change))
  await pMap(
    losers.flatMap(({ moves }) => moves),
    ({ from }) => store.remove(from),
    { concurrency: PARALLEL_MOVES },
  )
  return winners
}
