import { copyFileSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import {
  APPROVAL,
  flowsIn,
  logsIn,
  makeChain,
  STRICT_CHAIN,
  sentTotals,
  usualLogs,
  WBTC,
} from './support/chain.js'
import { anyOf, dropLogs, on, refusal } from './support/faults.js'
import { chainLogs, storedLogs } from './support/in-process.js'
import { replayNode } from './support/replay-node.js'
import { startClickHouse } from './support/servers.js'
import { flowsWorkspace } from './support/workspace.js'

const blocks = makeChain({ count: 3000, logsOf: (block) => (block % 50 < 2 ? usualLogs(block) : []) })
const ALL = [0, 2999]

function flipByte(path) {
  const bytes = readFileSync(path)
  bytes[50] ^= 1
  writeFileSync(path, bytes)
}

test('finds damaged files, strays, gaps and a warehouse that differs, and --repair mends them all', async () => {
  await using clickhouse = await startClickHouse()
  using node = await replayNode(blocks)
  const space = flowsWorkspace({ RPC_URL: node.url, ...clickhouse.settings })
  await space.run('run -c 500')
  expect((await space.run('verify')).stdout).toBe('No problem found')

  const paths = space.files().map((name) => join(space.lake, name))
  flipByte(paths[0])
  truncateSync(paths[1], 100)
  copyFileSync(paths[2], paths[2].replace('00001000', '00001001'))
  const index = join(space.lake, '_index/logs/00000000.json')
  const { format, manifests } = JSON.parse(readFileSync(index, 'utf8'))
  writeFileSync(
    index,
    JSON.stringify({ format, manifests: manifests.filter(({ blocks }) => blocks[0][0] !== 1500) }),
  )
  rmSync(paths[3])
  await space.run([
    'query',
    'ALTER TABLE eth_raw._logs_loads UPDATE data = reverse(data) WHERE block_number = 2501 SETTINGS mutations_sync = 1',
  ])

  const found = await space.attempt('verify')
  expect(found.exitCode).toBe(1)
  expect(found.stdout.replaceAll(`logs/${WBTC}/network_1337__logs__`, '').split('\n')).toEqual([
    '00000000_to_00000499.parquet does not match its manifest: blocks 0 to 499',
    '00000500_to_00000999.parquet does not match its manifest: blocks 500 to 999',
    `Gap in logs of ${WBTC}: blocks 1500 to 1999`,
    '00001001_to_00001499.parquet is in no manifest',
    'eth_raw.logs differs from the lake in blocks 1000 to 2999',
  ])
  expect((await space.attempt('verify -b 2000:2400')).stdout).toBe(
    'eth_raw.logs differs from the lake in blocks 2000 to 2999',
  )
  expect(await space.attempt('verify --repair -b 0:1000', { RPC_URL: '' })).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('needs a node'),
  })

  await space.run('verify --repair')
  expect((await space.run('verify')).stdout).toBe('No problem found')
  expect(await storedLogs(space.lake)).toEqual(chainLogs(blocks, ALL, WBTC))
  expect(await flowsIn(space)).toEqual(sentTotals(logsIn(blocks)))
  expect(space.files(/^_strays.*parquet$/)).toHaveLength(1)
})

test('--full finds what reconciling cannot, skips blocks by their blooms, estimates, resumes and repairs', async () => {
  const lie = dropLogs((block, log) => block === 2101 && log.topics[0] === APPROVAL)
  using node = await replayNode(blocks, { intercept: lie, chainId: STRICT_CHAIN })
  const space = flowsWorkspace({ RPC_URL: node.url })
  await space.run(`extract logs --contract ${WBTC}`)
  await space.run('verify')

  node.calls = []
  expect((await space.run('verify --full --dry')).stdout).toMatch(
    /^To prove: logs of 1 contract, blocks 0 to 2999: .*\n.*eth_getBlockByNumber 3000.*\n +on Infura: [\d,]+ credits/,
  )
  expect(node.calls.length).toBeLessThan(10)

  node.intercept = anyOf(
    on('eth_getBlockReceipts', ({ params }) =>
      Number(params[0]) > 1500 ? refusal('daily quota', 429) : undefined,
    ),
    lie,
  )
  expect(await space.attempt('verify --full')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('Blocks 1000 to 2999 are not proved'),
  })
  expect((await space.status()).folders[0].passed.proved).toEqual([[0, 999]])

  Object.assign(node, { intercept: lie, calls: [] })
  expect(await space.attempt('verify --full')).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/^\S+ differs from the receipts in blocks 2101$/),
  })
  const withLogs = blocks.slice(1000).filter(({ receipts }) => receipts.length > 0)
  expect(node.callsOf('eth_getBlockReceipts')).toHaveLength(withLogs.length + 1)

  await space.run('verify --full --repair')
  expect(await storedLogs(space.lake)).toEqual(chainLogs(blocks, ALL, WBTC))
  expect((await space.run('status')).stdout).toMatch(/passed in 0 to 2999: .*receipts-root.*proved/)
})

test('a deleted only file is restored, and blocks that were never extracted are a gap', async () => {
  using node = await replayNode(blocks)
  const space = flowsWorkspace({ RPC_URL: node.url })
  await space.run('extract logs -b 0:60 --raw')
  rmSync(join(space.lake, 'logs'), { recursive: true })
  expect(await space.attempt('verify')).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('is missing: blocks 0 to 59'),
  })
  await space.run('verify --repair')
  expect(await storedLogs(space.lake)).toEqual(chainLogs(blocks, [0, 59]))
  flipByte(join(space.lake, space.files(/raw/)[0]))
  expect((await space.attempt('verify -b 50:70')).stdout).toMatch(
    /raw.jsonl.gz does not match.*\nGap: blocks 60 to 69 were never extracted/,
  )
})

test('--prove takes filtered logs from receipts, and --dry shows the cost and writes nothing', async () => {
  using node = await replayNode(blocks, { intercept: dropLogs(() => true) })
  const space = flowsWorkspace({ RPC_URL: node.url })
  expect((await space.run('run --dry')).stdout).toMatch(
    /about 2 calls.*\n +calls: eth_getLogs 2\n +on Infura: 510 credits.*\n +on Alchemy: 120 credits; on its free plan 18,000 credits and 36 s/,
  )
  expect(space.files(/./, space.folder)).toEqual([])
  await space.run('extract -b 0:300 --prove')
  expect(await storedLogs(space.lake)).toEqual(chainLogs(blocks, [0, 299], WBTC))
  expect(node.callsOf('eth_getLogs')).toEqual([])
  expect((await space.status()).folders.find(({ dataset }) => dataset === 'logs').checks).toContain('proved')
})

test.for(['run', `extract logs --contract ${WBTC}`])(
  '%s --prove also proves what was stored before',
  async (command) => {
    using node = await replayNode(blocks, {
      intercept: dropLogs((block, log) => block === 2101 && log.topics[0] === APPROVAL),
    })
    const space = flowsWorkspace({ RPC_URL: node.url })
    await space.run('extract')
    expect(await storedLogs(space.lake)).not.toEqual(chainLogs(blocks, ALL, WBTC))
    expect((await space.run(`${command} -b 2000:3000 --prove --dry`)).stdout).toMatch(
      /^To prove: .*blocks 2000 to 2999/,
    )
    await space.run(`${command} -b 2000:3000 --prove`)
    expect(await storedLogs(space.lake)).toEqual(chainLogs(blocks, ALL, WBTC))
  },
)
