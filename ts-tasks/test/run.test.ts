import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { encodeAbiParameters, formatUnits, stringToHex } from 'viem'
import { expect, test } from 'vitest'
import {
  APPROVAL,
  flowsIn,
  holder,
  logsIn,
  makeChain,
  OTHER,
  sentTotals,
  TRANSFER,
  timeOf,
  transfer,
  usualLogs,
  WBTC,
  word,
} from './support/chain.js'
import { anyOf, editLogs, withoutReceipts } from './support/faults.js'
import { flowsOnlyPackage } from './support/flows-only.js'
import { replayNode } from './support/replay-node.js'
import { startClickHouse } from './support/servers.js'
import { flowsWorkspace, rangesOf, workspace } from './support/workspace.js'

const blocks = makeChain({ count: 10_000, logsOf: (block) => (block % 100 < 2 ? usualLogs(block) : []) })
const rebuilt = ({ stderr }) => Number(/raw_ethereum_logs: rebuilt (\d+) bucket/.exec(stderr)[1])
const rangesAsked = (node) =>
  node
    .callsOf('eth_getLogs')
    .map(({ range }) => range)
    .sort((a, b) => a[0] - b[0])

const answeringMetadata = (symbol, decimals) => (call) =>
  call.method === 'eth_call'
    ? { result: call.params[0].data === '0x95d89b41' ? symbol : word(decimals) }
    : undefined

test('run starts 7,200 blocks back, goes on, fills gaps, and takes in older blocks', async () => {
  using node = await replayNode(blocks, { finalized: 9199 })
  const space = flowsWorkspace({ RPC_URL: node.url })
  await space.run('run')
  expect(await flowsIn(space)).toEqual(sentTotals(logsIn(blocks, 2000, 9199)))

  node.calls = []
  expect((await space.run('run')).stderr).toContain('The models are up to date')
  expect(rangesAsked(node)).toEqual([])

  node.finalized = 9999
  rmSync(join(space.lake, space.files()[1]))
  expect(await space.status()).toMatchObject({
    wanted: [[2000, 9199]],
    gaps: [{ blocks: [[3000, 3999]] }],
    node: { final: 9999, lag: 800 },
  })
  await space.run('run')
  expect(rangesAsked(node)).toEqual([
    [3000, 3999],
    [9200, 9999],
  ])

  await space.run(`run --from ${new Date((timeOf(700) - 5) * 1000).toISOString().replace('.000', '')}`)
  expect(await flowsIn(space)).toEqual(sentTotals(logsIn(blocks, 700)))
  await space.run('extract logs -b 0:50')
  expect(await space.status()).toMatchObject({
    wanted: [[700, 9999]],
    gaps: [],
    warehouse: { bucketsToLoad: 1 },
  })
  expect((await space.run('status')).stdout).toMatch(
    /Wanted +700 to 9999\n(.|\n)*Gaps +none\nWarehouse +1 bucket to load/,
  )
})

test('a failed run keeps its range wanted, and the next one finishes it', {
  tags: ['extended'],
}, async () => {
  const failing = ({ range }) => (range?.[1] >= 9602 ? { status: 402, body: 'Payment Required' } : undefined)
  using node = await replayNode(blocks, { intercept: failing })
  const space = flowsWorkspace({ RPC_URL: node.url })
  expect(
    (await space.attempt('run -b 9002:9900 -c 300 --inner-request-size 300 --max-concurrent-requests 1'))
      .exitCode,
  ).toBe(1)
  expect((await space.status()).gaps).toMatchObject([{ blocks: [[9602, 9899]] }])
  node.intercept = undefined
  await space.run('run')
  expect(await flowsIn(space)).toEqual(sentTotals(logsIn(blocks, 9002)))
})

test('a node that is behind an earlier one gives no block that is not final on it', {
  tags: ['extended'],
}, async () => {
  using node = await replayNode(blocks, {
    intercept: ({ range }) => range && { status: 402, body: 'Payment Required' },
  })
  const space = flowsWorkspace({ RPC_URL: node.url })
  expect((await space.attempt('run -b 9000:')).exitCode).toBe(1)
  Object.assign(node, { intercept: undefined, finalized: 9499 })
  expect(await space.attempt('run')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('Blocks 9500 to 9999 were left out'),
  })
  expect(rangesOf(space.files())).toEqual([[9000, 9499]])

  node.finalized = 9999
  await space.run('run')
  node.finalized = 100
  expect((await space.run('run')).stdout).toContain('blocks 9000 to 9999\n')

  rmSync(join(space.lake, 'logs', WBTC), { recursive: true })
  node.finalized = 9499
  expect(await space.attempt('run')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('Blocks 9500 to 9999 were left out'),
  })
})

test('--overwrite replaces every copy that serves the project', { tags: ['extended'] }, async () => {
  const chain = makeChain()
  const [approval] = logsIn(chain, 25, 25).slice(-1)
  // A transfer to oneself, which reconciling cannot see.
  const phantom = { ...approval, ...transfer(WBTC, holder(99), holder(99), 5), logIndex: '0x9' }
  using node = await replayNode(chain, {
    intercept: anyOf(
      withoutReceipts,
      editLogs((logs, [from, to]) => (from <= 25 && to >= 25 ? [...logs, phantom] : logs)),
    ),
  })
  const space = flowsWorkspace({ RPC_URL: node.url })
  await space.run(`extract logs -b 0:30 --contract ${WBTC} ${OTHER}`)
  await space.run(`extract logs -b 20:40 --contract ${WBTC} ${holder(50)}`)
  await space.run('extract -b 0:50')
  node.intercept = undefined
  await space.run('extract -b 0:60 --overwrite')
  await space.run('run')
  expect(await flowsIn(space)).toEqual(sentTotals(logsIn(node.blocks)))
})

test('a deleted folder is forgotten, and only what the project wants comes back', {
  tags: ['extended'],
}, async () => {
  using node = await replayNode(blocks)
  const space = flowsWorkspace({ RPC_URL: node.url })
  await space.run('extract logs blocks -b 9890:9910')
  await space.run('run -b 9900:')
  for (const dataset of ['logs', 'blocks']) rmSync(join(space.lake, dataset, 'all'), { recursive: true })
  await space.run('extract --dry')
  expect((await space.status()).damaged).toHaveLength(2)
  expect((await space.run('run')).stderr).toContain('blocks/all/ was deleted')
  const { damaged, gaps, folders } = await space.status()
  expect([damaged, gaps]).toEqual([[], []])
  expect(folders.filter(({ dataset }) => ['logs', 'blocks'].includes(dataset))).toMatchObject([
    { folder: `logs/${WBTC}/`, blocks: [[9900, 9999]] },
  ])
  expect(await space.value('SELECT count() FROM eth_raw.blocks')).toBe('0')
  expect(await flowsIn(space)).toEqual(sentTotals(logsIn(blocks, 9900)))
})

test('the heading names all the blocks that the figures draw on', { tags: ['extended'] }, async () => {
  using node = await replayNode(blocks)
  const space = flowsWorkspace({ RPC_URL: node.url })
  await space.run(`extract logs -b 100:200 --topic0 ${TRANSFER}`)
  await space.run(`extract logs -b 300:400 --topic1 ${holder(1)}`)
  await space.run(`extract logs -b 500:600 --topic0 ${APPROVAL}`)
  expect((await space.run('run -b 9900:')).stdout).toContain(
    'blocks 100 to 199, 9900 to 9999, and filtered parts of 300 to 399\n',
  )
})

test('the model rebuilds only changed buckets: later, earlier, emptied, or all when its SQL changes', async () => {
  await using clickhouse = await startClickHouse()
  using node = await replayNode(blocks)
  const space = flowsWorkspace({ RPC_URL: node.url, ...clickhouse.settings })
  const step = async (extract, dbt = '') => {
    if (extract) await space.run(`extract ${extract}`)
    await space.run('load')
    return rebuilt(await space.run(`transform --select +wbtc_flows ${dbt}`.trim()))
  }
  expect(await step('logs -b 5000:8000')).toBe(3)
  const index = join(space.lake, '_index/logs/00000000.json')
  const backup = readFileSync(index)
  expect(await step('logs -b 500:1500 8000:8100')).toBe(3)
  expect(await flowsIn(space)).toEqual(
    sentTotals([...logsIn(blocks, 500, 1499), ...logsIn(blocks, 5000, 8099)]),
  )

  // A lake restored from a backup has less than the warehouse does.
  writeFileSync(index, backup)
  expect(await step('erc20_transfers -b 4000:6000')).toBe(5)
  const expected = sentTotals(logsIn(blocks, 4000, 7999))
  expect(await flowsIn(space)).toEqual(expected)
  expect(await step()).toBe(0)
  expect(await step(undefined, '--full-refresh')).toBe(7)
  expect(await flowsIn(space)).toEqual(expected)

  const inTable = (kind) => `FROM merge(analytics, '^_raw_ethereum_logs__.*_${kind}$')`
  const commits = `analytics.${await space.value(`SELECT any(_table) ${inTable('commits')}`)}`
  const shown = await space.value('SELECT count() FROM analytics.raw_ethereum_logs')
  expect(await space.value(`SELECT count() ${inTable('rows')}`)).not.toBe(shown)
  // Once there are many old commits, the rows that they superseded go.
  await space.query(
    `INSERT INTO ${commits} SELECT bucket, build_id, fingerprint, now() - 3600 FROM ${commits}, numbers(5)`,
  )
  expect(await step()).toBe(0)
  expect(await space.value(`SELECT count() ${inTable('rows')}`)).toBe(shown)
  expect(await flowsIn(space)).toEqual(expected)

  const project = join(space.folder, 'edited')
  cpSync(join(flowsOnlyPackage(), 'dbt'), project, { recursive: true })
  const staging = join(project, 'models/staging/stg_erc20_transfers.sql')
  writeFileSync(staging, `${readFileSync(staging, 'utf8')} where transfers.block_number >= 4500`)
  expect(await step(undefined, `--project-dir ${project}`)).toBe(7)
  expect(await flowsIn(space)).toEqual(sentTotals(logsIn(blocks, 4500, 7999)))
  expect(
    await space.value(
      "SELECT count() FROM system.tables WHERE database = 'analytics' AND name LIKE '%ethereum_logs%_rows'",
    ),
  ).toBe('1')
})

test('a token added later is fetched alone, and one taken out leaves the marts', {
  tags: ['extended'],
}, async () => {
  const symbol = `O'Brien\\"; DROP--{{ x }}`
  using node = await replayNode(blocks, {
    intercept: answeringMetadata(encodeAbiParameters([{ type: 'string' }], [symbol]), 6),
  })
  const space = flowsWorkspace({ RPC_URL: node.url })
  await space.run('run -b 9000:9500')
  space.write('ethlake.yaml', `tokens:\n  - WBTC\n  - address: ${OTHER}\n    start_block: 9_200\n`)
  node.calls = []
  expect((await space.run('run')).stdout).toContain(
    `Top ${symbol} senders on network_1337, blocks 9200 to 9999`,
  )
  const asked = node.callsOf('eth_getLogs').map(({ params, range }) => [params[0].address, range])
  expect(asked).toEqual(
    expect.arrayContaining([
      [OTHER, [9200, 9499]],
      [
        [OTHER, WBTC],
        [9500, 9999],
      ],
    ]),
  )
  expect(asked).toHaveLength(2)
  const totals = async () =>
    space.query(
      "SELECT token, from_address, sum(amount) AS total FROM analytics.raw_ethereum_logs WHERE token != 'WBTC' GROUP BY ALL ORDER BY ALL",
    )
  const expected = Object.entries(sentTotals(logsIn(blocks, 9200), OTHER, 6)).sort()
  expect(await totals()).toEqual(
    expected.map(([from_address, total]) => ({ token: symbol, from_address, total })),
  )
  expect(await flowsIn(space)).toEqual(sentTotals(logsIn(blocks, 9000)))

  space.write('ethlake.yaml', 'datasets: [blocks]\n')
  await space.run('run -b 9990:')
  expect(await totals()).toEqual([])
  expect(rangesOf(space.files(/blocks.*parquet/))).toEqual([[9990, 9999]])
  expect(await space.value('SELECT count() FROM eth_raw.blocks')).toBe('10')
})

test('amounts are exact or null at any size and any decimals, and NFTs are not amounts', async () => {
  const edges = [
    0n,
    1n,
    10n ** 60n - 1n,
    10n ** 60n,
    10n ** 76n - 1n,
    10n ** 76n,
    2n ** 255n,
    2n ** 256n - 1n,
  ]
  const sized = fc.integer({ min: 1, max: 256 }).chain((bits) => fc.bigInt(0n, 2n ** BigInt(bits) - 1n))
  const amounts = [...edges, ...(await fc.sample(sized, { seed: 7, numRuns: 300 }))]
  const decimalsOf = { [WBTC]: 8, [OTHER]: 24, [holder(50)]: 0 }
  const nft = { address: WBTC, topics: [TRANSFER, word(holder(3)), word(holder(2)), word(77)], data: '0x' }
  const logs = Object.keys(decimalsOf).flatMap((token) =>
    amounts.map((amount) => transfer(token, holder(1), holder(2), amount)),
  )
  const wrapping = Array(9).fill(transfer(WBTC, holder(4), holder(2), 10n ** 60n - 1n))
  using node = await replayNode(
    makeChain({
      count: 2,
      logsOf: (block) => (block === 0 ? logs : [nft, { ...nft, data: word(5) }, ...wrapping]),
    }),
    {
      intercept: answeringMetadata(stringToHex('MKR', { size: 32 }), 24),
    },
  )
  const space = workspace({ RPC_URL: node.url })
  space.write(
    'ethlake.yaml',
    `tokens: [WBTC, ${OTHER}, {address: ${holder(50)}, symbol: WHOLE, decimals: 0}]`,
  )
  expect((await space.run('run')).stdout).toMatch(new RegExp(`${holder(4)} +too large  9 transfers`))

  const rows = await space.query(
    'SELECT token, amount_raw, amount FROM analytics.raw_ethereum_logs WHERE block_number = 0 ORDER BY log_index',
  )
  const expected = logs.map(({ address, data }) => ({
    token: { 8: 'WBTC', 24: 'MKR', 0: 'WHOLE' }[decimalsOf[address]],
    amount_raw: `${BigInt(data)}`,
    // 24 of the 76 digits come after the point.
    amount:
      BigInt(data) < 10n ** BigInt(52 + decimalsOf[address])
        ? formatUnits(BigInt(data), decimalsOf[address])
        : null,
  }))
  expect(rows).toEqual(expected)
  expect(await flowsIn(space)).toEqual({ [holder(1)]: null, [holder(4)]: null })
})

test.each([
  [
    'has no code',
    ({ method }) => (method === 'eth_getCode' ? { result: '0x' } : undefined),
    'has no code on chain 1337',
  ],
  ['has no symbol', answeringMetadata('0x', 8), 'Give its symbol in ethlake.yaml'],
  ['calls itself WBTC', answeringMetadata(stringToHex('WBTC', { size: 32 }), 8), 'are both called "WBTC"'],
])('a token that %s is refused before anything is written', async (_, intercept, message) => {
  using node = await replayNode(blocks, { intercept })
  const space = flowsWorkspace({ RPC_URL: node.url })
  space.write('ethlake.yaml', `tokens: [WBTC, ${OTHER}]`)
  expect(await space.attempt('run')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) })
  expect(space.files(/./, space.folder)).toEqual(['ethlake.yaml'])
})

test("WBTC's start block applies to chain 1 only", async () => {
  const early = makeChain({ first: 6_766_280, count: 10 })
  for (const [chainId, first] of [
    [1, 6_766_284],
    [1337, 6_766_280],
  ]) {
    using node = await replayNode(early, { chainId })
    const space = flowsWorkspace({ RPC_URL: node.url })
    await space.run('extract -b 6766280:')
    expect(rangesOf(space.files())).toEqual([[first, 6_766_289]])
    expect((await space.status()).wanted).toEqual([])
  }
})
