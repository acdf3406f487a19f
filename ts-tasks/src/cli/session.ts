import type { Settings } from '../config/settings.js'
import { columnsOf } from '../datasets/layout.js'
import { findDamage } from '../lake/audit.js'
import { DamagedFileError, type Lake } from '../lake/lake.js'
import { lakeFolder } from '../lake/names.js'
import { Node } from '../rpc/node.js'
import { describeCost, describeJob } from '../sources/rpc/estimate.js'
import type { Session } from '../sources/rpc/extract.js'
import type { Job } from '../sources/rpc/jobs.js'
import { describeProofs, type Proof, proofsDue } from '../sources/rpc/prove-files.js'
import { Workers } from '../sources/rpc/workers.js'
import { type Blocks, describe, union } from '../support/intervals.js'
import { closingLines } from '../support/log.js'
import type { PacingFlags } from './options.js'

const MOST_REFETCHES = 3

export async function openSession(
  lake: Lake,
  { rpcUrls, requestsPerSecond }: Pick<Settings, 'rpcUrls' | 'requestsPerSecond'>,
  flags: PacingFlags,
): Promise<Session & AsyncDisposable> {
  const node = await Node.connect(rpcUrls, { requestsPerSecond, ...flags })
  closingLines.push(() => node.tally.describe())
  const workers = new Workers()
  return {
    lake,
    node,
    workers,
    innerRequestSize: flags.innerRequestSize,
    async [Symbol.asyncDispose]() {
      await node[Symbol.asyncDispose]()
      await workers[Symbol.asyncDispose]()
    },
  }
}

/** Only reading a file shows that it has changed and kept its size. Once marked, it is fetched again. */
export async function markDamage(lake: Lake): Promise<void> {
  const damage = await findDamage(lake, await lake.manifests({ settle: true }))
  await lake.doubt(damage.map(({ manifest }) => manifest))
}

export async function untilUndamaged(
  lake: Lake,
  steps: (isFirstTry: boolean) => Promise<void>,
): Promise<void> {
  for (let refetches = 0; ; refetches++) {
    try {
      return await steps(refetches === 0)
    } catch (error) {
      if (!(error instanceof DamagedFileError) || refetches >= MOST_REFETCHES) throw error
      await markDamage(lake)
    }
  }
}

/** What `--prove` has to do besides fetching: the stored files in its range, from the given folders or else from all. */
export async function storedToProve(
  { lake }: Session,
  pieces: Blocks[],
  folders?: string[],
): Promise<Proof[]> {
  const { intact } = await lake.survey(await lake.manifests())
  return proofsDue(
    intact.filter((file) => folders?.includes(lakeFolder(file)) ?? true),
    union(pieces.flat()),
  )
}

export function describePlan(session: Session, jobs: Job[], proofs: Proof[], notFinal: Blocks): string {
  const lines = jobs.flatMap((job) => [
    `To extract: ${describeJob(job, session)}`,
    ...describeCost(job, session),
    ...job.outputs.flatMap(({ layout, folder }) => [
      `  into ${session.lake.store.location}/${folder}`,
      `  columns: ${columnsOf(layout)
        .map(({ name, type }) => `${name} ${type}`)
        .join(', ')}`,
    ]),
  ])
  lines.push(...describeProofs(session, proofs))
  if (notFinal.length > 0) lines.push(`Not final yet: blocks ${describe(notFinal)}`)
  return lines.join('\n') || 'Nothing to extract: the lake already has these blocks'
}
