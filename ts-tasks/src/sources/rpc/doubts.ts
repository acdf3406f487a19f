/** What happens once a check has cast doubt on a job's blocks. */
import { fileName } from '../../lake/names.js'
import type { Node } from '../../rpc/node.js'
import { sum } from '../../support/collections.js'
import { IncompleteError } from '../../support/errors.js'
import {
  type Blocks,
  count,
  describe,
  extent,
  type Interval,
  overlaps,
  union,
} from '../../support/intervals.js'
import { counted, log } from '../../support/log.js'
import { equalsReceipts } from '../../verify/verdict.js'
import type { Destination } from './chunk-files.js'
import { datasetsOf, type Job, readsRanges } from './jobs.js'
import { type JobContext, runJob } from './run-job.js'

/** Proving costs a call or two for each block, which is spent unasked on a day or so of them. */
export const MOST_BLOCKS_PROVED_UNASKED = 10_000
const MOST_DOUBTS = 4

/** Marked before anything else, so that no later command takes these files for good ones. */
async function withdraw({ lake, chainId }: Destination, job: Job, chunks: Blocks[]): Promise<void> {
  for (const { layout, folder } of job.outputs) {
    const keys = new Set(chunks.map((chunk) => folder + fileName(chainId, layout, chunk)))
    if (layout.isExport) for (const key of keys) await lake.store.remove(key)
    else {
      const manifests = await lake.manifests({ datasets: [layout.dataset] })
      await lake.doubt(manifests.filter(({ file }) => keys.has(file.key)))
    }
  }
}

/** The node may as well have lied in this command's earlier jobs, or before it was interrupted. Tells whether there were any. */
async function withdrawProvisional({ lake }: Destination, doubted: Interval): Promise<boolean> {
  const files = (await lake.manifests({ settle: true })).filter(
    (file) => file.provisional && !file.doubted && !equalsReceipts(file) && overlaps(file.blocks, [doubted]),
  )
  await lake.doubt(files)
  return files.length > 0
}

/** Logs that no trusted endpoint can give are taken from receipts. */
function byTrust(job: Job, node: Node): Job[] {
  if (!readsRanges(job)) return [job]
  const usable = node.probed.filter(({ endpoint, trustedTo, final }) => endpoint.isWell || trustedTo < final)
  const trustedTo = Math.max(...(usable.length > 0 ? usable : node.probed).map((each) => each.trustedTo))
  const isCaught = node.probed.some((each) => each.trustedTo < each.final)
  const isTrusted = (chunk: Blocks) => !isCaught || extent(chunk)[1] <= trustedTo
  const toProve = job.chunks.filter((chunk) => !isTrusted(chunk))
  const blocks = sum(toProve.map(count))
  if (blocks > MOST_BLOCKS_PROVED_UNASKED) {
    throw new IncompleteError(
      `Blocks ${describe(union(toProve.flat()))} of ${datasetsOf(job)} are missing: the node was caught giving wrong logs. Use another node, or add --prove to take them from receipts, at ${counted(blocks, 'call')} or more.`,
    )
  }
  const jobs: Job[] = [
    { ...job, chunks: job.chunks.filter(isTrusted) },
    { ...job, chunks: toProve, proves: 'by bloom' },
  ]
  return jobs.filter(({ chunks }) => chunks.length > 0)
}

/** Runs a job, and again whatever a check casts doubt on. Gives false if work may be left, as when another process got to some first. */
export async function runUntilSure(whole: Job, context: JobContext, doubts = 0): Promise<boolean> {
  let wonAll = true
  for (const job of byTrust(whole, context.node)) {
    const { stored, doubt, ...outcome } = await runJob(job, context)
    wonAll &&= outcome.wonAll
    if (!doubt) continue
    const chunks = job.chunks.filter((chunk) => !stored.has(chunk) || overlaps(chunk, [doubt.doubted]))
    const withdrawn = chunks.filter((chunk) => stored.has(chunk))
    await withdraw(context, job, withdrawn)
    if (doubt.culprit && (await withdrawProvisional(context, doubt.doubted))) wonAll = false
    const blocks = `Blocks ${describe(union(chunks.flat()))} of ${datasetsOf(job)}`
    if (doubts >= MOST_DOUBTS + context.node.probed.length)
      throw new IncompleteError(`${blocks} are missing: ${doubt.message}. Run again, or use another node.`)
    log(`${blocks} cannot be trusted: ${doubt.message}`)
    if (doubt.culprit) doubt.culprit.trustedTo = Math.min(doubt.culprit.trustedTo, doubt.doubted[0] - 1)
    context.progress.restart(sum(chunks.map(count)))
    const again = { ...job, chunks, replaces: job.replaces || withdrawn.length > 0 }
    if (!(await runUntilSure(again, context, doubts + 1))) wonAll = false
  }
  return wonAll
}
