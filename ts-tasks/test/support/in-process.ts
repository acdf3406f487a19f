/** The stages of `extract`, `run` and `verify --full` in this process, which saves starting threads for each case. */
import { afterAll } from 'vitest'
import { DEFAULT_PROJECT } from '../../src/config/project.js'
import { datasetNamed } from '../../src/datasets/index.js'
import { lakeLayout } from '../../src/datasets/layout.js'
import { FolderStore } from '../../src/lake/folder-store.js'
import { Lake } from '../../src/lake/lake.js'
import { Node } from '../../src/rpc/node.js'
import { extract } from '../../src/sources/rpc/extract.js'
import { confirmChain } from '../../src/sources/rpc/identity.js'
import { planTargets } from '../../src/sources/rpc/plan-targets.js'
import { proofsDue, proveFiles } from '../../src/sources/rpc/prove-files.js'
import { reconcile } from '../../src/sources/rpc/reconcile.js'
import { Workers } from '../../src/sources/rpc/workers.js'
import { logsIn, WBTC } from './chain.js'
import { duck, tempFolder } from './workspace.js'

const workers = new Workers()
afterAll(() => workers[Symbol.asyncDispose]())

export const ONLY_WBTC = { address: [WBTC] }

export function localLake(nodes, store = new FolderStore(tempFolder())) {
  const lake = new Lake(store)
  async function withSession(options, work) {
    const urls = [nodes].flat().map(({ url }) => new URL(url))
    await using node = await Node.connect(urls, options)
    await lake.claim(await confirmChain(lake, node, { writes: true }))
    return await work({ lake, node, workers, innerRequestSize: options.innerRequestSize })
  }
  return {
    lake,
    extract: (range, { datasets = ['logs'], filter = ONLY_WBTC, chunkSize = 20, ...options } = {}) =>
      withSession(options, async (session) => {
        const targets = datasets.map((name) => ({ layout: lakeLayout(datasetNamed(name)), filter }))
        const plan = (more = {}) =>
          planTargets(lake, session.node.chainId, targets, [[range]], { chunkSize, ...more })
        await extract(session, await plan(options), plan)
      }),
    reconcile: () =>
      withSession({}, (session) => reconcile(session, DEFAULT_PROJECT.tokens, { repair: true })),
    prove: () =>
      withSession({}, async (session) => {
        const wrong = []
        const proofs = proofsDue(await lake.manifests(), [[0, 2 ** 32]])
        for await (const { blocks } of proveFiles(session, proofs, true)) wrong.push(...blocks)
        return wrong
      }),
    logs: () => storedLogs(store.location),
    ranges: async () => (await lake.manifests()).flatMap(({ blocks }) => blocks).sort((a, b) => a[0] - b[0]),
  }
}

export const storedLogs = (folder) =>
  duck(`SELECT block_number, log_index, transaction_index, transaction_hash, block_hash, block_timestamp, address, topic0,
    topic1, topic2, data FROM '${folder}/logs/*/*.parquet' ORDER BY block_number, log_index`)

/** What `storedLogs` must give. With no address, every log. */
export const chainLogs = (blocks, [first, last], address = undefined) =>
  logsIn(blocks, first, last)
    .filter((log) => !address || log.address === address)
    .map((log) => ({
      block_number: Number(log.blockNumber),
      log_index: Number(log.logIndex),
      transaction_index: Number(log.transactionIndex),
      transaction_hash: log.transactionHash,
      block_hash: log.blockHash,
      block_timestamp: Number(
        blocks.find(({ number }) => number === Number(log.blockNumber)).block.timestamp,
      ),
      address: log.address,
      topic0: log.topics[0] ?? null,
      topic1: log.topics[1] ?? null,
      topic2: log.topics[2] ?? null,
      data: log.data,
    }))
