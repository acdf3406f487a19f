import { type Project, startBlockOf } from '../config/project.js'
import { canonicalFilter, type Filter, includesFilter } from '../datasets/filter.js'
import { datasetsNamed } from '../datasets/index.js'
import { type Blocks, intersect, subtract, union } from '../support/intervals.js'
import type { Manifest } from './documents.js'

export const blocksIn = (manifests: Manifest[]): Blocks => union(manifests.flatMap(({ blocks }) => blocks))

/** One thing that the project keeps complete: a contract's logs, or a whole dataset. */
export interface Need {
  dataset: string
  filter: Filter
  wanted: Blocks
  missing: Blocks
}

type Scope = Pick<Need, 'dataset' | 'filter'>

/** A file counts for a contract whichever filter wrote it, as long as that filter took all of the contract's logs. */
export const covers = (file: Scope, need: Scope): boolean =>
  file.dataset === need.dataset && includesFilter(file.filter, need.filter)

export const coversContract = (file: Scope, address: string): boolean =>
  covers(file, { dataset: 'logs', filter: { address: [address] } })

export const describeNeed = ({ dataset, filter }: Scope): string =>
  filter.address ? `${dataset} of ${filter.address}` : dataset

export function projectNeeds(
  project: Project,
  chainId: number,
  wanted: Blocks,
  manifests: Manifest[],
): Need[] {
  const need = (dataset: string, filter: Filter, from = 0): Need => {
    const covering = manifests.filter((manifest) => covers(manifest, { dataset, filter }))
    const blocks = intersect(wanted, [[from, Number.MAX_SAFE_INTEGER]])
    return { dataset, filter, wanted: blocks, missing: subtract(blocks, blocksIn(covering)) }
  }
  return [
    ...[...project.tokens, ...project.contracts].map((contract) =>
      need('logs', canonicalFilter({ address: [contract.address] }), startBlockOf(contract, chainId)),
    ),
    ...datasetsNamed(project.datasets).map(({ name }) => need(name, {})),
  ]
}
