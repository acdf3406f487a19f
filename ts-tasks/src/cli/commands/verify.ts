import { DATASETS } from '../../datasets/index.js'
import { findDamage, findStrays, setAside } from '../../lake/audit.js'
import { blocksIn, describeNeed, extractedBlocks, projectNeeds } from '../../lake/coverage.js'
import type { Manifest } from '../../lake/documents.js'
import { isFollowUp } from '../../lake/follow-ups.js'
import { Lake } from '../../lake/lake.js'
import { rangeInName, STRAYS } from '../../lake/names.js'
import { projectTokens } from '../../lake/tokens.js'
import { blocksNamed } from '../../sources/rpc/block-syntax.js'
import { extract, type Session } from '../../sources/rpc/extract.js'
import { followUp } from '../../sources/rpc/follow-up/index.js'
import { confirmChain } from '../../sources/rpc/identity.js'
import { planProject } from '../../sources/rpc/plan-project.js'
import { describeProofs, proofsDue, proveFiles } from '../../sources/rpc/prove-files.js'
import { reconcile } from '../../sources/rpc/reconcile.js'
import { IncompleteError, messageOf, UsageError } from '../../support/errors.js'
import {
  type Blocks,
  describe,
  EVERY_BLOCK,
  intersect,
  overlaps,
  subtract,
  union,
} from '../../support/intervals.js'
import { counted, log } from '../../support/log.js'
import { differingBuckets, dropAbandonedAudits } from '../../warehouse/audit.js'
import { blocksOfBuckets } from '../../warehouse/buckets.js'
import { transform } from '../../warehouse/dbt.js'
import { assertSameLake, load, reload } from '../../warehouse/load.js'
import { COMMITS, ensureSchema, existingTables } from '../../warehouse/schema.js'
import { Warehouse } from '../../warehouse/warehouse.js'
import { type Context, storedContext } from '../context.js'
import type { PacingFlags } from '../options.js'
import { openSession } from '../session.js'

interface VerifyFlags extends PacingFlags {
  blocks?: string[]
  full?: boolean
  repair?: boolean
  dry?: boolean
  demo?: boolean
}

interface Audit extends Context {
  lake: Lake
  session?: Session
  flags: VerifyFlags
  scope: Blocks
  /** With `--repair`, a finding is mended unless `isLeft`. */
  report(finding: string, isLeft?: boolean): void
}

const NEEDS_NODE = 'needs a node. Set RPC_URL in the environment or in .env.'

/** Gives the files that stay damaged. */
async function auditLake({ lake, session, project, flags, scope, report }: Audit): Promise<Manifest[]> {
  const record = await lake.existingRecord()
  const manifests = await lake.manifests({ settle: true })
  const files = manifests.filter(({ blocks }) => overlaps(blocks, scope))
  const damage = await findDamage(lake, files)
  const wanted = intersect(record.wanted, scope)
  const gaps = projectNeeds(project, record.chainId, wanted, manifests).filter(
    ({ missing }) => missing.length > 0,
  )
  const strays = (
    await findStrays(
      lake,
      DATASETS.map(({ name }) => `${name}/`),
    )
  ).filter((key) => overlaps(union([rangeInName(key) ?? [0, -1]]), scope))
  for (const { key, problem, manifest } of damage)
    report(`${key} ${problem}: blocks ${describe(manifest.blocks)}`, !session)
  for (const gap of gaps) report(`Gap in ${describeNeed(gap)}: blocks ${describe(gap.missing, 20)}`, !session)
  for (const key of strays)
    report(`${key} is in no manifest${flags.repair ? `, so it goes to ${STRAYS}` : ''}`)
  const unknown = flags.blocks ? subtract(scope, union([...extractedBlocks(manifests), ...wanted])) : []
  if (unknown.length > 0)
    report(`Gap: blocks ${describe(unknown, 20)} were never extracted, nor wanted`, true)
  log(`Read ${counted(files.length, 'file')} against their manifests`)

  const damaged = damage.map(({ manifest }) => manifest)
  if (flags.repair) await setAside(lake, strays)
  if (!flags.repair || !session || damage.length + gaps.length === 0) return damaged
  await lake.doubt(damaged)
  const { node } = session
  const final = union([[0, node.final]])
  const plan = () =>
    planProject(lake, node.chainId, project, [intersect(wanted, final)], { ...flags, prove: flags.full })
  await extract(session, await plan(), plan)
  if (damaged.some(isFollowUp)) {
    const only = manifests.some(({ dataset }) => dataset === 'pools') ? undefined : 'token'
    await (await followUp(session, { project, scope: intersect(wanted, final), only, plan })).fetchReceipts()
  }
  const notFinal = subtract(union(gaps.flatMap(({ missing }) => missing)), final)
  if (notFinal.length > 0) report(`Blocks ${describe(notFinal)} are not final on this node`, true)
  return []
}

async function auditAgainstChain(
  { lake, project, flags, scope, report }: Audit,
  session: Session,
  damaged: Manifest[],
) {
  const repair = Boolean(flags.repair)
  const readable = subtract(scope, blocksIn(damaged))
  if (flags.full) {
    const proofs = proofsDue(await lake.manifests(), readable)
    for await (const { file, blocks } of proveFiles(session, proofs, repair))
      report(`${file.file.key} differs from the receipts in blocks ${describe(blocks, 20)}`)
  }
  const { known } = projectTokens(project, (await lake.existingRecord()).tokens)
  const wrong = await reconcile(session, known, { scope: readable, repair })
  if (wrong.length > 0)
    report(`The logs of blocks ${describe(wrong, 20)} do not reconcile, and differ from their receipts`)
}

async function auditWarehouse({ lake, settings, project, flags, scope, report }: Audit, damaged: Manifest[]) {
  await using warehouse = Warehouse.exists(settings) ? await Warehouse.open(settings) : undefined
  if (!warehouse || !(await existingTables(warehouse)).has(COMMITS))
    return log('The warehouse has never been loaded, so it was not audited')
  await assertSameLake(warehouse, lake, await lake.existingRecord())
  await ensureSchema(warehouse)
  await dropAbandonedAudits(warehouse)
  const mends = flags.repair && damaged.length === 0
  for (const dataset of DATASETS) {
    const unreadable = blocksIn(damaged.filter((file) => file.dataset === dataset.name))
    const buckets = await differingBuckets(warehouse, lake, dataset, { scope, unreadable })
    if (buckets.length === 0) continue
    const blocks = describe(blocksOfBuckets(buckets.map(({ number }) => number)), 20)
    report(`eth_raw.${dataset.name} differs from the lake in blocks ${blocks}`, !mends)
    if (mends) await reload(warehouse, lake, dataset, buckets)
  }
  log("Compared the warehouse's rows with the lake's")
  if (!mends) return
  await load(warehouse, lake, project)
  await transform(warehouse, settings.home)
}

export async function verifyProject(context: Context, flags: VerifyFlags): Promise<void> {
  const { rpcUrls } = context.settings
  if (flags.dry && !flags.full)
    throw new UsageError('--dry estimates the cost of --full. Give both, or neither.')
  if (flags.full && rpcUrls.length === 0) throw new UsageError(`--full ${NEEDS_NODE}`)
  const lake = await Lake.open(context.settings)
  const { wanted } = await lake.existingRecord()
  const writes = Boolean(flags.repair && !flags.dry)
  const manifests = await lake.manifests({ mend: writes })
  const scope = flags.blocks
    ? blocksNamed(flags.blocks, union([...wanted, ...extractedBlocks(manifests)]))
    : EVERY_BLOCK

  let whyNoNode = 'RPC_URL is not set'
  await using session =
    rpcUrls.length === 0
      ? undefined
      : await openSession(lake, context.settings, flags).catch((error) => {
          if (flags.full || error instanceof UsageError) throw error
          whyNoNode = messageOf(error)
          return undefined
        })
  if (session) await confirmChain(lake, session.node, { writes })
  else log(`Nothing is held against the chain: ${whyNoNode}`)
  if (flags.dry && session)
    return console.log(describeProofs(session, proofsDue(manifests, scope)).join('\n') || 'Nothing to prove')

  let [findings, left] = [0, 0]
  function report(finding: string, isLeft = false): void {
    findings++
    if (isLeft || !flags.repair) left++
    console.log(finding)
  }
  const audit = { ...context, lake, session, flags, scope, report }
  const damaged = await auditLake(audit)
  if (session) await auditAgainstChain(audit, session, damaged)
  await auditWarehouse(audit, damaged)

  if (left === 0)
    return console.log(findings > 0 ? `Mended ${counted(findings, 'problem')}` : 'No problem found')
  const remedy = !flags.repair
    ? 'Add --repair to mend what can be.'
    : session
      ? 'Use "ethlake run --blocks" for blocks that were never extracted.'
      : `Fetching blocks again ${NEEDS_NODE}`
  throw new IncompleteError(`${counted(left, 'problem')} ${flags.repair ? 'left' : 'found'}. ${remedy}`)
}

export const verifyCommand = async (flags: VerifyFlags): Promise<void> =>
  verifyProject(await storedContext(flags), flags)
