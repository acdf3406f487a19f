import type { Project } from '../../config/project.js'
import type { LakeRecord } from '../../lake/documents.js'
import { projectTokens } from '../../lake/tokens.js'
import type { Node } from '../../rpc/node.js'
import { readToken } from '../../rpc/tokens.js'

/** Metadata for the project's tokens. A token is read again only if the lake lacks what the project leaves out. */
export async function resolveTokens(
  node: Node,
  project: Project,
  recorded: LakeRecord['tokens'] = {},
): Promise<LakeRecord['tokens']> {
  const { unknown } = projectTokens(project, recorded)
  const unmet = project.tokens.filter(({ address }) => !recorded[address] || unknown.includes(address))
  const entries = await Promise.all(
    unmet.map(async (token) => [
      token.address,
      { ...recorded[token.address], ...(await readToken(node, token)) },
    ]),
  )
  const tokens = { ...recorded, ...Object.fromEntries(entries) }
  // What was just read may give two tokens one symbol, which has to be refused before anything is written.
  projectTokens(project, tokens)
  return tokens
}
