import type { Lake } from '../../lake/lake.js'
import { networkName } from '../../lake/names.js'
import { type Abilities, abilitiesOf } from '../../rpc/abilities.js'
import { Node } from '../../rpc/node.js'
import { confirmChain } from '../../sources/rpc/identity.js'
import { resolveTokens } from '../../sources/rpc/tokens.js'
import { IncompleteError } from '../../support/errors.js'
import { counted } from '../../support/log.js'
import type { Context } from '../context.js'

function describeAbilities(abilities: Abilities, final: number): string[] {
  const { firstBlock, firstState, hasBlockReceipts, traceMethod, logRange, takesBatches } = abilities
  const since = (first: number) =>
    `from block ${first}, the last ${counted(final - first + 1, 'final block')}`
  return [
    `history: ${firstBlock === 0 ? 'every block' : firstBlock === undefined ? 'none' : since(firstBlock)}`,
    `state: ${firstState === 0 ? 'every block, as an archive node' : `${firstState === undefined ? 'of no final block' : since(firstState)}, so older transfers are not reconciled`}`,
    `receipts: ${hasBlockReceipts ? 'a block in one call' : 'no eth_getBlockReceipts, so proofs cost a call for each transaction'}`,
    `traces: ${traceMethod ? `by ${traceMethod}` : 'none, so the traces dataset cannot be extracted'}`,
    `logs: ${logRange ? `${counted(logRange, 'block')} in one call, the widest that it took` : 'no eth_getLogs, so add --prove'}`,
    `batches: ${takesBatches ? 'yes' : 'no'}`,
  ]
}

/** `lake` is left out where it has failed its own check. */
export async function* checkEndpoint(
  url: URL,
  { settings, project }: Context,
  lake?: Lake,
): AsyncGenerator<string> {
  await using node = await Node.connect([url], { requestsPerSecond: settings.requestsPerSecond })
  const [probed] = node.probed
  yield `${probed.endpoint.name} serves chain ${node.chainId} (${networkName(node.chainId)}), with its head at ${node.head}`
  if (node.final < 0) throw new IncompleteError('No block is final yet. Wait for the node to sync.')
  yield `last final block: ${node.final}`
  yield* describeAbilities(await abilitiesOf(url, probed), node.final)
  yield `rate: ${settings.requestsPerSecond ? `at most ${settings.requestsPerSecond} requests a second` : 'adapts to refusals, unless you set RPC_REQUESTS_PER_SECOND'}`
  if (lake) await confirmChain(lake, node, { writes: false })
  await resolveTokens(node, project)
}
