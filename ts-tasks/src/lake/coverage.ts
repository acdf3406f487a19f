import { type Project, startBlockOf } from '../config/project.js'
import { type Filter, includesFilter } from '../datasets/filter.js'
import { datasetsNamed } from '../datasets/index.js'
import { groupBy } from '../support/collections.js'
import { type Blocks, intersect, LAST_BLOCK, subtract, union } from '../support/intervals.js'
import type { Manifest } from './documents.js'
import { blocksNoted, followUpsOf, isFollowUp, isV4Id, poolSearch } from './follow-ups.js'
import { lakeFolder } from './names.js'

export const blocksIn = (manifests: Manifest[]): Blocks => union(manifests.flatMap(({ blocks }) => blocks))

/** Leaves out follow-ups, whose state may have been read at a later block than any that is stored. */
export const extractedBlocks = (manifests: Manifest[]): Blocks =>
  blocksIn(manifests.filter((file) => !isFollowUp(file)))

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

/** Files are gathered by folder first, since there may be hundreds of contracts and thousands of files. */
function needsAmong(manifests: Manifest[]): (scope: Scope, wanted: Blocks) => Need {
  const folders = [...groupBy(manifests, lakeFolder).values()].map((files) => ({
    scope: files[0],
    blocks: blocksIn(files),
  }))
  return (scope, wanted) => {
    const stored = union(folders.flatMap((folder) => (covers(folder.scope, scope) ? folder.blocks : [])))
    return { ...scope, wanted, missing: subtract(wanted, stored) }
  }
}

const logsOf = (address: string): Scope => ({ dataset: 'logs', filter: { address: [address] } })

/** What `ethlake.yaml` names. */
export function ownNeeds(project: Project, chainId: number, wanted: Blocks, manifests: Manifest[]): Need[] {
  const need = needsAmong(manifests)
  return [
    ...[...project.tokens, ...project.contracts].map((contract) =>
      need(logsOf(contract.address), intersect(wanted, [[startBlockOf(contract, chainId), LAST_BLOCK]])),
    ),
    ...datasetsNamed(project.datasets).map(({ name }) => need({ dataset: name, filter: {} }, wanted)),
  ]
}

function needsOfFound(followUps: Manifest[], wanted: Blocks, manifests: Manifest[]): Need[] {
  const need = needsAmong(manifests)
  return [...blocksNoted(followUps, 'found')].flatMap(([address, blocks]) =>
    isV4Id(address) ? [] : need(logsOf(address), intersect(wanted, blocks)),
  )
}

/** The feeds' aggregators and WBTC's own contracts. */
export const stateNeeds = (wanted: Blocks, manifests: Manifest[]): Need[] =>
  needsOfFound(
    manifests.filter(({ dataset }) => dataset === 'contract_reads'),
    wanted,
    manifests,
  )

/** Only in blocks that have been searched for pools, so those that a run took for the token alone lack nothing. */
export const poolNeeds = (token: string, wanted: Blocks, manifests: Manifest[]): Need[] =>
  needsOfFound(
    followUpsOf(manifests, 'pools', token),
    intersect(wanted, blocksIn(poolSearch(manifests, token).done)),
    manifests,
  )

/** The contracts that follow-ups have found, each once. */
export function foundNeeds({ tokens }: Project, wanted: Blocks, manifests: Manifest[]): Need[] {
  const needs = [
    ...stateNeeds(wanted, manifests),
    ...tokens.flatMap(({ address }) => poolNeeds(address, wanted, manifests)),
  ]
  return [...groupBy(needs, describeNeed).values()].map((same) => ({
    ...same[0],
    wanted: union(same.flatMap((need) => need.wanted)),
    missing: union(same.flatMap((need) => need.missing)),
  }))
}

export const projectNeeds = (
  project: Project,
  chainId: number,
  wanted: Blocks,
  manifests: Manifest[],
): Need[] => [...ownNeeds(project, chainId, wanted, manifests), ...foundNeeds(project, wanted, manifests)]
