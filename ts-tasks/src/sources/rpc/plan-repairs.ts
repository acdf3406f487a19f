import type { Manifest } from '../../lake/documents.js'
import type { Lake } from '../../lake/lake.js'
import { lakeFolder } from '../../lake/names.js'
import { groupBy } from '../../support/collections.js'
import { log } from '../../support/log.js'
import { lakeJobs, type Plan } from './jobs.js'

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
  const mended = damaged.filter(isStored)
  const others = mended.length > 1 ? ` and ${mended.length - 1} more` : ''
  if (mended[0]) log(`${mended[0].file.key}${others}: missing or damaged, so fetched again`)
  const groups = groupBy(mended, (manifest) => lakeFolder(manifest) + Boolean(manifest.raw))
  const jobs = [...groups.values()].flatMap((group) => {
    const [{ dataset, filter, raw: hadRaw }] = group
    const chunks = group.map(({ blocks }) => blocks)
    return lakeJobs(dataset, filter, chunks, { replaces: true, raw: raw || Boolean(hadRaw) })
  })
  return { jobs, deletedFolders, stored: manifests.filter(isStored) }
}
