import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { DATASETS } from '../datasets/index.js'
import { blocksIn } from '../lake/coverage.js'
import { FORMAT_VERSION, type Manifest } from '../lake/documents.js'
import { transferFiles } from '../lake/follow-ups.js'
import { DamagedFileError, type Lake } from '../lake/lake.js'
import type { KnownToken } from '../lake/tokens.js'
import { IncompleteError } from '../support/errors.js'
import { latestCommits, staleBuckets } from '../warehouse/buckets.js'
import { coveredByToken } from '../warehouse/covered.js'
import { currentBuild } from '../warehouse/dbt.js'
import type { Warehouse } from '../warehouse/warehouse.js'
import { totalBalances } from './balances.js'
import { type AskNode, findBlockHash } from './block-hash.js'
import type { Format } from './columns.js'
import { caveatsOf, evidenceOf, type TokenEvidence } from './evidence.js'
import { fillFolder, MANIFEST } from './folder.js'
import { scopeOf } from './scope.js'
import { type ExportedFile, writeTables } from './tables.js'

export interface ExportRequest {
  tokens: KnownToken[]
  block?: number
  format: Format
  folder?: string
  isDemo: boolean
  askNode?: AskNode
}

export interface ExportManifest {
  format: number
  demo: boolean
  chain: { id: number; genesisHash: string | null }
  block: { number: number; hash: string; hashSource: string }
  caveats: string[]
  files: ExportedFile[]
  tokens: TokenEvidence[]
}

/** The manifests vouch for the export only if the marts were built from exactly their files. */
async function martsLevelWithLake(
  warehouse: Warehouse,
  manifests: Manifest[],
  { tokens, isDemo }: ExportRequest,
) {
  const flag = isDemo ? ' --demo' : ''
  const behind = new IncompleteError(
    `The models are behind the lake. Use "ethlake load${flag}" and "ethlake transform${flag}", then export again.`,
  )
  const build = await currentBuild(warehouse)
  if (!build) throw behind
  const [commits, covered] = [await latestCommits(warehouse), await coveredByToken(warehouse)]
  if (DATASETS.some((dataset) => staleBuckets(dataset, manifests, commits).length > 0)) throw behind
  // Blocks with no logs change no bucket.
  const isLevel = ({ address }: KnownToken) =>
    isDeepStrictEqual(blocksIn(transferFiles(manifests, address)), covered.get(address) ?? [])
  if (!tokens.every(isLevel)) throw behind
  return { build, covered }
}

export async function writeExport(
  warehouse: Warehouse,
  lake: Lake,
  request: ExportRequest,
): Promise<{ folder: string; manifest: ExportManifest }> {
  const { chainId, genesisHash = null } = await lake.existingRecord()
  const manifests = await lake.manifests()
  const sources = request.tokens.flatMap(({ address }) => transferFiles(manifests, address))
  const [damaged] = (await lake.survey(sources)).damaged
  if (damaged) throw new DamagedFileError(lake, damaged.file.key, 'is damaged or in doubt')
  const { build, covered } = await martsLevelWithLake(warehouse, manifests, request)
  const scope = scopeOf(request.tokens, covered, request.block)
  const hash = await findBlockHash(warehouse, manifests, scope, request.askNode)

  const folder = request.folder ?? `ethlake-export-${request.isDemo ? 'demo-' : ''}${scope.block}`
  return fillFolder(folder, async (scratch) => {
    const files = await writeTables(warehouse, scope, request.format, scratch)
    const tokens: TokenEvidence[] = []
    for (const token of scope.tokens)
      tokens.push(evidenceOf(token, manifests, await totalBalances(warehouse, token, scope.block)))
    if ((await currentBuild(warehouse)) !== build)
      throw new IncompleteError(
        'The warehouse changed during the export. Export again once that run has ended.',
      )
    const manifest = {
      format: FORMAT_VERSION,
      demo: request.isDemo,
      chain: { id: chainId, genesisHash },
      block: { number: scope.block, ...hash },
      caveats: tokens.flatMap(caveatsOf),
      files,
      tokens,
    }
    await writeFile(join(scratch, MANIFEST), `${JSON.stringify(manifest, null, 2)}\n`, { flush: true })
    return { folder, manifest }
  })
}
