/** A repair must reach all that a lying node gave, must last, and must never make good rows worse. */
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'vitest'
import { makeChain, STRICT_CHAIN, TRANSFER, usualLogs, WBTC } from './support/chain.js'
import { anyOf, dropLogs, on, onLogs, refusal } from './support/faults.js'
import { chainLogs, localLake } from './support/in-process.js'
import { replayNode } from './support/replay-node.js'

const blocks = makeChain({ count: 200 })
const ALL = [0, 199]
const RIGHT = chainLogs(blocks, ALL, WBTC)
const dropsOne = dropLogs((block, log) => block === 62 && log.topics[0] === TRANSFER)

async function extracted(node) {
  const space = localLake(node)
  await space.extract(ALL, { chunkSize: 50 })
  return space
}

describe.concurrent('good rows stay', () => {
  test.for([50, 62, 99])('when a proof is given block %i from another fork', async (number, { expect }) => {
    const orphan = makeChain({
      count: 200,
      fork: (block) => (block === number ? 'b' : ''),
      logsOf: (block) => (block === number ? [] : usualLogs(block)),
    })[number]
    using node = await replayNode(blocks, { chainId: STRICT_CHAIN })
    const space = await extracted(node)
    node.blocks = blocks.with(number, orphan)
    await expect(space.prove()).rejects.toThrow(`are not proved: block ${number + 1} does not follow`)
    expect(await space.logs()).toEqual(RIGHT)
  })

  const unprovable = (logsOf) =>
    on('eth_getBlockReceipts', ({ params }, answer) => ({
      result: answer().map((receipt) => ({
        ...receipt,
        l1Fee: '0x1',
        status: '0x0',
        logs: logsOf(Number(params[0]), receipt.logs),
      })),
    }))

  test('when receipts that cannot be proved lack them', async ({ expect }) => {
    using node = await replayNode(blocks, { chainId: 10 })
    const space = await extracted(node)
    node.intercept = unprovable((block, logs) => (block === 62 ? [] : logs))
    await expect(space.prove()).rejects.toThrow('The receipts of block 62 lack a stored log')
    expect(await space.logs()).toEqual(RIGHT)
  })

  test('and such receipts may still add to them', async ({ expect }) => {
    using node = await replayNode(blocks, {
      chainId: 10,
      intercept: anyOf(
        dropsOne,
        unprovable((_, logs) => logs),
      ),
    })
    const space = await extracted(node)
    expect(await space.prove()).toEqual([[62, 62]])
    expect(await space.logs()).toEqual(RIGHT)
    expect((await space.lake.manifests()).flatMap(({ checks }) => checks)).not.toContain('proved')
  })

  test.for(['prove', 'reconcile'])(
    'when a file that was put right by %s is lost',
    async (way, { expect }) => {
      using node = await replayNode(blocks, { intercept: dropsOne })
      const space = await extracted(node)
      expect(await space[way]()).toEqual([[62, 62]])
      const { file } = (await space.lake.manifests()).find((manifest) => manifest.blocks[0][0] === 50)
      rmSync(join(space.lake.store.location, file.key))
      await space.extract(ALL)
      expect(await space.logs()).toEqual(RIGHT)
    },
  )
})

describe.concurrent('a node that is caught loses all that it may have got wrong', () => {
  const long = makeChain({ count: 2000 })

  test.for([
    ['it lags far behind the head', 1600, [0, 1999]],
    ['its logs end in the middle of history', 980, [0, 999]],
  ])('where %s', async ([, last, range], { expect }) => {
    using node = await replayNode(long, { intercept: dropLogs((block) => block > last) })
    const space = localLake(node)
    await space.extract(range, { chunkSize: 290 })
    expect(await space.logs()).toEqual(chainLogs(long, range, WBTC))
  })

  test('in a command that was interrupted, but not in one that ended', async ({ expect }) => {
    using node = await replayNode(blocks)
    const space = localLake(node)
    const options = { chunkSize: 25, innerRequestSize: 25 }
    await space.extract([0, 24], options)

    const lie = dropLogs((block) => block >= 98)
    const stop = onLogs(([from]) => {
      if (from < 100) return undefined
      return expect
        .poll(space.ranges, { timeout: 60_000 })
        .toHaveLength(4)
        .then(() => refusal('monthly quota exceeded', 402))
    })
    node.intercept = anyOf(stop, lie)
    await expect(space.extract(ALL, options)).rejects.toThrow('quota')
    expect(await space.logs()).not.toEqual(chainLogs(blocks, [0, 99], WBTC))

    node.intercept = lie
    await space.extract(ALL, options)
    expect(await space.logs()).toEqual(RIGHT)
    const unproved = (await space.lake.manifests()).filter(({ checks }) => !checks.includes('proved'))
    expect(unproved.flatMap((manifest) => manifest.blocks)).toEqual([[0, 24]])
  })
})
