/** The steps of `eth_to_s3`. Together they do what `run` does to the lake. */
import { ownNeeds } from '../../lake/coverage.js'
import { receiptsLeft, v4SearchLeft } from '../../lake/market-work.js'
import { projectTokens } from '../../lake/tokens.js'
import { findHeader } from '../../rpc/headers.js'
import type { Node } from '../../rpc/node.js'
import { extract } from '../../sources/rpc/extract.js'
import { findContracts, followUp } from '../../sources/rpc/follow-up/index.js'
import { confirmChain } from '../../sources/rpc/identity.js'
import { planProject } from '../../sources/rpc/plan-project.js'
import { reconcile } from '../../sources/rpc/reconcile.js'
import {
  assertFinal,
  parsePicks,
  type Selection,
  select,
  selectOnwards,
  selectSince,
} from '../../sources/rpc/selection.js'
import { resolveTokens } from '../../sources/rpc/tokens.js'
import { IncompleteError, UsageError } from '../../support/errors.js'
import { type Blocks, count, describe, intersect, subtract, union } from '../../support/intervals.js'
import { counted, log } from '../../support/log.js'
import { parseDate } from '../options.js'
import { openSession, untilUndamaged } from '../session.js'
import { isPublished, NO_LAKE } from './marts.js'
import { pacingOf, type Task, type TaskContext, type TaskFlags, taskContext, withNode } from './task.js'
import { windowsOf } from './windows.js'

const DAY_SECONDS = 86_400
/** The receipts of so few blocks cost less than a second build would. */
const BLOCKS_WORTH_WAITING_FOR = 1000

/** A session on the lake's own chain, and the project's plan for any blocks. */
async function connect(context: TaskContext, flags: TaskFlags) {
  await using held = new AsyncDisposableStack()
  const { lake, project, settings, only, isDemo } = held.use(await withNode(context))
  const pacing = pacingOf(context, flags)
  const session = held.use(await openSession(lake, settings, pacing))
  const { node } = session
  const chain = { ...(await confirmChain(lake, node, { writes: true })), isDemo }
  const planFor = (blocks: Blocks) =>
    planProject(
      lake,
      node.chainId,
      project,
      blocks.map((interval) => [interval]),
      pacing,
    )
  const wanted = async () => intersect((await lake.existingRecord()).wanted, union([[0, node.final]]))
  return Object.assign(held.move(), {
    session,
    node,
    chain,
    wanted,
    fetch: async (blocks: Blocks) => extract(session, await planFor(blocks), () => planFor(blocks)),
    /** Fetches damaged files again, which every plan includes. */
    async mend(): Promise<void> {
      const plan = await planFor([])
      if ([plan.jobs, plan.deletedFolders, plan.lostFollowUps].some((work) => work?.length))
        await extract(session, plan, () => planFor([]))
    },
    /** Only where the project's own data is stored, so that a window that has failed holds up no other. */
    async followUpOptions() {
      const blocks = await wanted()
      const needs = ownNeeds(project, node.chainId, blocks, await lake.manifests())
      const scope = subtract(blocks, union(needs.flatMap(({ missing }) => missing)))
      return { project, scope, only, plan: () => planFor(scope) }
    },
    async reconcile(): Promise<void> {
      const { known } = projectTokens(project, (await lake.existingRecord()).tokens)
      await reconcile(session, known, { repair: true })
    },
    async windowsIn(blocks: Blocks): Promise<string[]> {
      const missing = union((await planFor(blocks)).jobs.flatMap(({ chunks }) => chunks.flat()))
      const windows = windowsOf(missing, node.final)
      log(`Blocks to extract: ${describe(missing)}, in ${counted(windows.length, 'window')}`)
      return windows
    },
  })
}

/** The range from the DAG's form, if it has one. */
async function parseBackfill(flags: TaskFlags): Promise<((node: Node) => Promise<Selection>) | undefined> {
  const { firstDay, lastDay } = flags
  const picks = await parsePicks(flags)
  if (picks && (firstDay || lastDay)) throw new UsageError('Both blocks and days are given. Leave out one.')
  if (picks) return (node) => select(node, picks)
  if (!firstDay && lastDay)
    throw new UsageError(`The last day is ${lastDay}, but there is no first day. Give both.`)
  if (!firstDay) return undefined
  const from = parseDate(firstDay, 'The first day')
  const until = lastDay ? parseDate(lastDay, 'The last day') + DAY_SECONDS : undefined
  if (until !== undefined && until <= from)
    throw new UsageError(`The last day, ${lastDay}, is before the first, ${firstDay}. Swap them.`)
  return (node) => selectSince(node, from, until)
}

/** A range stays wanted, so one that the node cannot give is refused before it is recorded. */
async function servedBlocks(node: Node, { pieces, notFinal }: Selection): Promise<Blocks> {
  assertFinal(node, notFinal)
  const blocks = union(pieces.flat())
  const first = blocks[0]?.[0]
  if (first === undefined || (await findHeader(node.at(first), first))) return blocks
  throw new UsageError(`The node does not have block ${first}. Use an archive node, or a later range.`)
}

export const planTask: Task = async (flags) => {
  const backfill = await parseBackfill(flags)
  const context = await taskContext()
  const { lake, project } = context
  await using work = await connect(context, flags)
  const { node } = work
  const record = await lake.record()
  const tokens = await resolveTokens(node, project, record?.tokens)
  const past = backfill ? await servedBlocks(node, await backfill(node)) : []
  // With a backfill too, or else a first one would have the next run go on from its end.
  const { pieces, notFinal } = await selectOnwards(node, lake, project, record?.wanted)
  assertFinal(node, notFinal)
  await lake.want(work.chain, union([...past, ...pieces.flat()]), tokens)
  // Or else every window would take on the same repairs.
  await work.mend()
  return { windows: await work.windowsIn(await work.wanted()) }
}

export const extractTask: Task = async (flags) => {
  const picks = await parsePicks(flags)
  if (!picks) throw new UsageError('The step "extract" needs its window. Give --blocks.')
  const context = await taskContext()
  await using work = await connect(context, flags)
  const { pieces, notFinal } = await select(work.node, picks)
  await work.fetch(intersect(union(pieces.flat()), await work.wanted()))
  assertFinal(work.node, notFinal)
  return {}
}

/** Gives the windows of the contracts that the tokens' logs lead to, such as pools. */
export const reconcileTask: Task = async (flags) => {
  const context = await taskContext()
  if (!(await context.lake.record())) return NO_LAKE
  await using work = await connect(context, flags)
  await untilUndamaged(context.lake, async () => {
    await work.mend()
    await work.reconcile()
    await findContracts(work.session, await work.followUpOptions())
  })
  return { windows: await work.windowsIn((await work.followUpOptions()).scope) }
}

/** The blocks whose swaps lack their receipts, or whose V4 pools are not known yet. */
async function unfinishedBlocks({ lake, project, only }: TaskContext): Promise<number> {
  const tokens = only ? [] : project.tokens.map(({ address }) => address)
  const manifests = await lake.manifests()
  const left = [
    ...receiptsLeft(manifests, tokens),
    ...tokens.flatMap((token) => v4SearchLeft(manifests, token)),
  ]
  return count(intersect(union(left.flatMap(({ blocks }) => blocks)), (await lake.record())?.wanted ?? []))
}

/** Its success wakes `s3_to_clickhouse`, so that the first dashboard does not wait for a backfill's receipts. */
export const publishTask: Task = async (flags) => {
  const context = await taskContext()
  if (!(await context.lake.record())) return NO_LAKE
  await using work = await connect(context, flags)
  // Nothing is left to do if the step before got this far. If it did not, nothing may be published.
  await work.reconcile()
  try {
    const rest = await followUp(work.session, await work.followUpOptions())
    if ((await unfinishedBlocks(context)) <= BLOCKS_WORTH_WAITING_FOR) await rest.fetchReceipts()
  } catch (error) {
    // The marts say what they lack, and the step that owns this work fails the run.
    if (!(error instanceof IncompleteError)) throw error
    log(`Publishing what there is. ${error.message}`)
  }
  return (await isPublished(context)) ? { skipped: 'The marts already have all that is in the lake' } : {}
}

export const receiptsTask: Task = async (flags) => {
  const context = await taskContext()
  if ((await unfinishedBlocks(context)) === 0) return { skipped: 'No receipts are missing' }
  await using work = await connect(context, flags)
  await untilUndamaged(context.lake, async () => {
    await work.mend()
    await (await followUp(work.session, await work.followUpOptions())).fetchReceipts()
  })
  return {}
}
