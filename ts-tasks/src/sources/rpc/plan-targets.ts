/** The plan for datasets named on the command line. Only a filter's own folder counts, so that each folder is whole. */
import type { Filter } from '../../datasets/filter.js'
import type { Layout } from '../../datasets/layout.js'
import { blocksIn } from '../../lake/coverage.js'
import type { Lake } from '../../lake/lake.js'
import { exportFolder, fileName, lakeFolder, rawKey } from '../../lake/names.js'
import { type Blocks, overlaps, union } from '../../support/intervals.js'
import { cut, jobsFor, lakeJobs, type Plan, type PlanOptions, proving, shareCalls, without } from './jobs.js'
import { planRepairs } from './plan-repairs.js'

export interface Target {
  layout: Layout
  filter: Filter
}

export const folderOf = ({ layout, filter }: Target, pieces: Blocks[]): string =>
  layout.isExport
    ? exportFolder(layout, filter, pieces.some((piece) => piece.length > 1) ? pieces : undefined)
    : lakeFolder({ dataset: layout.dataset, filter })

export async function planTargets(
  lake: Lake,
  chainId: number,
  targets: Target[],
  pieces: Blocks[],
  options: PlanOptions,
): Promise<Plan> {
  const { chunkSize, overwrite = false, raw = false } = options
  const chunks = cut(pieces, chunkSize)
  const wanted = union(pieces.flat())

  async function planExport({ layout, filter }: Target, folder: string): Promise<Plan> {
    const written = new Set(overwrite ? [] : (await lake.store.list(folder)).map(({ key }) => key))
    const isThere = (key: string) => written.has(key) && (!raw || written.has(rawKey(key)))
    const missing = chunks.filter((chunk) => !isThere(folder + fileName(chainId, layout, chunk)))
    const jobs = jobsFor(missing, { outputs: [{ layout, folder }], filter, replaces: true, raw })
    return { jobs, deletedFolders: [] }
  }

  async function planLakeFiles({ layout: { dataset }, filter }: Target, folder: string): Promise<Plan> {
    const manifests = (await lake.manifests({ datasets: [dataset] })).filter(
      (manifest) => lakeFolder(manifest) === folder && overlaps(manifest.blocks, wanted),
    )
    const { jobs: repairs, deletedFolders, stored } = await planRepairs(lake, manifests, raw)
    const kept = overwrite ? [] : stored.filter((manifest) => manifest.raw || !raw)
    const done = union([...blocksIn(kept), ...repairs.flatMap((job) => job.chunks.flat())])
    const jobs = lakeJobs(dataset, filter, without(chunks, done), { replaces: overwrite || raw, raw })
    return { jobs: [...repairs, ...jobs], deletedFolders }
  }

  const plans = await Promise.all(
    targets.map((target) =>
      (target.layout.isExport ? planExport : planLakeFiles)(target, folderOf(target, pieces)),
    ),
  )
  return {
    jobs: proving(shareCalls(plans.flatMap(({ jobs }) => jobs)), options),
    deletedFolders: plans.flatMap(({ deletedFolders }) => deletedFolders),
  }
}
