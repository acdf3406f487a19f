/**
 * Faults that users of other tools have reported, numbered as in ../shared/reference/known-failures.md. The rest are
 * beside their subjects: 1 in reconcile and verify; 2 and 3 in silent-failures; 12, 13 and 15 in warehouse; 17, 18 and
 * 30 in extract; 26 in demo; 27 in fetch-in-order; 28 in limits; 29 in provider-errors; 31 in run.
 */
import { describe, test } from 'vitest'
import {
  flowsIn,
  holder,
  idsOf,
  logsIn,
  makeChain,
  OTHER,
  sentTotals,
  transfer,
  usualLogs,
  WBTC,
} from './support/chain.js'
import { atFirst, editAt, editLogs } from './support/faults.js'
import { chainLogs, localLake } from './support/in-process.js'
import { replayNode } from './support/replay-node.js'
import { flowsWorkspace } from './support/workspace.js'

const blocks = makeChain()
const ALL = [0, 59]

describe.concurrent('known failures', () => {
  test.for([1, 7, 60])(
    '4: a node drops logs from wide ranges, asked %i blocks at a time',
    async (size, { expect }) => {
      const intercept = editLogs((logs, [from, to]) =>
        logs.filter((log) => to - from < 10 || Number(log.blockNumber) !== 32),
      )
      using node = await replayNode(blocks, { intercept })
      const space = localLake(node)
      await space.extract(ALL, { innerRequestSize: size })
      await space.reconcile()
      expect(await space.logs()).toEqual(chainLogs(blocks, ALL, WBTC))
    },
  )

  test('7: two filters in one lake keep their own progress', async ({ expect }) => {
    using node = await replayNode(blocks)
    const space = localLake(node)
    await space.extract([0, 39])
    await space.extract([20, 29], { filter: { address: [OTHER] } })
    await space.extract(ALL, { filter: { address: [OTHER] } })
    await space.extract(ALL)
    expect(await space.logs()).toEqual(chainLogs(blocks, ALL))
  })

  test("8: a block's header and its receipts come from different forks", async ({ expect }) => {
    const orphan = makeChain({
      logsOf: (block) => (block === 25 ? usualLogs(block).slice(1) : usualLogs(block)),
    })[25]
    using node = await replayNode(blocks, {
      intercept: atFirst(
        2,
        editAt('eth_getBlockReceipts', 25, () => orphan.receipts),
      ),
    })
    const space = localLake(node)
    await space.extract(ALL, { filter: {} })
    expect(await space.logs()).toEqual(chainLogs(blocks, ALL))
  })

  test('11: the last block of one run is not taken again by the next', async ({ expect }) => {
    using node = await replayNode(blocks, { finalized: 31 })
    const space = flowsWorkspace({ RPC_URL: node.url })
    await space.run('extract')
    node.finalized = undefined
    await space.run('extract')
    expect(idsOf(await space.read('logs/*/*.parquet'))).toEqual(idsOf(chainLogs(blocks, ALL, WBTC)))
  })

  test('14: a range that is replaced and then restored has its first rows again', async ({ expect }) => {
    const logsOf = (block) => (block === 26 ? [transfer(WBTC, holder(8), holder(2), 5)] : usualLogs(block))
    // Only the logs of the one block differ, since a lake refuses a node whose last block has changed.
    const changed = blocks.with(26, makeChain({ logsOf })[26])
    using node = await replayNode(blocks)
    const space = flowsWorkspace({ RPC_URL: node.url })
    for (const chain of [blocks, changed, blocks]) {
      node.blocks = chain
      await space.run('extract --overwrite -b 0:60')
      await space.run('run')
      expect(await flowsIn(space)).toEqual(sentTotals(logsIn(chain)))
    }
  })

  test.for([1, 60])('16: balances add up in files of %i blocks', async (chunkSize, { expect }) => {
    // Two credits to one holder in each block, from a holder who is first seen as a sender.
    const logsOf = (block) =>
      (block > 0 ? [1, 2] : []).map((amount) => transfer(WBTC, holder(10 + block), holder(1), amount))
    using node = await replayNode(makeChain({ logsOf }))
    const space = localLake(node)
    await space.extract(ALL, { chunkSize })
    expect(await space.reconcile()).toEqual([])
    expect((await space.lake.manifests()).map(({ reconciled }) => reconciled[WBTC])).toEqual(
      Array(60 / chunkSize).fill('balanced'),
    )
  })
})
