import type { Chain, Lake } from '../../lake/lake.js'
import { findHeader } from '../../rpc/headers.js'
import type { Node } from '../../rpc/node.js'
import { UsageError } from '../../support/errors.js'
import { extent } from '../../support/intervals.js'

/**
 * Refuses a node that serves another chain than the lake holds. Forks and local chains reuse chain ids, so each
 * endpoint must also agree on those of the genesis, the first and the newest stored block that it has.
 */
export async function confirmChain(lake: Lake, node: Node, { writes }: { writes: boolean }): Promise<Chain> {
  const record = await lake.record()
  if (record) lake.assertChain(record, node.chainId)
  const stored = (await lake.manifests({ settle: writes, mend: writes }))
    .filter(({ doubted }) => !doubted)
    .map(({ blocks, lastBlockHash }) => [extent(blocks)[1], lastBlockHash] as const)
    .filter(([number]) => number <= node.head)
    .sort((a, b) => a[0] - b[0])
  const known = new Map<number, string | undefined>([
    [0, record?.genesisHash],
    ...stored.slice(0, 1),
    ...stored.slice(-1),
  ])
  // With several endpoints, this also makes them agree with one another.
  if (node.probed.length > 1 && node.final > 0 && !known.has(node.final)) known.set(node.final, undefined)

  for (const { endpoint } of node.probed) {
    const check = async ([number, expected]: [number, string | undefined]) => {
      const hash = (await findHeader(endpoint, number))?.hash
      known.set(number, expected ?? hash)
      if (!hash || !expected || hash === expected) return
      throw new UsageError(
        `${endpoint.name} serves another chain than the lake at ${lake.store.location}: its block ${number} is ${hash}, not ${expected}. Change RPC_URL, or use another S3_PATH or ETHLAKE_HOME.`,
      )
    }
    await Promise.all([...known].map(check))
  }
  return { chainId: node.chainId, genesisHash: known.get(0) }
}
