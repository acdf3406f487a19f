/** The steps of `eth_to_s3`. Together they do what `run` does to the lake. */
import { receiptsLeft } from '../../lake/market-work.js'
import { projectTokens } from '../../lake/tokens.js'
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
import { UsageError } from '../../support/errors.js'
import { type Blocks, count, describe, intersect, union } from '../../support/intervals.js'
import { counted, log } from '../../support/log.js'
import { parseDate } from '../options.js'
import { openSession, untilUndamaged } from '../session.js'
import { isPublished } from './marts.js'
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
    async followUpOptions() {
      const scope = await wanted()
      return { project, scope, only, plan: () => planFor(scope) }
    },
    async windowsLeft(): Promise<string[]> {
      const missing = union((await planFor(await wanted())).jobs.flatMap(({ chunks }) => chunks.flat()))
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

export const planTask: Task = async (flags) => {
  const backfill = await parseBackfill(flags)
  const context = await taskContext()
  const { lake, project } = context
  await using work = await connect(context, flags)
  const { node } = work
  const record = await lake.record()
  const tokens = await resolveTokens(node, project, record?.tokens)
  const { pieces, notFinal } = await (backfill?.(node) ?? selectOnwards(node, lake, project, record?.wanted))
  assertFinal(node, notFinal)
  await lake.want(work.chain, union(pieces.flat()), tokens)
  // Or else every window would take on the same repairs.
  await work.mend()
  return { windows: await work.windowsLeft() }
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
  const { lake, project } = context
  await using work = await connect(context, flags)
  const { known } = projectTokens(project, (await lake.existingRecord()).tokens)
  await untilUndamaged(lake, async () => {
    await work.mend()
    await reconcile(work.session, known, { repair: true })
    await findContracts(work.session, await work.followUpOptions())
  })
  return { windows: await work.windowsLeft() }
}

async function blocksLackingReceipts({ lake, project, only }: TaskContext): Promise<number> {
  const tokens = only ? [] : project.tokens.map(({ address }) => address)
  const lacking = union(receiptsLeft(await lake.manifests(), tokens).flatMap(({ blocks }) => blocks))
  return count(intersect(lacking, (await lake.existingRecord()).wanted))
}

async function finish(context: TaskContext, flags: TaskFlags, mostReceiptBlocks: number): Promise<void> {
  await using work = await connect(context, flags)
  await untilUndamaged(context.lake, async () => {
    await work.mend()
    const rest = await followUp(work.session, await work.followUpOptions())
    if ((await blocksLackingReceipts(context)) <= mostReceiptBlocks) await rest.fetchReceipts()
  })
}

/** Its success wakes `s3_to_clickhouse`, so that the first dashboard does not wait for a backfill's receipts. */
export const publishTask: Task = async (flags) => {
  const context = await taskContext()
  await finish(context, flags, BLOCKS_WORTH_WAITING_FOR)
  return (await isPublished(context)) ? { skipped: 'The marts already have all that is in the lake' } : {}
}

export const receiptsTask: Task = async (flags) => {
  const context = await taskContext()
  if ((await blocksLackingReceipts(context)) === 0) return { skipped: 'No receipts are missing' }
  await finish(context, flags, Number.POSITIVE_INFINITY)
  return {}
}
