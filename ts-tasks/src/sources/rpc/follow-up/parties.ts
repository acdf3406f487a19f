import type { Manifest } from '../../../lake/documents.js'
import type { Lake } from '../../../lake/lake.js'
import { storedTransfers } from '../ledger.js'

/** Bounds memory, and the work that an interruption loses. */
const MOST_PARTIES = 200_000

/** Who sent or received the token in these files, some files at a time. */
export async function* partiesIn(
  lake: Lake,
  all: Manifest[],
  token: string,
): AsyncGenerator<{ files: Manifest[]; parties: Set<string> }> {
  let group = { files: [] as Manifest[], parties: new Set<string>() }
  for (const file of all) {
    for (const { from, to } of await storedTransfers(lake, [file], token)) group.parties.add(from).add(to)
    group.files.push(file)
    if (group.parties.size < MOST_PARTIES && file !== all.at(-1)) continue
    yield group
    group = { files: [], parties: new Set() }
  }
}
