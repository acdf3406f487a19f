/** The DAGs' steps, called as the operator calls them. */
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { nextSlice } from '../src/cli/tasks/audit.js'
import { pacingOf } from '../src/cli/tasks/task.js'
import { windowsOf } from '../src/cli/tasks/windows.js'
import { localSettings } from '../src/config/settings.js'
import { Lake } from '../src/lake/lake.js'
import { count, intersect, subtract, union } from '../src/support/intervals.js'
import { takeTurn } from '../src/warehouse/dbt-turn.js'
import { Warehouse } from '../src/warehouse/warehouse.js'
import { makeChain, timeOf } from './support/chain.js'
import { replayNode } from './support/replay-node.js'
import { startClickHouse, startProxy } from './support/servers.js'
import { flowsWorkspace, tempFolder } from './support/workspace.js'

const step = async (space, args) =>
  JSON.parse((await space.run(`task ${args}`)).stdout.split('ETHLAKE_RESULT ').at(-1))
const blocksOf = (window) => [window.split(':').map((number, i) => number - i)]

test('windows cover what is missing once, are 300 blocks at the tip, and fit in a map', () => {
  expect(windowsOf([[1001, 1700]], 1700)).toEqual(['1601:1701', '1301:1601', '1001:1301'])
  const range = fc
    .tuple(fc.nat(25e6), fc.oneof(fc.nat(2000), fc.nat(25e6)))
    .map(([first, more]) => [first, first + more])
  const property = fc.property(fc.array(range, { minLength: 1, maxLength: 2000, size: 'max' }), (ranges) => {
    const missing = union(ranges)
    const windows = windowsOf(missing, missing.at(-1)[1]).map(blocksOf)
    expect(windows.length).toBeLessThanOrEqual(1024)
    expect(subtract(missing, union(windows.flat()))).toEqual([])
    expect(count(windows.flat())).toBe(count(union(windows.flat())))
    expect(count(intersect(windows[0], missing))).toBeLessThanOrEqual(300)
  })
  fc.assert(property, { seed: 5, numRuns: 50 })
})

test('audits take 200,000 stored blocks at a time, and come round', () => {
  const stored = [
    [0, 99_999],
    [1e6, 1_149_999],
  ]
  expect(nextSlice(stored, 0)).toEqual([
    [0, 99_999],
    [1e6, 1_099_999],
  ])
  expect(nextSlice(stored, 1_100_000)).toEqual([[1_100_000, 1_149_999]])
  expect(nextSlice(stored, 2e6)).toEqual(nextSlice(stored, 0))
})

test("a task's share divides the provider's budget", async () => {
  expect(pacingOf({ settings: { requestsPerSecond: 40 } }, { share: 0.225 })).toMatchObject({
    requestsPerSecond: 9,
    maxConcurrentRequests: 4,
  })
  using node = await replayNode(makeChain({ count: 20 }))
  const space = flowsWorkspace({ RPC_URL: node.url, RPC_REQUESTS_PER_SECOND: '0.5' })
  // With a budget of its own, the estimate follows from the rate alone.
  expect((await space.run('extract blocks -b 0:1 --dry', { RPC_REQUESTS_PER_SECOND: '' })).stdout).toContain(
    'and 1 s',
  )
  expect((await space.run('extract blocks -b 0:1 --dry')).stdout).toContain('and 2 s')
})

test('a backfill by days wants the blocks of those UTC days, both included', async () => {
  const blocks = makeChain({ first: 400, count: 300, logsOf: () => [] })
  using node = await replayNode(blocks)
  const midnight = blocks.find(({ number }) => timeOf(number) >= Date.UTC(2023, 10, 15) / 1000).number
  const space = flowsWorkspace({ RPC_URL: node.url })
  await (await Lake.open(localSettings(join(space.folder, '.ethlake')))).want(
    { chainId: 1337 },
    [[699, 699]],
    {},
  )
  expect(await step(space, 'plan --first-day=2023-11-14T23:50 --last-day=2023-11-14')).toEqual({
    windows: [`${midnight - 50}:700`],
  })
  expect((await space.status()).wanted).toEqual([
    [midnight - 50, midnight - 1],
    [699, 699],
  ])
  await step(space, 'plan --first-day=2023-11-15 --last-day=2030-01-01')

  for (const [flags, message] of [
    ['--first-day=2023-11-16 --last-day=2023-11-14', 'is before the first'],
    ['--blocks=5:500', 'does not have block 5'],
    ['--last-day=2023-11-14', 'there is no first day'],
    ['--blocks=1:2 --first-day=2023-11-14', 'Leave out one'],
    ['--first-day=2023-02-30', 'The first day is "2023-02-30"'],
  ])
    expect(await space.attempt(`task plan ${flags}`)).toMatchObject({
      exitCode: 2,
      stdout: 'ETHLAKE_RESULT {"isFinal":true}',
      stderr: expect.stringContaining(message),
    })
  expect((await space.attempt('task plan --blocks=0:800')).stderr).toContain(
    'Blocks 700 to 799 were left out',
  )
  expect((await space.status()).wanted).toEqual([[midnight - 50, 699]])
})

test('a deployment that lacks only RPC_URL fails, instead of running the demo', async () => {
  const result = await flowsWorkspace({ S3_PATH: 'lake' }).attempt('task plan')
  expect(result).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('RPC_URL is not set') })
})

test('publish wakes the second DAG whenever the marts are behind, and a damaged file comes back', async () => {
  using node = await replayNode(makeChain())
  const space = flowsWorkspace({ RPC_URL: node.url })
  await step(space, 'plan')
  await step(space, 'extract --blocks=0:')
  expect(await step(space, 'publish')).toEqual({})

  const path = join(space.lake, space.files()[0])
  writeFileSync(path, 'XXXX', { flag: 'r+' })
  expect((await space.attempt('task load')).stderr).toContain('does not match its manifest')
  expect(await step(space, 'plan')).toEqual({ windows: [] })
  for (const name of ['publish', 'load', 'transform']) expect(await step(space, name)).toEqual({})
  for (const name of ['publish', 'load', 'transform'])
    expect(await step(space, name)).toHaveProperty('skipped')

  space.write('ethlake.yaml', 'alerts: {whale_usd: 5}')
  expect(await step(space, 'publish')).toEqual({})
})

test('a first backfill leaves the blocks in between alone, and one that fails holds up nothing and can be given up', async () => {
  const intercept = ({ range }) => (range?.[0] < 100 ? { status: 402, body: 'Payment Required' } : undefined)
  using node = await replayNode(makeChain({ count: 7400, logsOf: () => [] }), { intercept })
  const space = flowsWorkspace({ RPC_URL: node.url })
  await step(space, 'plan --blocks=0:50')
  expect((await space.status()).wanted).toEqual([
    [0, 49],
    [200, 7399],
  ])
  expect((await space.attempt('task extract --blocks=0:200')).exitCode).toBe(1)
  await step(space, 'extract --blocks=200:')
  expect(await step(space, 'reconcile')).toEqual({ windows: [] })
  expect(await step(space, 'publish')).toEqual({})
  expect(await step(space, 'plan')).toEqual({ windows: ['0:50'] })
  expect((await space.run('unwant -b 0:100')).stdout).toBe('Wanted: 200 to 7399')
  expect(await step(space, 'plan')).toEqual({ windows: [] })
})

test('dbt runs take turns on a server, from data folders that share nothing', async () => {
  await using clickhouse = await startClickHouse()
  await using warehouse = await Warehouse.open({ clickhouse: clickhouse.server })
  await warehouse.execute('CREATE DATABASE eth_raw')
  const events = []
  await Promise.all(
    [1, 2, 3].map(async () => {
      await using _ = await takeTurn(warehouse, tempFolder())
      events.push('begin')
      await sleep(300)
      events.push('end')
    }),
  )
  expect(events.join()).toBe('begin,end,begin,end,begin,end')

  // A machine that died holds nobody up for longer than its lease.
  await warehouse.execute(
    "INSERT INTO eth_raw._audit_dbt_leases SELECT 'dead', now64(6) - INTERVAL 28 SECOND, true",
  )
  await using turn = await takeTurn(warehouse, tempFolder())
  const [{ age }] = await warehouse.rows(
    "SELECT toUInt32(dateDiff('second', max(at), now64(6))) AS age FROM eth_raw._audit_dbt_leases WHERE owner = 'dead'",
  )
  expect(age).toBeGreaterThanOrEqual(30)
  expect(turn.signal.aborted).toBe(false)
})

test('a turn that cannot be renewed ends, so that dbt is stopped', { tags: ['extended'] }, async () => {
  await using clickhouse = await startClickHouse()
  let isCut = false
  using proxy = await startProxy(clickhouse.server.url, () => (isCut ? 'refuse' : undefined))
  await using warehouse = await Warehouse.open({ clickhouse: { ...clickhouse.server, url: proxy.url } })
  await warehouse.execute('CREATE DATABASE eth_raw')
  await using turn = await takeTurn(warehouse, tempFolder())
  isCut = true
  await once(turn.signal, 'abort')
  expect(turn.signal.reason.message).toContain('dbt was stopped')
})
