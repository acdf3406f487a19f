/** After each mishap, the next run must end as an undisturbed one does. Random kills are in simulation.test.ts. */
import { readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { packagePath } from '../src/support/paths.js'
import { flowsIn, idsOf, logsIn, makeChain, sentTotals, usualLogs, WBTC } from './support/chain.js'
import { chainLogs, storedLogs } from './support/in-process.js'
import { replayNode } from './support/replay-node.js'
import { startClickHouse, startProxy, startS3 } from './support/servers.js'
import { flowsWorkspace } from './support/workspace.js'

const blocks = makeChain({ count: 3000, logsOf: (block) => (block % 50 < 2 ? usualLogs(block) : []) })
const expected = chainLogs(blocks, [0, 2999], WBTC)
let node
beforeAll(async () => {
  node = await replayNode(blocks)
})
afterAll(() => node[Symbol.dispose]())

const loadedIds = async (space) =>
  idsOf(await space.query('SELECT block_number, log_index FROM eth_raw.logs ORDER BY ALL'))

// A limit on file size makes writes come up short and then fail, just as a full disk does.
test.each([
  ['a Parquet file', 2, 3000],
  ['the index', 16, 100],
])('a disk that fills while %s is written', async (_, sectors, chunkSize) => {
  const space = flowsWorkspace({ RPC_URL: node.url })
  const command = ['extract', '-b', '0:3000', '-c', `${chunkSize}`]
  const limited = [
    '-c',
    `ulimit -f ${sectors}; exec "$@"`,
    'sh',
    process.execPath,
    packagePath('dist/ethlake.js'),
  ]
  const result = await execa('sh', [...limited, ...command], {
    cwd: space.folder,
    env: space.env,
    extendEnv: false,
    reject: false,
  })
  expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/Error: .*file too large/) })
  expect((await space.run(command)).stderr).not.toContain('cut short')
  expect(await storedLogs(space.lake)).toEqual(expected)
  expect((await space.run('verify')).stdout).toBe('No problem found')
})

const HARMS = [
  ['truncated', (path) => truncateSync(path, 100)],
  ['deleted', rmSync],
]

test.each(HARMS)(
  'an index that is %s leaves no repeated row, whatever the new chunk size',
  async (_, harm) => {
    const space = flowsWorkspace({ RPC_URL: node.url })
    await space.run('extract -b 0:3000 -c 700')
    harm(join(space.lake, '_index/logs/00000000.json'))
    await space.run('extract -b 0:3000')
    expect(await storedLogs(space.lake)).toEqual(expected)
  },
)

test("a lake's record that is truncated or deleted comes back as it was", {
  tags: ['extended'],
}, async () => {
  const space = flowsWorkspace({ RPC_URL: node.url })
  await space.run('run -b 1000:3000')
  const path = join(space.lake, '_lake.json')
  const before = readFileSync(path, 'utf8')
  for (const [how, harm] of HARMS) {
    harm(path)
    await space.run('run')
    expect(readFileSync(path, 'utf8'), how).toBe(before)
  }
})

test('a file that changed and kept its size is fetched again by run', { tags: ['extended'] }, async () => {
  const space = flowsWorkspace({ RPC_URL: node.url })
  await space.run('extract -b 0:3000')
  const path = join(space.lake, space.files()[1])
  writeFileSync(path, readFileSync(path).fill(7, 50, 60))
  await space.run('run')
  expect(await flowsIn(space)).toEqual(sentTotals(logsIn(blocks)))
})

test('S3 going away in the middle of a job', async () => {
  await using s3 = await startS3()
  let writesLeft = 8
  using proxy = await startProxy(s3.endpoint, ({ method }) =>
    writesLeft <= 0 || (method === 'PUT' && --writesLeft === 0) ? 'refuse' : undefined,
  )
  const space = flowsWorkspace({ RPC_URL: node.url, ...s3.settings('lake') })
  expect(await space.attempt('extract -b 0:3000 -c 500', { AWS_ENDPOINT_URL: proxy.url })).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/Error: Could not .* in s3:\/\/lakes\/lake/),
  })
  await space.run('extract -b 0:3000')
  await space.run('load')
  expect(await loadedIds(space)).toEqual(idsOf(expected))
  expect((await space.run('verify')).stdout).toBe('No problem found')
})

test.each(['INSERT INTO eth_raw._logs_loads', 'INSERT INTO eth_raw._commits'])(
  'ClickHouse killed during %s',
  async (statement) => {
    const space = flowsWorkspace({ RPC_URL: node.url })
    await space.run('extract -b 0:3000')
    const folder = join(space.folder, '.ethlake/clickhouse')
    await using clickhouse = await startClickHouse(folder)
    const pid = Number(/^PID: (\d+)/.exec(readFileSync(join(folder, 'data/status'), 'utf8'))[1])
    expect(pid).toBeGreaterThan(1)
    let isKilled = false
    using proxy = await startProxy(clickhouse.server.url, ({ body }) => {
      if (isKilled) return 'refuse'
      isKilled = body.includes(statement)
      if (isKilled) setTimeout(() => process.kill(pid, 'SIGKILL'), 5)
      return isKilled ? 'lose the reply' : undefined
    })
    expect(
      (await space.attempt('load', { ...clickhouse.settings, CLICKHOUSE_URL: proxy.url })).exitCode,
    ).toBe(1)
    await space.run('load')
    expect(await loadedIds(space)).toEqual(idsOf(expected))
  },
)

test('several runs at once, over overlapping ranges', async () => {
  const space = flowsWorkspace({ RPC_URL: node.url })
  await Promise.all(
    ['0:2000 -c 300', '500:3000 -c 700', '1000:2500'].map((flags) => space.run(`run -b ${flags}`)),
  )
  expect(await storedLogs(space.lake)).toEqual(expected)
  expect(await flowsIn(space)).toEqual(sentTotals(logsIn(blocks)))
  expect((await space.run('verify')).stdout).toBe('No problem found')
})
