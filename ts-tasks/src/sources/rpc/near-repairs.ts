/** A node that was wrong in one file may have been wrong nearby, where there was no state to show it. */
import type { Token } from '../../config/project.js'
import { blocksIn, coversContract } from '../../lake/coverage.js'
import type { Manifest } from '../../lake/documents.js'
import { IncompleteError } from '../../support/errors.js'
import { type Blocks, describe, intersect, subtract, union } from '../../support/intervals.js'
import { MOST_BLOCKS_PROVED_UNASKED as REACH } from './doubts.js'
import type { Session } from './extract.js'
import { type Proof, proofsDue, proveAndMend } from './prove-files.js'

/** Only whole files, since no other can be marked as proved. */
function suspectsOf({ address }: Token, manifests: Manifest[], scope: Blocks): Manifest[] {
  const files = manifests.filter((file) => coversContract(file, address))
  const repaired = blocksIn(files.filter(({ mended }) => mended))
  const near = intersect(union(repaired.map(([first, last]) => [first - REACH, last + REACH])), scope)
  return files.filter(
    ({ reconciled, blocks }) => reconciled?.[address] !== 'balanced' && subtract(blocks, near).length === 0,
  )
}

async function proofsNearRepairs({ lake }: Session, tokens: Token[], scope: Blocks): Promise<Proof[]> {
  const manifests = await lake.manifests({ datasets: ['logs'] })
  return proofsDue([...new Set(tokens.flatMap((token) => suspectsOf(token, manifests, scope)))], scope)
}

/** Gives the blocks that were wrong, and stops if mending them puts further ones in doubt. */
export async function proveNearRepairs(session: Session, tokens: Token[], scope: Blocks): Promise<Blocks> {
  const wrong = await proveAndMend(session, await proofsNearRepairs(session, tokens, scope))
  const further = wrong.length > 0 ? await proofsNearRepairs(session, tokens, scope) : []
  if (further.length === 0) return wrong
  throw new IncompleteError(
    `Blocks ${describe(blocksIn(further.map(({ file }) => file)))} may be wrong too, and cannot be reconciled. Run "ethlake verify --full --repair".`,
  )
}
