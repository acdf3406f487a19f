import { sendAlerts } from '../../alerts/send.js'
import { Lake } from '../../lake/lake.js'
import { projectTokens } from '../../lake/tokens.js'
import { findHeader } from '../../rpc/headers.js'
import { extract } from '../../sources/rpc/extract.js'
import { followUp } from '../../sources/rpc/follow-up/index.js'
import { confirmChain } from '../../sources/rpc/identity.js'
import { planProject } from '../../sources/rpc/plan-project.js'
import { proveAndMend } from '../../sources/rpc/prove-files.js'
import { reconcile } from '../../sources/rpc/reconcile.js'
import { assertFinal, parsePicks, select, selectOnwards, selectSince } from '../../sources/rpc/selection.js'
import { resolveTokens } from '../../sources/rpc/tokens.js'
import { union } from '../../support/intervals.js'
import { assertSameLake } from '../../warehouse/load.js'
import { Warehouse } from '../../warehouse/warehouse.js'
import { type Context, realContext } from '../context.js'
import type { PacingFlags } from '../options.js'
import { publish, publishAround } from '../publish.js'
import { describePlan, openSession, storedToProve, untilUndamaged } from '../session.js'
import { topSenders } from '../top-senders.js'

export interface RunFlags extends PacingFlags {
  blocks?: string[]
  /** Unix seconds. */
  from?: number
  prove?: boolean
  only?: 'token'
  dry?: boolean
}

export async function runProject(context: Context, flags: RunFlags): Promise<void> {
  const { settings, project } = context
  const picks = await parsePicks(flags)
  const lake = await Lake.open(settings)
  const record = await lake.record()
  await using session = await openSession(lake, settings, flags)
  const { node } = session
  const chain = await confirmChain(lake, node, { writes: !flags.dry })
  const tokens = await resolveTokens(node, project, record?.tokens)
  const { pieces, notFinal } = picks
    ? await select(node, picks)
    : flags.from === undefined
      ? await selectOnwards(node, lake, project, record?.wanted)
      : await selectSince(node, flags.from)
  if (pieces.every((piece) => piece.length === 0)) assertFinal(node, notFinal)
  const makePlan = () => planProject(lake, node.chainId, project, pieces, flags)
  const plan = await makePlan()
  const toProve = async () => (flags.prove ? storedToProve(session, pieces) : [])
  if (flags.dry) return console.log(describePlan(session, plan.jobs, await toProve(), notFinal))

  // Opened before anything is written, so that a wrong setting does not show only after hours of extraction.
  await using warehouse = await Warehouse.open(settings)
  await assertSameLake(warehouse, lake, record)
  await lake.want(chain, union(pieces.flat()), tokens)
  await untilUndamaged(lake, async (isFirstTry) => {
    await extract(session, isFirstTry ? plan : await makePlan(), makePlan)
    await proveAndMend(session, await toProve())
    await reconcile(session, projectTokens(project, tokens).known, { repair: true })
    const rest = await followUp(session, {
      project,
      scope: union(pieces.flat()),
      only: flags.only,
      plan: makePlan,
    })
    await publishAround(rest.fetchReceipts(), () => publish(warehouse, lake, context))
  })
  console.log(await topSenders(warehouse, lake, context))
  const final = settings.alertWebhook && (await findHeader(node.at(node.final), node.final))
  await sendAlerts(warehouse, lake, context, { finalTime: final?.timestamp })
  assertFinal(node, notFinal)
}

export const runCommand = async (flags: RunFlags): Promise<void> =>
  runProject(await realContext(flags), flags)
