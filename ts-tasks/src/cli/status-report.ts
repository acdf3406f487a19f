import type { Settings } from '../config/settings.js'
import type { Filter } from '../datasets/filter.js'
import { DATASETS } from '../datasets/index.js'
import { blocksIn, coversContract, extractedBlocks, projectNeeds } from '../lake/coverage.js'
import type { Manifest } from '../lake/documents.js'
import { Lake } from '../lake/lake.js'
import { lakeFolder } from '../lake/names.js'
import { Node } from '../rpc/node.js'
import { groupBy, sum } from '../support/collections.js'
import { messageOf } from '../support/errors.js'
import type { Blocks } from '../support/intervals.js'
import { redact } from '../support/secrets.js'
import { latestCommits, staleBuckets } from '../warehouse/buckets.js'
import { COMMITS, existingTables } from '../warehouse/schema.js'
import { Warehouse } from '../warehouse/warehouse.js'
import type { Context } from './context.js'

type BlocksByCheck = Record<string, Blocks>

export interface Unavailable {
  error: string
}

/** Ranges are [first, last], both included. */
export interface Status {
  demo: boolean
  lake: string
  /** Null while there is no lake. */
  chainId: number | null
  format: number | null
  wanted: Blocks
  folders: {
    dataset: string
    filter: Filter
    folder: string
    blocks: Blocks
    files: number
    rows: number
    bytes: number
    /** Those that every file passed. */
    checks: string[]
    passed: BlocksByCheck
    unchecked: BlocksByCheck
  }[]
  reconciliation: { token: string; balanced: Blocks; unexplained: Blocks; notReconciled: Blocks }[]
  gaps: { dataset: string; filter: Filter; blocks: Blocks }[]
  damaged: string[]
  warehouse: { bucketsToLoad: number } | Unavailable
  /** Null without RPC_URL. `lag` counts the final blocks past the newest stored one. */
  node: { final: number; lag: number } | Unavailable | null
}

const unavailable = (error: unknown): Unavailable => ({ error: redact(messageOf(error)) })

function blocksByCheck(files: Manifest[], namesOf: (file: Manifest) => string[]): BlocksByCheck {
  const names = [...new Set(files.flatMap(namesOf))]
  return Object.fromEntries(
    names.map((name) => [name, blocksIn(files.filter((file) => namesOf(file).includes(name)))]),
  )
}

function reconciliationOf(token: string, manifests: Manifest[]): Status['reconciliation'][number] {
  const files = manifests.filter((file) => coversContract(file, token))
  const where = (outcome?: string) =>
    blocksIn(files.filter(({ reconciled }) => reconciled?.[token] === outcome))
  return {
    token,
    balanced: where('balanced'),
    unexplained: where('unexplained'),
    notReconciled: where(undefined),
  }
}

async function warehouseState(settings: Settings, manifests: Manifest[]) {
  await using warehouse = Warehouse.exists(settings) ? await Warehouse.open(settings) : undefined
  const commits =
    warehouse && (await existingTables(warehouse)).has(COMMITS) ? await latestCommits(warehouse) : []
  return { bucketsToLoad: sum(DATASETS.map((dataset) => staleBuckets(dataset, manifests, commits).length)) }
}

export async function readStatus({ settings, project, isDemo }: Context): Promise<Status> {
  const lake = await Lake.open(settings)
  const [record, manifests] = await Promise.all([lake.record(), lake.manifests()])
  const { intact, damaged } = await lake.survey(manifests)

  async function nodeState() {
    await using node = await Node.connect(settings.rpcUrls, { isGlance: true })
    if (record) lake.assertChain(record, node.chainId)
    const newest = extractedBlocks(intact).at(-1)?.[1] ?? -1
    return { final: node.final, lag: Math.max(0, node.final - newest) }
  }
  const [warehouse, node] = await Promise.all([
    warehouseState(settings, manifests).catch(unavailable),
    settings.rpcUrls.length > 0 ? nodeState().catch(unavailable) : null,
  ])

  const folders = [...groupBy(intact, lakeFolder)].map(([folder, files]) => ({
    dataset: files[0].dataset,
    filter: files[0].filter,
    folder,
    blocks: blocksIn(files),
    files: files.length,
    rows: sum(files.map(({ rows }) => rows)),
    bytes: sum(files.map(({ file }) => file.bytes)),
    checks: files[0].checks.filter((check) => files.every(({ checks }) => checks.includes(check))),
    passed: blocksByCheck(files, ({ checks }) => checks),
    unchecked: blocksByCheck(files, ({ unchecked = [] }) => unchecked),
  }))
  const gaps = (record ? projectNeeds(project, record.chainId, record.wanted, intact) : [])
    .filter(({ missing }) => missing.length > 0)
    .map(({ dataset, filter, missing }) => ({ dataset, filter, blocks: missing }))
  return {
    demo: isDemo,
    lake: lake.store.location,
    chainId: record?.chainId ?? null,
    format: record?.format ?? null,
    wanted: record?.wanted ?? [],
    folders,
    reconciliation: project.tokens.map(({ address }) => reconciliationOf(address, intact)),
    gaps,
    damaged: damaged.map(({ file }) => file.key),
    warehouse,
    node,
  }
}
