/** What the DAGs' steps share. Each finds its work in the lake and the warehouse, so it can run anywhere, and again. */
import { taskSettings } from '../../config/settings.js'
import { Lake } from '../../lake/lake.js'
import { DEFAULT_CONCURRENCY } from '../../rpc/channel.js'
import { log } from '../../support/log.js'
import { keepOnlyScenario } from '../commands/demo.js'
import { type Context, demoContext, pointsAtRealData, realContext } from '../context.js'
import { CHUNK_SIZE, type PacingFlags } from '../options.js'

export interface TaskFlags {
  blocks?: string[]
  firstDay?: string
  lastDay?: string
  about?: string
  /** Of the provider's budget. */
  share: number
}

/** A step that gives neither has done its work, and has nothing to pass on. */
export interface TaskResult {
  /** Why there was nothing to do. */
  skipped?: string
  /** Block ranges, one for each mapped task that follows. */
  windows?: string[]
}

export type Task = (flags: TaskFlags) => Promise<TaskResult>

export interface TaskContext extends Context {
  lake: Lake
  only?: 'token'
}

/** The demo's, where nothing is set. Were that to cover a missing RPC_URL too, a real deployment would idle unnoticed. */
export async function taskContext(): Promise<TaskContext> {
  const real = await realContext()
  const context = real.isDemo || pointsAtRealData(real.settings) ? real : await demoContext()
  if (context.isDemo) log('DEMO: RPC_URL is not set, so this is made-up data from a local chain')
  return { ...context, lake: await Lake.open(context.settings), only: taskSettings().only }
}

/** The demo chain is the same each time, so every task can start its own. */
export async function withNode(context: TaskContext): Promise<TaskContext & AsyncDisposable> {
  if (!context.isDemo) return { ...context, async [Symbol.asyncDispose]() {} }
  const { startDemoChain } = await import('../../devnet/demo-chain.js')
  const chain = await startDemoChain()
  if (!taskSettings().usesDemoChain) await keepOnlyScenario(context.settings.home, chain.scenario)
  const settings = { ...context.settings, rpcUrls: [chain.url] }
  return { ...context, settings, [Symbol.asyncDispose]: chain[Symbol.asyncDispose] }
}

export function pacingOf({ settings: { requestsPerSecond } }: Context, { share }: TaskFlags): PacingFlags {
  return {
    chunkSize: CHUNK_SIZE,
    maxConcurrentRequests: Math.ceil(share * DEFAULT_CONCURRENCY),
    ...(requestsPerSecond && { requestsPerSecond: share * requestsPerSecond }),
  }
}
