import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import pMap from 'p-map'
import PQueue from 'p-queue'
import type { Settings } from '../config/settings.js'
import { groupBy } from '../support/collections.js'
import { digestFile } from '../support/digest.js'
import { IncompleteError, ifMissing, UsageError } from '../support/errors.js'
import { type Blocks, extent, union } from '../support/intervals.js'
import { log } from '../support/log.js'
import { amend, type Change, commit, forget, parseIndex, resetIfTruncated, settle } from './commit.js'
import {
  FORMAT_VERSION,
  isWhole,
  type LakeRecord,
  type Manifest,
  parseDocument,
  recordDocument,
} from './documents.js'
import { FolderStore } from './folder-store.js'
import { INDEXES, indexKey, lakeFolder, RECORD, SPARE_RECORD, STAGING } from './names.js'
import { type LocalFile, openStore, type Store } from './store.js'

const PARALLEL_READS = 16
/** A commit rewrites its whole index, so a larger index is rewritten less often, for more files at a time. */
const REST_MS_PER_MANIFEST = 0.2
/** No live writer keeps a staged file for this long. */
const ABANDONED_AFTER_MS = 24 * 3600_000

/** Begins the id of a lake that the demo chain fills, where it shares a warehouse with real data to come. */
export const DEMO_ID_PREFIX = 'demo-'

export type Chain = Pick<LakeRecord, 'chainId' | 'genesisHash'> & { isDemo?: boolean }

export class DamagedFileError extends IncompleteError {
  constructor(
    lake: Lake,
    key: string,
    readonly problem: string,
  ) {
    super(`${lake.store.location}/${key} ${problem}. Use "ethlake verify --repair" to fetch it again.`)
  }
}

const indexOf = ({ dataset, blocks }: Manifest) => indexKey(dataset, extent(blocks)[0])

export class Lake {
  readonly #commits = new PQueue({ concurrency: 1 })
  readonly #gathering = new Map<string, { changes: Change[]; winners: Promise<Set<Change>> }>()
  #restUntil = 0

  constructor(readonly store: Store) {}

  static async open(settings: Pick<Settings, 'lake' | 'home'>): Promise<Lake> {
    return new Lake(await openStore(settings))
  }

  /** Undefined while nothing has been extracted. */
  async record(): Promise<LakeRecord | undefined> {
    return this.#recordIn(await this.store.read(RECORD))
  }

  async existingRecord(): Promise<LakeRecord> {
    const record = await this.record()
    if (record) return record
    throw new IncompleteError(
      `There is no lake at ${this.store.location}. Use "ethlake run" or "ethlake extract" first, or set S3_PATH.`,
    )
  }

  assertChain(record: LakeRecord, chainId: number): void {
    if (record.chainId === chainId) return
    throw new UsageError(
      `The lake at ${this.store.location} holds chain ${record.chainId}, but the node serves chain ${chainId}. Change RPC_URL, or use another S3_PATH or ETHLAKE_HOME.`,
    )
  }

  /** Creates the lake for this chain if there is none, and applies `change` to its record. */
  async claim(chain: Chain, change: (record: LakeRecord) => LakeRecord = (record) => record): Promise<void> {
    await this.store.update(RECORD, async (text) => {
      const { chainId, genesisHash, isDemo } = chain
      const id = (isDemo ? DEMO_ID_PREFIX : '') + randomUUID()
      const blank = { format: FORMAT_VERSION, id, chainId, genesisHash, wanted: [], tokens: {} } as const
      const record = (await this.#recordIn(text)) ?? blank
      this.assertChain(record, chainId)
      const next = `${JSON.stringify(change({ ...record, genesisHash: record.genesisHash ?? genesisHash }), null, 2)}\n`
      await this.store.update(SPARE_RECORD, async (spare) => (next === spare ? undefined : next))
      return next === text ? undefined : next
    })
  }

  /** Adds to the blocks that the project keeps complete, and to what is known of its tokens. */
  want(chain: Chain, blocks: Blocks, tokens: LakeRecord['tokens']): Promise<void> {
    return this.claim(chain, (record) => ({
      ...record,
      wanted: union([...record.wanted, ...blocks]),
      tokens: { ...record.tokens, ...tokens },
    }))
  }

  /**
   * The complete files. With `settle`, commits that were left half done are finished first. With `mend`, an index that
   * was cut short is started afresh, so that its blocks count as missing.
   */
  async manifests(
    options: { settle?: boolean; mend?: boolean; datasets?: string[] } = {},
  ): Promise<Manifest[]> {
    const folders = options.datasets?.map((dataset) => `${INDEXES}${dataset}/`) ?? [INDEXES]
    const objects = (await Promise.all(folders.map((folder) => this.store.list(folder)))).flat()
    const read = async (key: string): Promise<Manifest[]> => {
      const text = await this.store.read(key)
      if (options.mend && !text?.trimEnd().endsWith(']}') && (await resetIfTruncated(this.store, key))) {
        log(`${key} was cut short, so the files that it listed no longer count as extracted`)
        return []
      }
      const index = parseIndex(this.store, key, text)
      if (!index.pending || !options.settle) return index.manifests
      await settle(this.store, key)
      return parseIndex(this.store, key, await this.store.read(key)).manifests
    }
    const keys = objects.map(({ key }) => key).filter((key) => /\/\d+\.json$/.test(key))
    return (await pMap(keys.sort(), read, { concurrency: PARALLEL_READS })).flat()
  }

  /** A manifest is damaged if it is doubted, or its file is gone or has another size. A deleted folder has no file left. */
  async survey(
    manifests: Manifest[],
  ): Promise<{ intact: Manifest[]; damaged: Manifest[]; deletedFolders: string[] }> {
    const folders = [...new Set(manifests.map(lakeFolder))]
    const listings = await pMap(folders, (folder) => this.store.list(folder), { concurrency: PARALLEL_READS })
    const sizes = new Map(listings.flat().map(({ key, bytes }) => [key, bytes]))
    const isIntact = ({ file, doubted }: Manifest) => !doubted && sizes.get(file.key) === file.bytes
    return {
      intact: manifests.filter(isIntact),
      damaged: manifests.filter((manifest) => !isIntact(manifest)),
      deletedFolders: folders.filter((_, i) => !listings[i]?.some(({ key }) => key.endsWith('.parquet'))),
    }
  }

  /** Takes a deleted folder out of the indexes. */
  async forget(folder: string): Promise<void> {
    const manifests = (await this.manifests()).filter((manifest) => lakeFolder(manifest) === folder)
    for (const key of new Set(manifests.map(indexOf))) await forget(this.store, key, folder)
  }

  /** Deletes files, and takes them out of the indexes. */
  async discard(manifests: Manifest[]): Promise<void> {
    for (const { file } of manifests) await this.store.remove(file.key)
    for (const folder of new Set(manifests.map(lakeFolder))) await this.forget(folder)
  }

  /** Records more about stored files, such as a check that they have passed. */
  async amend(manifests: Manifest[], change: (manifest: Manifest) => Partial<Manifest>): Promise<void> {
    for (const [key, files] of groupBy(manifests, indexOf)) await amend(this.store, key, files, change)
  }

  /** Marks files to be fetched again. */
  doubt(manifests: Manifest[]): Promise<void> {
    return this.amend(manifests, () => ({ doubted: true }))
  }

  /** The manifest's file on this machine, checked against its SHA-256. */
  async verifiedFile({ file }: Pick<Manifest, 'file'>): Promise<LocalFile> {
    const local = await this.store.localFile(file.key)
    const digest = local && (await digestFile(local.path).catch(ifMissing))
    if (local && digest?.sha256 === file.sha256) return local
    await local?.[Symbol.asyncDispose]()
    throw new DamagedFileError(this, file.key, digest ? 'does not match its manifest' : 'is missing')
  }

  /** Takes over finished local files, given by their final keys. No reader sees them until they are committed. */
  stage(paths: Map<string, string>): Promise<Change['moves']> {
    const stageOne = async ([to, path]: [string, string]) => {
      const from = `${STAGING}${randomUUID()}.tmp`
      await this.store.put(from, path)
      return { from, to }
    }
    return pMap(paths, stageOne, { concurrency: 2 })
  }

  /** Gives false if another writer had the blocks first. Changes that come while a commit is under way share the next. */
  async commit(change: Change): Promise<boolean> {
    const key = indexOf(change.manifests[0])
    let group = this.#gathering.get(key)
    if (group) group.changes.push(change)
    else {
      const changes = [change]
      const commitGroup = async () => {
        await sleep(Math.max(0, this.#restUntil - Date.now()))
        this.#gathering.delete(key)
        const { winners, manifests } = await commit(this.store, key, changes)
        this.#restUntil = Date.now() + manifests * REST_MS_PER_MANIFEST
        return winners
      }
      group = { changes, winners: this.#commits.add(commitGroup) }
      this.#gathering.set(key, group)
    }
    return (await group.winners).has(change)
  }

  /** Deletes what killed writers left behind. Pending commits must have been settled. */
  async sweep(): Promise<void> {
    for (const [store, folder] of [
      [this.store, STAGING],
      [new FolderStore(this.store.scratch), ''],
    ] as const) {
      for (const { key, modified } of await store.list(folder)) {
        if (key.endsWith('.tmp') && Date.now() - modified.getTime() > ABANDONED_AFTER_MS)
          await store.remove(key)
      }
    }
  }

  async #recordIn(stored: string | undefined): Promise<LakeRecord | undefined> {
    const text = isWhole(stored) ? stored : ((await this.store.read(SPARE_RECORD)) ?? stored)
    return text === undefined
      ? undefined
      : parseDocument(recordDocument, text, `${this.store.location}/${RECORD}`)
  }
}
