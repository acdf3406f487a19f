import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { flowsIn, logsIn, sentTotals, WBTC } from './support/chain.js'
import { hasMainnet, realBlocks } from './support/mainnet.js'
import { replayNode } from './support/replay-node.js'
import { startS3 } from './support/servers.js'
import { flowsWorkspace } from './support/workspace.js'

const FILE = `logs/${WBTC}/ethereum__logs__17686110_to_17686132.parquet`

async function runOnRealBlocks(settings, listFiles) {
  const blocks = realBlocks('ethereum', (number) => number >= 17686110 && number <= 17686132)
  const expected = sentTotals(logsIn(blocks))
  expect(Object.keys(expected).length).toBeGreaterThan(10)
  const space = flowsWorkspace(settings)
  {
    using node = await replayNode(blocks, { chainId: 1 })
    const { stdout } = await space.run('run --blocks 17686110:17686133', { RPC_URL: node.url })
    const [largest] = Object.entries(expected).sort((a, b) => Number(b[1]) - Number(a[1]))
    expect(stdout).toMatch(
      new RegExp(
        `^Top WBTC senders on ethereum, blocks 17686110 to 17686132\n +1 +${largest[0]} +${largest[1]}`,
      ),
    )
  }
  expect(await listFiles(space)).toEqual([FILE])
  expect(await space.value('SELECT count() FROM eth_raw.logs')).toBe('36')
  expect(await flowsIn(space)).toEqual(expected)
  return { space, expected }
}

/** The node is gone by now. */
async function rebuiltFlows(space) {
  await space.run('load')
  await space.run('transform')
  return flowsIn(space)
}

describe.skipIf(!hasMainnet)('blocks 17686110 to 17686132 (needs ../shared/mainnet)', () => {
  test('give the flows that viem computes, through a folder, and again after the warehouse is dropped', async () => {
    const { space, expected } = await runOnRealBlocks({}, (space) => space.files())
    await space.run(['query', 'DROP DATABASE eth_raw'])
    await space.run(['query', 'DROP DATABASE analytics'])
    expect(await rebuiltFlows(space)).toEqual(expected)
    rmSync(join(space.lake, FILE))
    expect((await space.status()).damaged).toEqual([FILE])
  })

  test('do the same through S3, and on a machine that has only the bucket', {
    tags: ['extended'],
  }, async () => {
    await using s3 = await startS3()
    const listFiles = async () =>
      (await s3.keys('team/lake/logs/')).map((key) => key.replace('team/lake/', ''))
    const { expected } = await runOnRealBlocks(s3.settings('team/lake'), listFiles)
    expect(await rebuiltFlows(flowsWorkspace(s3.settings('team/lake')))).toEqual(expected)
  })
})
