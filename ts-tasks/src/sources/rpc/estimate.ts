/** What a job will cost, before any of it is spent. Checks, retries and busy blocks add to it. */
import { type Calls, creditsFor, PROVIDERS, type Provider } from '../../rpc/providers.js'
import { describeCalls } from '../../rpc/tally.js'
import { sum } from '../../support/collections.js'
import { count, describe, union } from '../../support/intervals.js'
import { counted } from '../../support/log.js'
import { describeSeconds } from '../../support/progress.js'
import { wantedFor } from './block-reader.js'
import { datasetsOf, type Job, readsRanges } from './jobs.js'
import { firstRangeSize } from './log-reader.js'
import type { ReaderContext } from './slice.js'

type Context = Pick<ReaderContext, 'node' | 'innerRequestSize'>

/** A guess, for mainnet's crowded blooms and a token as busy as WBTC. */
const SHARE_OF_BLOOMS_THAT_ADMIT = 0.7
/** Measured on two cores, which is the bound where the node is quick. */
const SECONDS_OF_WORK = { eth_getLogs: 0.02, eth_getBlockByNumber: 0.002, other: 0.008 } as Record<
  string,
  number
>

export const blocksOf = (job: Job): number => sum(job.chunks.map(count))

function callsOf(job: Job, { innerRequestSize }: Context, widestRange = Number.POSITIVE_INFINITY): Calls {
  if (readsRanges(job)) {
    const size = Math.min(innerRequestSize ?? firstRangeSize(job), widestRange)
    const calls = sum(union(job.chunks.flat()).map((range) => Math.ceil(count([range]) / size)))
    return new Map([['eth_getLogs', calls]])
  }
  const { parts, onlyFor } = wantedFor(job)
  const blocks = blocksOf(job)
  const calls = new Map([['eth_getBlockByNumber', blocks]])
  if (parts.includes('receipts'))
    calls.set('eth_getBlockReceipts', Math.ceil(blocks * (onlyFor ? SHARE_OF_BLOOMS_THAT_ADMIT : 1)))
  if (parts.includes('traces')) calls.set('trace_block', blocks)
  return calls
}

const totalOf = (calls: Calls) => sum([...calls.values()])

function secondsFor(calls: Calls, { node }: Context): number {
  const rates = node.probed.map(({ endpoint: { channel } }) =>
    Math.min(channel.perSecond, (1000 * channel.concurrency) / channel.latencyMs),
  )
  const work = sum(
    [...calls].map(([method, times]) => times * (SECONDS_OF_WORK[method] ?? SECONDS_OF_WORK.other ?? 0)),
  )
  return Math.max(totalOf(calls) / sum(rates), work)
}

export function describeJob(job: Job, context: Context): string {
  const calls = callsOf(job, context)
  const of = job.filter.address ? ` of ${counted(job.filter.address.length, 'contract')}` : ''
  const files = counted(job.chunks.length * job.outputs.length, 'file')
  const cost = `about ${counted(totalOf(calls), 'call')} and ${describeSeconds(secondsFor(calls, context))}`
  return `${datasetsOf(job)}${of}, blocks ${describe(union(job.chunks.flat()))}: ${counted(blocksOf(job), 'block')}, ${files}, ${cost}`
}

function describeBill(job: Job, context: Context, provider: Provider): string {
  const { logRange, callsPerSecond, creditsPerSecond } = provider.free
  const [usual, free] = [callsOf(job, context), callsOf(job, context, logRange)]
  const credits = creditsFor(provider, free)
  const seconds = Math.max(
    credits / (creditsPerSecond ?? Number.POSITIVE_INFINITY),
    totalOf(free) / (callsPerSecond ?? Number.POSITIVE_INFINITY),
    secondsFor(free, context),
  )
  return `on ${provider.name}: ${counted(creditsFor(provider, usual), 'credit')}; on its free plan ${counted(credits, 'credit')} and ${describeSeconds(seconds)}`
}

/** The calls by method, and the bill of the providers in use. Where none is known, each that might be. */
export function describeCost(job: Job, context: Context): string[] {
  const inUse = new Set(context.node.probed.flatMap(({ endpoint }) => endpoint.channel.provider ?? []))
  const bills = (inUse.size > 0 ? [...inUse] : PROVIDERS).map((provider) =>
    describeBill(job, context, provider),
  )
  return [`calls: ${describeCalls(callsOf(job, context))}`, ...bills].map((line) => `  ${line}`)
}
