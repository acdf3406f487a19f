import { datasetNamed } from '../../datasets/index.js'
import { sum } from '../../support/collections.js'
import { count, describe, union } from '../../support/intervals.js'
import { counted } from '../../support/log.js'
import { describeSeconds } from '../../support/progress.js'
import type { Job } from './jobs.js'
import { partsNeeded, WIDEST_LOG_RANGE } from './slices.js'

export const blocksOf = (job: Job): number => sum(job.chunks.map(count))

/** The calls that a node with no limits would need. Dense logs and providers' caps add to them. */
function fewestCalls(job: Job, rangeSize = WIDEST_LOG_RANGE): number {
  const layouts = job.outputs.map(({ layout }) => layout)
  if (layouts.some(({ dataset }) => datasetNamed(dataset).source === 'logs')) {
    return sum(union(job.chunks.flat()).map((range) => Math.ceil(count([range]) / rangeSize)))
  }
  return blocksOf(job) * (1 + partsNeeded(layouts).filter((part) => part !== 'transactions').length)
}

export function describeJob(
  job: Job,
  pacing: { innerRequestSize?: number; requestsPerSecond?: number },
): string {
  const calls = fewestCalls(job, pacing.innerRequestSize)
  const time = pacing.requestsPerSecond ? ` and ${describeSeconds(calls / pacing.requestsPerSecond)}` : ''
  const datasets = job.outputs.map(({ layout }) => layout.dataset).join(', ')
  const of = job.filter.address ? ` of ${counted(job.filter.address.length, 'contract')}` : ''
  const files = counted(job.chunks.length * job.outputs.length, 'file')
  return `${datasets}${of}, blocks ${describe(union(job.chunks.flat()))}: ${counted(blocksOf(job), 'block')}, ${files}, at least ${counted(calls, 'call')}${time}`
}
