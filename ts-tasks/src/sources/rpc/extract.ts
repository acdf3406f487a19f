import type { Lake } from '../../lake/lake.js'
import type { Node } from '../../rpc/node.js'
import { sum } from '../../support/collections.js'
import { IncompleteError } from '../../support/errors.js'
import { counted, log } from '../../support/log.js'
import { startProgress } from '../../support/progress.js'
import { blocksOf, describeJob } from './estimate.js'
import type { Plan } from './jobs.js'
import { runJob } from './run-job.js'
import { Workers } from './workers.js'

export interface ExtractOptions {
  innerRequestSize?: number
  requestsPerSecond?: number
}

/** Each round after the first takes up the blocks that were left by losing a race to another process. */
const MOST_ROUNDS = 20

/** Carries out the plan, and whatever `replan` finds is still missing after a lost race. */
export async function extract(
  lake: Lake,
  node: Node,
  { jobs, deletedFolders }: Plan,
  replan: () => Promise<Plan>,
  options: ExtractOptions,
): Promise<void> {
  for (const folder of deletedFolders) {
    log(`${folder} was deleted, so its files no longer count as extracted`)
    await lake.forget(folder)
  }
  if (jobs.length === 0) return log('The lake already has these blocks')
  const started = performance.now()
  await using workers = new Workers()
  let rows = 0
  for (let round = 1, remaining = jobs; remaining.length > 0; round++) {
    if (round > MOST_ROUNDS)
      throw new IncompleteError('Other processes keep writing the same blocks. Run again when they are done.')
    for (const job of remaining) log(`Extracting ${describeJob(job, options)}`)
    using progress = startProgress(sum(remaining.map(blocksOf)))
    const context = {
      lake,
      node,
      workers,
      progress,
      chainId: node.chainId,
      innerRequestSize: options.innerRequestSize,
    }
    let wonAll = true
    for (const job of remaining) if (!(await runJob(job, context))) wonAll = false
    rows += progress.rows
    remaining = wonAll ? [] : (await replan()).jobs
  }
  await lake.sweep()
  log(
    `Extracted ${counted(rows, 'row')} in ${((performance.now() - started) / 1000).toFixed(1)} s with ${node.describeCalls()}`,
  )
}
