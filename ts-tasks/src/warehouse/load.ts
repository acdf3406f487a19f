import pRetry from 'p-retry'
import type { Project } from '../config/project.js'
import type { Dataset } from '../datasets/dataset.js'
import { DATASETS } from '../datasets/index.js'
import type { LakeRecord } from '../lake/documents.js'
import { DamagedFileError, DEMO_ID_PREFIX, type Lake } from '../lake/lake.js'
import { projectTokens } from '../lake/tokens.js'
import { IncompleteError, UsageError } from '../support/errors.js'
import { counted, log } from '../support/log.js'
import { type Bucket, isUnchanged, lakeBuckets, latestCommits, staleBuckets } from './buckets.js'
import { insertLoad } from './insert.js'
import { intoLoads } from './into-loads.js'
import { publishTable, staleProjectTables } from './project-tables.js'
import {
  bucketOf,
  COMMITS,
  ensureSchema,
  existingTables,
  hasTokens,
  loadsTable,
  publishTokens,
} from './schema.js'
import { quoted, type Warehouse } from './warehouse.js'

/** A query that started before a commit may still be about to read the rows that it superseded. */
const GRACE_SECONDS = 60

/** Ids rise with time, and go on rising if the server's clock is set back. */
async function nextLoadId(warehouse: Warehouse): Promise<string> {
  const query = `SELECT greatest(generateSnowflakeID(), max(load_id) + 1 + rand() % 1000000) AS id FROM ${COMMITS}`
  return (await warehouse.rows<{ id: string }>(query))[0]?.id as string
}

/**
 * The id is taken between two readings of the lake, and only buckets that are the same in both are committed.
 * So a higher id always stands for a later state of the lake, whichever of two loaders finishes first.
 */
async function loadBuckets(
  warehouse: Warehouse,
  lake: Lake,
  lakeId: string,
  dataset: Dataset,
  buckets: Bucket[],
) {
  const id = await nextLoadId(warehouse)
  const current = lakeBuckets(dataset, await lake.manifests({ datasets: [dataset.name], settle: true }))
  const unchanged = buckets.filter((bucket) => isUnchanged(bucket, current))
  if (unchanged.length === 0) return { rows: 0, committed: unchanged }
  const rows = await insertLoad(warehouse, lake, {
    id,
    dataset,
    buckets: unchanged,
    table: loadsTable(dataset),
  })
  const values = unchanged.map(
    (bucket) => `('${dataset.name}', ${bucket.number}, ${id}, ${quoted(lakeId)}, '${bucket.fingerprint}')`,
  )
  await warehouse.execute(
    `INSERT INTO ${COMMITS} (dataset, bucket, load_id, lake_id, fingerprint) VALUES ${values.join(', ')}`,
  )
  return { rows, committed: unchanged }
}

async function loadDataset(
  warehouse: Warehouse,
  lake: Lake,
  lakeId: string,
  dataset: Dataset,
  stale: Bucket[],
): Promise<void> {
  const owed = new Set(stale.map(({ number }) => number))
  let rows = 0
  const attempt = async (attemptNumber: number) => {
    const stillStale = async () =>
      staleBuckets(
        dataset,
        await lake.manifests({ datasets: [dataset.name], settle: true }),
        await latestCommits(warehouse),
      )
    const buckets =
      attemptNumber === 1 ? stale : (await stillStale()).filter(({ number }) => owed.has(number))
    let changed = 0
    for (const some of intoLoads(buckets)) {
      const load = await loadBuckets(warehouse, lake, lakeId, dataset, some)
      rows += load.rows
      changed += some.length - load.committed.length
      for (const { number } of load.committed) owed.delete(number)
    }
    if (changed > 0)
      throw new IncompleteError(
        `The lake's ${dataset.name} kept changing during the load. Run the command again.`,
      )
  }
  // A retry takes a new id, so whatever the failed attempt wrote is never seen.
  await pRetry(attempt, {
    retries: 4,
    minTimeout: 200,
    shouldRetry: ({ error }) => error instanceof IncompleteError,
  })
  log(`Loaded ${counted(rows, 'row')} into eth_raw.${dataset.name}`)
}

/** Loads buckets again though their commits are current, for when their rows are not. */
export async function reload(
  warehouse: Warehouse,
  lake: Lake,
  dataset: Dataset,
  buckets: Bucket[],
): Promise<void> {
  const { id } = await lake.existingRecord()
  for (const some of intoLoads(buckets)) await loadBuckets(warehouse, lake, id, dataset, some)
}

/** Deletes loads that a later commit has beaten, whether they were once current or were abandoned. */
async function deleteBeatenLoads(warehouse: Warehouse, dataset: Dataset): Promise<void> {
  const beaten = await warehouse.rows<{ bucket: number; id: string }>(`
    SELECT bucket, load_id AS id
    FROM (SELECT DISTINCT toUInt32(${bucketOf}) AS bucket, load_id FROM ${loadsTable(dataset)}) AS loads
    JOIN (
      SELECT bucket, max(load_id) AS winner FROM ${COMMITS}
      WHERE dataset = '${dataset.name}' AND committed_at < now() - ${GRACE_SECONDS} GROUP BY bucket
    ) AS commits USING (bucket)
    WHERE load_id < winner LIMIT 5000`)
  if (beaten.length === 0) return
  const pairs = beaten.map(({ bucket, id }) => `(${bucket}, ${id})`).join(', ')
  await warehouse.execute(`DELETE FROM ${loadsTable(dataset)} WHERE (${bucketOf}, load_id) IN (${pairs})`)
}

/**
 * The embedded warehouse is a private copy and follows whichever lake is set. A server may be other people's too, so
 * only the demo's data may be replaced there.
 */
export async function assertSameLake(
  warehouse: Warehouse,
  lake: Lake,
  record: LakeRecord | undefined,
): Promise<void> {
  if (warehouse.isEmbedded || !(await existingTables(warehouse)).has(COMMITS)) return
  const foreign = await warehouse.rows(
    `SELECT 1 FROM ${COMMITS} WHERE lake_id != ${quoted(record?.id ?? '')} AND NOT startsWith(lake_id, '${DEMO_ID_PREFIX}') LIMIT 1`,
  )
  if (foreign.length === 0) return
  throw new UsageError(
    `ClickHouse at ${warehouse.server.url} was loaded from another lake than ${lake.store.location}. Check S3_PATH, or drop its databases eth_raw and analytics to start afresh.`,
  )
}

export async function holdsOnlyDemo(warehouse: Warehouse): Promise<boolean> {
  if (!(await existingTables(warehouse)).has(COMMITS)) return false
  const query = `SELECT min(startsWith(lake_id, '${DEMO_ID_PREFIX}')) AS is_demo FROM ${COMMITS} HAVING is_demo`
  return (await warehouse.rows(query)).length > 0
}

/** Whether `load` would change nothing. */
export async function isLoaded(warehouse: Warehouse, lake: Lake, project: Project): Promise<boolean> {
  const existing = await existingTables(warehouse)
  const tables = DATASETS.flatMap((dataset) => [loadsTable(dataset), `eth_raw.${dataset.name}`])
  if (![COMMITS, 'eth_raw.tokens', ...tables].every((table) => existing.has(table))) return false
  const [record, commits, manifests] = [
    await lake.existingRecord(),
    await latestCommits(warehouse),
    await lake.manifests({ settle: true }),
  ]
  const tokens = projectTokens(project, record.tokens)
  return (
    !manifests.some(({ doubted }) => doubted) &&
    DATASETS.every((dataset) => staleBuckets(dataset, manifests, commits).length === 0) &&
    (await staleProjectTables(warehouse, project, record, manifests)).length === 0 &&
    tokens.unknown.length === 0 &&
    (await hasTokens(warehouse, tokens.known))
  )
}

/** Makes `eth_raw` equal to the lake. */
export async function load(warehouse: Warehouse, lake: Lake, project: Project): Promise<void> {
  const record = await lake.existingRecord()
  const tokens = projectTokens(project, record.tokens)
  await assertSameLake(warehouse, lake, record)
  await ensureSchema(warehouse)
  // Commits are read first: read after the manifests, another loader's newer commit would look stale.
  const commits = await latestCommits(warehouse)
  const manifests = await lake.manifests({ settle: true })
  const doubted = manifests.find((manifest) => manifest.doubted)
  if (doubted) throw new DamagedFileError(lake, doubted.file.key, 'is in doubt')

  let isCurrent = true
  for (const dataset of DATASETS) {
    const stale = staleBuckets(dataset, manifests, commits)
    if (stale.length === 0) continue
    isCurrent = false
    await loadDataset(warehouse, lake, record.id, dataset, stale)
    await deleteBeatenLoads(warehouse, dataset)
  }
  if (isCurrent) log('The warehouse already has all that is in the lake')
  if (tokens.unknown.length > 0) {
    throw new IncompleteError(
      `The lake has no symbol or decimals for the token ${tokens.unknown[0]}. Use "ethlake run" once, or give both in ethlake.yaml.`,
    )
  }
  for (const table of await staleProjectTables(warehouse, project, record, manifests))
    await publishTable(warehouse, table)
  await publishTokens(warehouse, tokens.known)
}
