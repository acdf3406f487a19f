import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { execa } from 'execa'
import { describe, expect, test } from 'vitest'
import { BOTH, idsOf, logsIn, makeChain, OTHER, sealed, timeOf, WBTC, word } from './support/chain.js'
import { atFirst, onLogs, refusal } from './support/faults.js'
import { notFound, replayNode } from './support/replay-node.js'
import { rangesOf, workspace } from './support/workspace.js'

const blocks = makeChain()

describe.concurrent('the rows still equal the chain when a provider', () => {
  test.for([
    [
      'caps the range in words of its own',
      onLogs(([from, to]) => (to - from >= 3 ? refusal('nope', 400) : undefined)),
    ],
    [
      'breaks on wide ranges',
      onLogs(([from, to]) => (to - from >= 4 ? { status: 504, body: '<h1>Timeout</h1>' } : undefined)),
    ],
    [
      'refuses one block outright',
      onLogs(([from, to]) => (from <= 20 && to >= 20 ? refusal('too many logs') : undefined)),
    ],
    [
      'throttles',
      atFirst(
        4,
        onLogs(() => ({ status: 429, body: 'slow down' })),
      ),
    ],
    [
      'throttles with HTTP 200',
      atFirst(
        4,
        onLogs(() => refusal('project ID request rate exceeded')),
      ),
    ],
    [
      'cuts a reply short',
      atFirst(
        2,
        onLogs((_, answer) => ({ body: JSON.stringify({ result: answer() }).slice(0, -20) })),
      ),
    ],
    [
      'sends null',
      atFirst(
        2,
        onLogs(() => ({ result: null })),
      ),
    ],
    [
      'compresses',
      onLogs((_, answer) => ({
        headers: { 'content-encoding': 'gzip' },
        body: gzipSync(JSON.stringify({ result: answer() }, null, 2)),
      })),
    ],
    [
      'times out on one block',
      onLogs(([from, to]) => (from <= 20 && to >= 20 ? refusal('request timed out') : undefined)),
    ],
    [
      'stamps logs in milliseconds, and has no receipts to fall back on',
      (call, answer) =>
        call.method.includes('Receipt')
          ? notFound(call.method)
          : onLogs(() => ({
              result: answer().map((log) => ({ ...log, blockTimestamp: 1000 * log.blockTimestamp })),
            }))(call, answer),
    ],
    ['repeats and reorders logs', onLogs((_, answer) => ({ result: [...answer(), ...answer()].reverse() }))],
    [
      'sends a log from outside the range',
      atFirst(
        1,
        onLogs((_, answer) => ({ result: [...answer(), logsIn(blocks).at(-1)] })),
      ),
    ],
    [
      'sends a removed log',
      atFirst(
        1,
        onLogs((_, answer) => ({ result: [{ ...answer()[0], logIndex: '0x63', removed: true }] })),
      ),
    ],
    [
      'sends two logs at one index',
      atFirst(
        1,
        onLogs((_, answer) => ({ result: [{ ...answer()[0], data: word(5) }, ...answer()] })),
      ),
    ],
    [
      'sends a digit that is not hex',
      atFirst(
        1,
        onLogs((_, answer) => ({ result: answer().map((log) => ({ ...log, data: '0x0g' })) })),
      ),
    ],
  ])('%s', async ([, intercept], { expect }) => {
    using node = await replayNode(blocks, { intercept })
    const space = workspace({ RPC_URL: node.url })
    await space.run(`extract logs -b 0:50 -c 20 ${BOTH}`)
    const rows = await space.read('logs/*/*.parquet')
    expect(idsOf(rows)).toEqual(idsOf(logsIn(blocks, 0, 49)))
    expect(rows.map((row) => row.data)).toEqual(logsIn(blocks, 0, 49).map((log) => log.data))
    expect(rows.map((row) => row.block_timestamp)).toEqual(rows.map((row) => timeOf(row.block_number)))
  })
})

test('a passing fault is not taken for a node with no finalized tag', async () => {
  const intercept = atFirst(3, ({ params }) =>
    params[0] === 'finalized' ? refusal('Internal error') : undefined,
  )
  using node = await replayNode(blocks, { intercept, finalized: 29 })
  const space = workspace({ RPC_URL: node.url })
  await space.run('extract logs --reorg-buffer 5')
  expect(rangesOf(space.files())).toEqual([[0, 29]])
})

test('a node without eth_getBlockReceipts gives the same receipts', async () => {
  using node = await replayNode(blocks)
  const [usual, single] = [workspace({ RPC_URL: node.url }), workspace({ RPC_URL: node.url })]
  await usual.run('extract receipts')
  node.intercept = ({ method }) => (method === 'eth_getBlockReceipts' ? notFound(method) : undefined)
  await single.run('extract receipts')
  expect(await single.read('receipts/all/*.parquet')).toEqual(await usual.read('receipts/all/*.parquet'))
  expect(node.callsOf('eth_getTransactionReceipt')).toHaveLength(40)
})

describe.concurrent('a lasting fault stops the job, names the blocks and keeps what came before', () => {
  const at = (method, change) => (call, answer) =>
    call.method === method && Number(call.params[0]) === 25 ? change(answer()) : undefined
  const lateLogs = (change) => (call, answer) => {
    if (call.method === 'eth_getBlockReceipts') return notFound(call.method)
    if (call.method === 'eth_getTransactionReceipt') return notFound(call.method)
    return call.range?.[1] >= 25 ? change(answer()) : undefined
  }
  test.for([
    [
      `logs ${BOTH}`,
      'Monthly capacity limit exceeded',
      lateLogs(() => refusal('Monthly capacity limit exceeded', 429)),
    ],
    [`logs ${BOTH}`, 'pruned history unavailable', lateLogs(() => refusal('pruned history unavailable'))],
    [
      `logs --contract ${WBTC}`,
      'does not match the filter',
      lateLogs((logs) => ({ result: logs.map((log) => ({ ...log, address: OTHER })) })),
    ],
    [
      `logs ${BOTH}`,
      'have different hashes',
      lateLogs((logs) => ({
        result: logs.map((log) => ({ ...log, blockHash: word(1), blockTimestamp: null })),
      })),
    ],
    ['blocks', 'does not have block 25', at('eth_getBlockByNumber', () => ({ result: null }))],
    [
      'blocks',
      'block 25 does not follow',
      at('eth_getBlockByNumber', (block) => ({ result: sealed({ ...block, parentHash: word(1) }) })),
    ],
    [
      'blocks',
      'came without its transactions',
      at('eth_getBlockByNumber', (block) => ({ result: { ...block, transactions: [] } })),
    ],
    [
      'blocks',
      'does not fit its type, u64',
      at('eth_getBlockByNumber', (block) => ({ result: { ...block, size: word(2n ** 64n) } })),
    ],
    ['txs', '1 transactions but 0 receipts', at('eth_getBlockReceipts', () => ({ result: [] }))],
    [
      'receipts',
      'belongs elsewhere',
      at('eth_getBlockReceipts', ([receipt]) => ({ result: [{ ...receipt, blockHash: word(1) }] })),
    ],
  ])('%s: %s', async ([dataset, cause, intercept], { expect }) => {
    using node = await replayNode(blocks, { intercept })
    const space = workspace({ RPC_URL: node.url })
    const command = `extract ${dataset} -b 0:40 -c 10 --inner-request-size 10 --max-concurrent-requests 1`
    const { exitCode, stderr } = await space.attempt(command)
    expect(exitCode).toBe(1)
    expect(stderr.split('\n').at(-1)).toMatch(
      new RegExp(`^Error: Blocks 20 to 39 of \\w+ are missing: .*${cause}`),
    )
    expect(rangesOf(space.files(/\.(parquet|tmp)$/))).toEqual([
      [0, 9],
      [10, 19],
    ])
    node.intercept = undefined
    await space.run(command)
    expect(space.files()).toHaveLength(4)
  })
})

describe('several endpoints', () => {
  test('take over from one another, and one that lags is not asked for what it lacks', async () => {
    using spent = await replayNode(blocks, {
      intercept: onLogs(() => refusal('daily request limit reached', 429)),
    })
    using behind = await replayNode(blocks.slice(0, 10))
    using sound = await replayNode(blocks)
    const space = workspace({ RPC_URL: `${spent.url}, ${behind.url},${sound.url}` })
    await space.run(`extract logs ${BOTH}`)
    expect(idsOf(await space.read('logs/*/*.parquet'))).toEqual(idsOf(logsIn(blocks)))
  })

  test('must serve one chain', async () => {
    using one = await replayNode(blocks)
    using fork = await replayNode(makeChain({ fork: (block) => (block > 30 ? 'b' : '') }))
    using other = await replayNode(blocks, { chainId: 5 })
    for (const second of [fork, other])
      expect((await workspace().attempt(`extract logs -r ${one.url},${second.url}`)).exitCode).toBe(2)
  })
})

test('a key reaches the node, and no log, file or process list', async () => {
  const [key, password] = ['0123456789abcdef-SECRETKEY', 'p%40ss-SECRETWORD']
  using node = await replayNode(blocks)
  const url = `${node.url.replace('//', `//user:${password}@`)}/v3/${key}?token=${key}`
  const space = workspace()
  let processes = ''
  node.intercept = async ({ method }) => {
    if (method === 'eth_chainId') processes += (await execa('ps', ['-Aww', '-o', 'args'])).stdout
  }
  const good = await space.run(`extract logs -b 0:10 --raw --rpc ${url}`)
  expect(node.calls[0]).toMatchObject({
    path: `/v3/${key}?token=${key}`,
    headers: { authorization: `Basic ${btoa('user:p@ss-SECRETWORD')}` },
  })
  expect(processes).toMatch(/^ethlake/m)

  node.intercept = ({ path }) => refusal(`Unauthorized: ${key} at ${path} with p@ss-SECRETWORD`, 401)
  const denied = await space.attempt(`extract logs -b 0:20 --rpc ${url}`)
  expect(denied).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('Unauthorized') })
  const mistyped = [
    await space.attempt(`extract logs --rcp=${url}`),
    await space.attempt(`extract logs --rpc ${url.slice(7)}`),
    await space.attempt(`extract ${url}`),
  ]
  const status = await space.run('status --json', { RPC_URL: url })

  const stored = space.files(/\.\w+$/).map((name) => readFileSync(join(space.lake, name), 'latin1'))
  const printed = [good, denied, status, ...mistyped].flatMap(({ stdout, stderr }) => [stdout, stderr])
  for (const text of [processes, ...stored, ...printed]) expect(text).not.toMatch(/SECRETKEY|SECRETWORD/)
})
