import { WBTC } from '../../../config/mainnet.js'
import type { Project } from '../../../config/project.js'
import { explained } from '../../../rpc/failure.js'
import type { Blocks } from '../../../support/intervals.js'
import { extract, type Session } from '../extract.js'
import type { Plan } from '../jobs.js'
import { readBalances } from './balances.js'
import type { FollowUpContext } from './context.js'
import { readFeeds } from './feeds.js'
import { Pins } from './pin.js'
import { PoolRegistry } from './pool-registry.js'
import { findPools, findV4Pools } from './pools.js'
import { fetchReceipts } from './receipts.js'
import { readWbtc } from './wbtc.js'

export interface FollowUpOptions {
  project: Project
  scope: Blocks
  /** With `token`, no pool is sought and no receipt fetched. */
  only?: 'token'
  plan(): Promise<Plan>
}

function contextOf(session: Session, { project, scope }: FollowUpOptions): FollowUpContext {
  const tokens = project.tokens.map(({ address }) => address)
  return {
    ...session,
    project,
    scope,
    pins: new Pins(session.node, tokens),
    registry: new PoolRegistry(tokens),
  }
}

const tradedTokens = ({ project, only }: FollowUpOptions) =>
  only ? [] : project.tokens.map(({ address }) => address)

function unread(error: unknown): never {
  throw explained(error, 'Balances, prices or pools could not be read')
}

async function readState(context: FollowUpContext, options: FollowUpOptions): Promise<void> {
  const { tokens } = options.project
  for (const token of tokens) await readBalances(context, token)
  if (tokens.length > 0) await readFeeds(context)
  if (tokens.some(({ address }) => address === WBTC.address)) await readWbtc(context)
  for (const token of tradedTokens(options)) await findPools(context, token)
}

/** The first half of `followUp`, for a caller that extracts the contracts that it finds in parallel. */
export const findContracts = (session: Session, options: FollowUpOptions): Promise<void> =>
  readState(contextOf(session, options), options).catch(unread)

/**
 * Reads the state that the tokens' logs call for, and extracts the contracts that this brings to light. They share one
 * pass over the blocks, since on a small plan each pass takes minutes. Gives the slow step that is left.
 */
export async function followUp(
  session: Session,
  options: FollowUpOptions,
): Promise<{ fetchReceipts(): Promise<void> }> {
  const context = contextOf(session, options)
  const traded = tradedTokens(options)
  try {
    await readState(context, options)
    const plan = await options.plan()
    if (plan.jobs.length > 0) await extract(session, plan, options.plan)
    for (const token of traded) await findV4Pools(context, token)
  } catch (error) {
    unread(error)
  }
  return { fetchReceipts: async () => (traded.length > 0 ? fetchReceipts(context) : undefined) }
}
