import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest'
import { lockIfFree } from '../src/support/lock.js'
import { joinEmbedded } from '../src/warehouse/embedded.js'
import {
  APPROVAL,
  holder,
  idsOf,
  logsIn,
  makeChain,
  OTHER,
  transfer,
  usualLogs,
  WBTC,
} from './support/chain.js'
import { replayNode } from './support/replay-node.js'
import { startClickHouse, startProxy } from './support/servers.js'
import { workspace } from './support/workspace.js'

/** Three buckets, with a few logs in each. */
const blocks = makeChain({ count: 3000, logsOf: (block) => (block % 50 < 2 ? usualLogs(block) : []) })
let node
beforeAll(async () => {
  node = await replayNode(blocks)
})
afterAll(() => node[Symbol.dispose]())

const loadedIds = async (space) =>
  idsOf(await space.query('SELECT block_number, log_index FROM eth_raw.logs ORDER BY ALL'))
const textOf = (call) =>
  decodeURIComponent(call.path.replaceAll('+', ' ')) + call.body.toString('latin1', 0, 4000)

/** Overlapping filters and ranges, newest first, with a load after each. */
async function loadPiecemeal(space) {
  const expected = new Set()
  for (const [first, last, flags, keep] of [
    [1500, 2999, `--contract ${WBTC} -c 700`, (log) => log.address === WBTC],
    [900, 2100, `--topic0 ${APPROVAL} -c 2000`, (log) => log.topics[0] === APPROVAL],
    [0, 1700, '-c 450', Boolean],
    [0, 2999, `--contract ${WBTC} ${OTHER}`, Boolean],
  ]) {
    await space.run(`extract logs -b ${first}:${last + 1} ${flags}`)
    await space.run('load')
    for (const id of idsOf(logsIn(blocks, first, last).filter(keep))) expected.add(id)
    expect(await loadedIds(space)).toEqual(idsOf(logsIn(blocks)).filter((id) => expected.has(id)))
  }
}

describe('each item is there exactly once', () => {
  test('whatever the order and overlap of ranges and filters, and after a reload', {
    tags: ['extended'],
  }, async () => {
    const space = workspace({ RPC_URL: node.url })
    await loadPiecemeal(space)
    expect((await space.run('load')).stderr).toBe('The warehouse already has all that is in the lake')
    await space.run('extract logs -b 0:1701 --overwrite')
    expect((await space.status()).warehouse).toEqual({ bucketsToLoad: 2 })
    await Promise.all([space.run('load'), space.run('load'), space.run('load')])
    expect(await loadedIds(space)).toEqual(idsOf(logsIn(blocks)))
  })

  test("on a server that cannot see the lake's folder", async () => {
    await using clickhouse = await startClickHouse()
    let uploads = 0
    using proxy = await startProxy(clickhouse.server.url, (call) => {
      if (textOf(call).includes('input(')) uploads++
      else call.body = Buffer.from(call.body.toString().replaceAll('/.ethlake/lake/', '/elsewhere/'))
    })
    await loadPiecemeal(workspace({ RPC_URL: node.url, ...clickhouse.settings, CLICKHOUSE_URL: proxy.url }))
    expect(uploads).toBeGreaterThan(10)
  })

  test.each(['INSERT INTO eth_raw._logs_loads', 'INSERT INTO eth_raw._commits'])(
    'when the reply to %s is lost',
    async (statement) => {
      await using clickhouse = await startClickHouse()
      let lost = 0
      using proxy = await startProxy(clickhouse.server.url, (call) =>
        textOf(call).includes(statement) && lost++ === 0 ? 'lose the reply' : undefined,
      )
      const space = workspace({ RPC_URL: node.url, ...clickhouse.settings, CLICKHOUSE_URL: proxy.url })
      await space.run('extract logs')
      await space.run('load')
      expect(lost).toBeGreaterThan(0)
      expect(await loadedIds(space)).toEqual(idsOf(logsIn(blocks)))
    },
  )

  test('for a query that begins just before a reload is written', async () => {
    await using clickhouse = await startClickHouse()
    const space = workspace({ RPC_URL: node.url, ...clickhouse.settings })
    await space.run('extract logs -b 0:500')
    await space.run('load')
    await space.run('extract logs -b 0:1000')
    // The real view, with a pause between its reading of the rows and of the commits.
    const view = await space.value(
      "SELECT as_select FROM system.tables WHERE database = 'eth_raw' AND name = 'logs'",
    )
    const paused = view.replace('WHERE (intDiv(', 'WHERE (SELECT sleep(3)) = 0 AND (intDiv(')
    expect(paused).not.toBe(view)
    let counted
    using proxy = await startProxy(clickhouse.server.url, async (call) => {
      if (!textOf(call).includes('INSERT INTO eth_raw._logs_loads')) return
      counted = space.value(`SELECT count() AS paused FROM (${paused})`)
      const isRunning =
        "SELECT count() FROM system.processes WHERE startsWith(query, 'SELECT count() AS paused')"
      await vi.waitFor(async () => expect(await space.value(isRunning)).toBe('1'), 60_000)
    })
    await space.run('load', { CLICKHOUSE_URL: proxy.url })
    expect(await counted).toBe(`${logsIn(blocks, 0, 499).length}`)
  })

  test('when a stale load commits last, and once its rows are deleted', async () => {
    await using clickhouse = await startClickHouse()
    const space = workspace({ RPC_URL: node.url, ...clickhouse.settings })
    using proxy = await startProxy(clickhouse.server.url, async (call) => {
      if (!textOf(call).includes('INSERT INTO eth_raw._commits')) return
      expect(await loadedIds(space)).toEqual([])
      await space.run('extract logs -b 0:1000')
      await space.run('load')
    })
    await space.run('extract logs -b 0:500')
    await space.run('load', { CLICKHOUSE_URL: proxy.url })
    expect(await loadedIds(space)).toEqual(idsOf(logsIn(blocks, 0, 999)))

    await space.run([
      'query',
      'ALTER TABLE eth_raw._commits UPDATE committed_at = now() - 3600 WHERE 1 SETTINGS mutations_sync = 1',
    ])
    await space.run('extract logs')
    await space.run('load')
    expect(await loadedIds(space)).toEqual(idsOf(logsIn(blocks)))
    expect(await space.value('SELECT count() FROM eth_raw._logs_loads')).toBe(`${logsIn(blocks).length}`)
  })
})

test('integers stay exact up to 2^256 - 1', async () => {
  const amounts = [0n, 2n ** 53n + 1n, 2n ** 64n, 2n ** 255n, 2n ** 256n - 1n]
  using rich = await replayNode(
    makeChain({
      count: 1,
      logsOf: () => amounts.map((amount) => transfer(OTHER, holder(1), holder(2), amount)),
    }),
  )
  const space = workspace({ RPC_URL: rich.url })
  await space.run('extract erc20_transfers')
  await space.run('load')
  const rows =
    await space.query(`SELECT toUInt256(value_string) AS text, reinterpretAsUInt256(reverse(value_binary)) AS bytes
    FROM eth_raw.erc20_transfers ORDER BY log_index`)
  expect(rows).toEqual(amounts.map((amount) => ({ text: `${amount}`, bytes: `${amount}` })))
})

test('a dropped table is loaded again, and an altered file is refused', async () => {
  const space = workspace({ RPC_URL: node.url })
  await space.run('extract logs')
  await space.run('load')
  await space.run(['query', 'DROP TABLE eth_raw._logs_loads'])
  const path = join(space.lake, space.files()[0])
  const bytes = readFileSync(path)
  writeFileSync(path, Buffer.from(bytes).fill(7, 50, 51))
  expect(await space.attempt('load')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('does not match its manifest'),
  })
  writeFileSync(path, bytes)
  await space.run('load')
  expect(await loadedIds(space)).toEqual(idsOf(logsIn(blocks)))
})

test('the embedded warehouse follows a new lake, and a server refuses to', async () => {
  await using clickhouse = await startClickHouse()
  const space = workspace({ RPC_URL: node.url })
  await space.run('extract logs')
  for (const settings of [{}, clickhouse.settings]) await space.run('load', settings)
  rmSync(space.lake, { recursive: true })
  await space.run('extract logs -b 1000:1100')
  await space.run('load')
  expect(await loadedIds(space)).toEqual(idsOf(logsIn(blocks, 1000, 1099)))
  expect(await space.attempt('load', clickhouse.settings)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('another lake'),
  })
})

test('a wrong password is a configuration error, and is not shown', async () => {
  await using clickhouse = await startClickHouse()
  const space = workspace({
    RPC_URL: node.url,
    ...clickhouse.settings,
    CLICKHOUSE_CREDS: 'ethlake:hunter2hunter2',
  })
  const { exitCode, stderr } = await space.attempt('run')
  expect({ exitCode, stderr }).toEqual({
    exitCode: 2,
    stderr: `Error: ClickHouse at ${clickhouse.server.url} refused the user "ethlake". Check CLICKHOUSE_CREDS.`,
  })
  expect(space.files(/./, space.folder)).toEqual([])
})

describe('embedded ClickHouse', () => {
  const fileIn = (space, name) => join(space.folder, '.ethlake/clickhouse', name)
  const stopped = (space) =>
    vi.waitFor(async () => {
      await using free = await lockIfFree(fileIn(space, 'server.lock'))
      expect(free).toBeDefined()
    }, 60_000)

  test('is shared by commands that run together, stops by itself, and keeps its data', async () => {
    const space = workspace()
    const ports = await Promise.all(
      [1, 2, 3, 4].map(() => space.value("SELECT getServerPort('http_port') + sleep(2)")),
    )
    expect(new Set(ports).size).toBe(1)
    await space.run(['query', 'CREATE DATABASE kept'])
    await space.run(['query', 'CREATE TABLE kept.answers ENGINE = MergeTree ORDER BY x AS SELECT 42 AS x'])
    await stopped(space)
    expect(await space.query('SELECT x FROM kept.answers')).toEqual([{ x: 42 }])
  })

  test('comes back after its supervisor is killed', async () => {
    const space = workspace()
    await space.run(['query', 'CREATE DATABASE kept'])
    const { stdout } = await execa('ps', ['-Aww', '-o', 'pid,args'])
    const supervisor = stdout.split('\n').find((line) => line.includes(`supervisor.js ${space.folder}/`))
    process.kill(Number.parseInt(supervisor, 10), 'SIGKILL')
    expect(await space.value('EXISTS DATABASE kept')).toBe(1)
  })

  test('starts afresh when its folder is deleted while it lingers', async () => {
    const space = workspace()
    await space.run(['query', 'CREATE DATABASE dropped'])
    const { url } = JSON.parse(readFileSync(fileIn(space, 'server.json'), 'utf8'))
    rmSync(fileIn(space, ''), { recursive: true })
    await space.run(['query', 'CREATE DATABASE kept'])
    // The lease keeps the new server up, and must not do that for the old one.
    await using lease = await joinEmbedded(fileIn(space, ''))
    await vi.waitFor(() => expect(fetch(url)).rejects.toThrow(), 60_000)
    expect(JSON.parse(readFileSync(fileIn(space, 'server.json'), 'utf8'))).toEqual(lease.server)
    expect([await space.value('EXISTS DATABASE dropped'), await space.value('EXISTS DATABASE kept')]).toEqual(
      [0, 1],
    )
  })

  test('answers nobody who lacks its password', async () => {
    const space = workspace()
    const holding = space.run(['query', 'SELECT sleep(3)'])
    const { url } = await vi.waitFor(
      () => JSON.parse(readFileSync(fileIn(space, 'server.json'), 'utf8')),
      60_000,
    )
    expect(statSync(fileIn(space, 'server.json')).mode & 0o077).toBe(0)
    expect(new URL(url).hostname).toBe('127.0.0.1')
    for (const body of [
      'SELECT 1',
      'SYSTEM STOP LISTEN HTTP',
      'SELECT 1 SETTINGS max_concurrent_queries_for_user = 0',
    ]) {
      expect((await fetch(url, { method: 'POST', body })).ok, body).toBe(false)
    }
    expect((await fetch(`${url}/?user=ethlake&query=SELECT+1`)).ok).toBe(false)
    await holding
  })
})

test('query prints any format, and a late error leaves no partial result', async () => {
  const space = workspace()
  expect((await space.run(['query', "SELECT 1 AS a, 'x' AS b;", '--format', 'CSVWithNames'])).stdout).toBe(
    '"a","b"\n1,"x"',
  )
  expect((await space.run(['query', 'SELECT 1, 2 -- note'])).stdout).toBe('1\t2')
  expect(await space.attempt(['query', 'SELEC 1 FRM'])).toMatchObject({ exitCode: 2, stdout: '' })
  expect(await space.attempt(['query', 'SELECT 1', '--format', 'Nope'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('Nope'),
  })
  expect(
    await space.attempt(['query', 'SELECT throwIf(number = 3000000) FROM numbers(4000000)']),
  ).toMatchObject({ exitCode: 1, stdout: '' })
})
