import type { Manifest } from '../../lake/documents.js'
import { isFollowUp } from '../../lake/follow-ups.js'
import type { Lake } from '../../lake/lake.js'
import { lakeFolder } from '../../lake/names.js'
import { groupBy } from '../../support/collections.js'
import { log } from '../../support/log.js'
import { equalsReceipts } from '../../verify/verdict.js'
import { lakeJobs, type Plan, proving } from './jobs.js'

/**
 * A file that is gone, cut short or doubted is fetched again just as it was. A whole folder that is gone was meant
 * to go, so only what is still wanted comes back. `stored` is the manifests of the other folders.
 */
export async function planRepairs(
  lake: Lake,
  manifests: Manifest[],
  raw = false,
): Promise<Plan & { stored: Manifest[] }> {
  const { damaged, deletedFolders: empty } = await lake.survey(manifests)
  const toRestore = new Set(manifests.filter(({ doubted }) => doubted).map(lakeFolder))
  const deletedFolders = empty.filter((folder) => !toRestore.has(folder))
  const isStored = (manifest: Manifest) => !deletedFolders.includes(lakeFolder(manifest))
  const lostFollowUps = damaged.filter((manifest) => isStored(manifest) && isFollowUp(manifest))
  const toFetch = damaged.filter((manifest) => isStored(manifest) && !isFollowUp(manifest))
  const others = toFetch.length > 1 ? ` and ${toFetch.length - 1} more` : ''
  if (toFetch[0]) log(`${toFetch[0].file.key}${others}: missing or damaged, so fetched again`)
  // `eth_getLogs` might bring back what a proof or a repair had put right.
  const needsProof = (file: Manifest) => Boolean(file.mended) || equalsReceipts(file)
  const groups = groupBy(toFetch, (file) => `${lakeFolder(file)} ${Boolean(file.raw)} ${needsProof(file)}`)
  const jobs = [...groups.values()].flatMap((group) => {
    const [{ dataset, filter, raw: hadRaw }] = group
    const chunks = group.map(({ blocks }) => blocks)
    const how = { replaces: true, raw: raw || Boolean(hadRaw) }
    return proving(lakeJobs(dataset, filter, chunks, how), { prove: needsProof(group[0]) })
  })
  const stored = manifests.filter((manifest) => isStored(manifest) && !lostFollowUps.includes(manifest))
  return { jobs, deletedFolders, lostFollowUps, stored }
}
