import { findStrays, setAside } from '../../lake/audit.js'
import type { Lake } from '../../lake/lake.js'
import { lakeFolder, STRAYS } from '../../lake/names.js'
import { sum } from '../../support/collections.js'
import { IncompleteError } from '../../support/errors.js'
import { type Blocks, EVERY_BLOCK, overlaps, union } from '../../support/intervals.js'
import { counted, log } from '../../support/log.js'
import { startProgress } from '../../support/progress.js'
import { runUntilSure } from './doubts.js'
import { blocksOf, describeJob } from './estimate.js'
import type { Job, Plan } from './jobs.js'
import type { ReaderContext } from './slice.js'

/** What the stages that talk to a node work with. */
export interface Session extends ReaderContext {
  lake: Lake
}

/** Each round after the first takes up the blocks that were withdrawn, or left by losing a race to another process. */
const MOST_ROUNDS = 20

async function tidy(lake: Lake, jobs: Job[], scope: Blocks): Promise<void> {
  const own = union([...scope, ...jobs.flatMap(({ chunks }) => chunks.flat())])
  const outputs = jobs.flatMap((job) => job.outputs.filter(({ layout }) => !layout.isExport))
  const folders = new Set(outputs.map(({ folder }) => folder))
  const datasets = [...new Set(outputs.map(({ layout }) => layout.dataset))]
  const provisional = (await lake.manifests({ datasets })).filter(
    (file) => file.provisional && folders.has(lakeFolder(file)) && overlaps(file.blocks, own),
  )
  await lake.amend(provisional, () => ({ provisional: undefined }))
  await lake.sweep()
  const strays = await findStrays(lake, [...folders])
  await setAside(lake, strays)
  if (strays.length > 0) log(`Moved ${counted(strays.length, 'file')} that no manifest lists to ${STRAYS}`)
}

/** Carries out the plan, and whatever `replan` finds is still missing afterwards. */
export async function extract(
  session: Session,
  { jobs, deletedFolders, lostFollowUps = [], scope = EVERY_BLOCK }: Plan,
  replan: () => Promise<Plan>,
): Promise<void> {
  const { lake, node, workers } = session
  for (const folder of deletedFolders) {
    log(`${folder} was deleted, so its files no longer count as extracted`)
    await lake.forget(folder)
  }
  for (const { file } of lostFollowUps) log(`${file.key}: missing or damaged, so read again`)
  await lake.discard(lostFollowUps)
  if (jobs.length === 0) return log('The lake already has these blocks')
  const started = performance.now()
  workers.start()
  let rows = 0
  for (let round = 1, remaining = jobs; remaining.length > 0; round++) {
    if (round > MOST_ROUNDS)
      throw new IncompleteError('Other processes keep writing the same blocks. Run again when they are done.')
    for (const job of remaining) log(`Extracting ${describeJob(job, session)}`)
    using progress = startProgress(sum(remaining.map(blocksOf)))
    const context = { ...session, progress, chainId: node.chainId }
    let wonAll = true
    for (const job of remaining) if (!(await runUntilSure(job, context))) wonAll = false
    rows += progress.rows
    remaining = wonAll ? [] : (await replan()).jobs
  }
  await tidy(lake, jobs, scope)
  log(`Fetched ${counted(rows, 'row')} in ${((performance.now() - started) / 1000).toFixed(1)} s`)
}
