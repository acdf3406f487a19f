/** The plan for the project's contracts and datasets. */
import type { Project } from '../../config/project.js'
import { canonicalFilter } from '../../datasets/filter.js'
import { blocksIn, covers, foundNeeds, type Need, ownNeeds } from '../../lake/coverage.js'
import type { Manifest } from '../../lake/documents.js'
import { isFollowUp } from '../../lake/follow-ups.js'
import type { Lake } from '../../lake/lake.js'
import { lakeFolder } from '../../lake/names.js'
import { groupBy } from '../../support/collections.js'
import { type Blocks, intersect, subtract, union } from '../../support/intervals.js'
import { cut, lakeJobs, type Plan, type PlanOptions, proving, shareCalls, without } from './jobs.js'
import { planRepairs } from './plan-repairs.js'

type Fetch = Pick<Manifest, 'dataset' | 'filter' | 'blocks'>

/** geth takes 1,000 in one filter. Each further filter is one more pass over the blocks. */
const MOST_ADDRESSES = 500

/** Contracts that lack the same blocks share requests, and a new contract is fetched alone. */
function whatIsMissing(needs: Need[], wanted: Blocks): Fetch[] {
  const whole = needs.filter(({ filter }) => !filter.address)
  const wholeLogs = whole.find(({ dataset }) => dataset === 'logs')?.missing ?? []
  let shares = [{ addresses: [] as string[], blocks: subtract(wanted, wholeLogs) }]
  for (const { filter, missing } of needs) {
    const { address } = filter
    if (!address) continue
    shares = shares
      .flatMap(({ addresses, blocks }) => [
        { addresses: [...addresses, ...address], blocks: intersect(blocks, missing) },
        { addresses, blocks: subtract(blocks, missing) },
      ])
      .filter(({ blocks }) => blocks.length > 0)
  }
  const fetches: Fetch[] = whole.map(({ dataset, filter, missing }) => ({ dataset, filter, blocks: missing }))
  for (const { addresses, blocks } of shares) {
    for (let i = 0; i < addresses.length; i += MOST_ADDRESSES) {
      const filter = canonicalFilter({ address: addresses.slice(i, i + MOST_ADDRESSES) })
      fetches.push({ dataset: 'logs', filter, blocks })
    }
  }
  return fetches
}

/** Every folder that serves the project. The warehouse holds their union, so an old copy must not outlive a new one. */
function whatIsStored(needs: Need[], manifests: Manifest[]): Fetch[] {
  return [...groupBy(manifests, lakeFolder).values()].map((files) => {
    const [{ dataset, filter }] = files
    const needed = union(needs.filter((need) => covers(files[0], need)).flatMap(({ wanted }) => wanted))
    return { dataset, filter, blocks: intersect(blocksIn(files), needed) }
  })
}

export async function planProject(
  lake: Lake,
  chainId: number,
  project: Project,
  pieces: Blocks[],
  options: PlanOptions,
): Promise<Plan> {
  const { chunkSize, overwrite = false, raw = false } = options
  const chunks = cut(pieces, chunkSize)
  const wanted = union(pieces.flat())
  const { jobs: repairs, stored, ...lost } = await planRepairs(lake, await lake.manifests())
  const counted = stored.filter((manifest) => overwrite || manifest.raw || !raw || isFollowUp(manifest))
  const own = ownNeeds(project, chainId, wanted, counted)
  const covered = (need: Need) => own.filter((wider) => covers(wider, need)).flatMap(({ missing }) => missing)
  const found = foundNeeds(project, wanted, counted).map((need) => ({
    ...need,
    missing: subtract(need.missing, union(covered(need))),
  }))
  const fetches = [
    ...(overwrite ? whatIsStored([...own, ...found], stored) : []),
    // Apart, so that the tokens' folder stays the same as pools come and go.
    ...[own, found].flatMap((needs) => whatIsMissing(needs, wanted)),
  ]
  const jobs = [...groupBy(fetches, lakeFolder).values()].flatMap((group) => {
    const [{ dataset, filter }] = group
    const unneeded = subtract(wanted, union(group.flatMap(({ blocks }) => blocks)))
    return lakeJobs(dataset, filter, without(chunks, unneeded), { replaces: overwrite || raw, raw })
  })
  return { jobs: proving([...repairs, ...shareCalls(jobs)], options), scope: wanted, ...lost }
}
