/** Holds every block of stored logs against its receipts root. */
import type { Manifest } from '../../lake/documents.js'
import { lakeFolder } from '../../lake/names.js'
import { explained } from '../../rpc/failure.js'
import { groupBy, sum } from '../../support/collections.js'
import { type Blocks, count, describe, intersect, subtract, union } from '../../support/intervals.js'
import { log } from '../../support/log.js'
import { startProgress } from '../../support/progress.js'
import { equalsReceipts, ofReceipts } from '../../verify/verdict.js'
import { describeCost, describeJob } from './estimate.js'
import type { Session } from './extract.js'
import { asBlocks, compareWithReceipts, correct, describeRepair, holdsLogs, provingJob } from './mend.js'

export interface Proof {
  file: Manifest
  blocks: Blocks
}

/** A file that has passed is never read again, which is how a long proof resumes. */
export const proofsDue = (manifests: Manifest[], scope: Blocks): Proof[] =>
  manifests
    .filter((file) => holdsLogs(file) && !file.doubted && !equalsReceipts(file))
    .map((file) => ({ file, blocks: intersect(file.blocks, scope) }))
    .filter(({ blocks }) => blocks.length > 0)

export const describeProofs = (session: Session, proofs: Proof[]): string[] =>
  [...groupBy(proofs, ({ file }) => lakeFolder(file)).values()].flatMap((group) => {
    const job = provingJob(
      group[0].file,
      group.map(({ blocks }) => blocks),
      'by bloom',
    )
    return [`To prove: ${describeJob(job, session)}`, ...describeCost(job, session)]
  })

/** Prints the cost first. Yields each file whose logs were wrong, with the blocks. */
export async function* proveFiles(session: Session, proofs: Proof[], repair: boolean): AsyncGenerator<Proof> {
  for (const line of describeProofs(session, proofs)) log(line)
  using progress = startProgress(sum(proofs.map(({ blocks }) => count(blocks))))
  for (const [i, { file, blocks }] of proofs.entries()) {
    const { corrections, verdict } = await compareWithReceipts(
      session,
      file,
      blocks,
      'by bloom',
      progress,
    ).catch((error) => {
      const left = union(proofs.slice(i).flatMap((proof) => proof.blocks))
      throw explained(error, `Blocks ${describe(left)} are not proved`)
    })
    progress.advance(0, file.rows)
    const isWrong = corrections.size > 0
    const current = isWrong && repair ? await correct(session, file, corrections) : file
    if (isWrong) yield { file, blocks: asBlocks(corrections.keys()) }
    if ((isWrong && !repair) || subtract(file.blocks, blocks).length > 0) continue
    await session.lake.amend([current], ({ checks }) => ({
      checks: [...new Set([...checks, ...ofReceipts(verdict).checks])],
      unchecked: verdict.unchecked,
    }))
  }
}

/** Gives the blocks that were wrong. */
export async function proveAndMend(session: Session, proofs: Proof[]): Promise<Blocks> {
  if (proofs.length === 0) return []
  const wrong: Blocks[] = []
  for await (const { file, blocks } of proveFiles(session, proofs, true)) {
    log(describeRepair(file, blocks))
    wrong.push(blocks)
  }
  return union(wrong.flat())
}
