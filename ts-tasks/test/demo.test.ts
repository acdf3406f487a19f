import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createPublicClient, erc20Abi, http, zeroAddress } from 'viem'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { startAnvil } from '../src/devnet/anvil.js'
import { startDemoChain } from '../src/devnet/demo-chain.js'
import { flowsIn, sentTotals, WBTC } from './support/chain.js'
import { demoWorkspace } from './support/demo.js'
import { startProxy } from './support/servers.js'
import { workspace } from './support/workspace.js'

let chain
let client
beforeAll(async () => {
  chain = await startDemoChain()
  client = createPublicClient({ transport: http(chain.url.href) })
})
afterAll(() => chain[Symbol.asyncDispose]())

test('with no RPC_URL, start is the labelled demo, and its marts equal the chain', async () => {
  const space = await demoWorkspace()
  const { stdout, stderr } = space.printed
  expect(stderr).toContain('RPC_URL is not set, so this is the demo')
  expect(stdout).toMatch(/^Top WBTC senders on the DEMO chain/)
  expect(space.files(/./)).toEqual([])

  // This is another run of anvil than the command's, so equal hashes also show that the demo is deterministic.
  const head = await client.getBlock()
  expect(readFileSync(join(space.folder, '.ethlake/demo/scenario'), 'utf8')).toBe(head.hash)
  expect(await flowsIn(space)).toEqual(sentTotals(await client.getLogs({ address: WBTC, fromBlock: 0n })))
  const [story] =
    await space.query(`SELECT countIf(from_address = '${zeroAddress}') AS mints, countIf(to_address = '${zeroAddress}') AS burns,
    sumIf(amount_raw, from_address = '${zeroAddress}') - sumIf(amount_raw, to_address = '${zeroAddress}') AS supply,
    dateDiff('day', min(block_timestamp), max(block_timestamp)) AS days FROM analytics.raw_ethereum_logs WHERE amount_raw > 0`)
  expect(BigInt(story.supply)).toBe(
    await client.readContract({ address: WBTC, abi: erc20Abi, functionName: 'totalSupply' }),
  )
  for (const figure of [story.mints, story.burns]) expect(Number(figure)).toBeGreaterThan(5)
  expect(Number(story.days)).toBeGreaterThanOrEqual(20)
  expect((await space.run('status')).stderr).toContain('DEMO')

  expect((await space.run('transform test')).stdout).toMatch(
    /PASS wbtc_flows::flows_are_of_wbtc_alone_and_keep_a_null(.|\n)*ERROR=0/,
  )
  expect((await space.attempt('transform --no-such-flag')).exitCode).toBe(2)
})

test('real settings take over, and the demo ignores them', { tags: ['extended'] }, async () => {
  const space = await demoWorkspace()
  const real = { RPC_URL: chain.url.href, S3_PATH: 'real' }
  expect((await space.run('start -b 0:20', real)).stdout).toContain('on network_31337, blocks 0 to 19')
  const again = await space.run('demo', real)
  expect(again.stdout).toBe(space.printed.stdout)
  expect(again.stderr).toContain('The models are up to date')
  expect(JSON.parse((await space.run('status --json', real)).stdout)).toMatchObject({
    demo: false,
    wanted: [[0, 19]],
  })
})

test('no transaction of the demo reverts', async () => {
  const space = workspace({ RPC_URL: chain.url.href })
  await space.run('extract transactions')
  const rows = await space.read('transactions/all/*.parquet')
  expect(rows.length).toBeGreaterThan(500)
  expect(rows.filter(({ success }) => !success)).toEqual([])
})

test('trace_block and callTracer give the same rows', async () => {
  await using anvil = await startAnvil(['--slots-in-an-epoch', '1', '--hardfork', 'prague'])
  const [from] = await anvil.call('eth_accounts')
  const at = (byte) => `0x${byte.repeat(20)}`
  // PUSH0 for the four memory arguments, then any value, the target, some gas and the call itself.
  const call = (opcode, target, value = '') => `5f5f5f5f${value}73${target.slice(2)}61ffff${opcode}50`
  const identity = `0x${'4'.padStart(40, '0')}`
  const programs = {
    a1: '602a5f5260205ff3', // returns 42
    a2: '602a5f5260205ffd', // reverts with 42
    a3: 'fe', // invalid opcode
    a4: `73${'b1'.repeat(20)}ff`, // self-destructs
    a5: '5b5f56', // loops until out of gas
    a6: '600556', // jumps nowhere
    c0: [
      call('f1', at('a1'), '6001'),
      call('fa', identity),
      call('fa', at('a1')),
      call('f4', at('a1')),
      call('f2', at('a1'), '5f'),
      call('f1', identity, '6001'),
      ...['a2', 'a3', 'a4', 'a5', 'a6'].map((target) => call('f1', at(target), '6002')),
      '6360015ff35f52 6004601c5ff050', // CREATE
      '5f6004601c5ff550', // CREATE2
    ]
      .join('')
      .replace(' ', ''),
  }
  for (const [name, code] of Object.entries(programs))
    await anvil.call('anvil_setCode', at(name), `0x${code}`)
  for (const transaction of [
    { to: at('c0'), value: '0x64' },
    { to: at('a2') },
    { to: at('b2'), value: '0x1' },
    { data: '0x60015ff3' },
    { to: identity },
  ]) {
    await anvil.call('eth_sendTransactionSync', { from, gas: '0x200000', ...transaction })
  }
  await anvil.call('anvil_mine', '0x2')

  using geth = await startProxy(anvil.url.origin, (request) => {
    request.body = Buffer.from(request.body.toString().replace('trace_block', 'trace_absent'))
  })
  const rowsFrom = async (url) => {
    const space = workspace({ RPC_URL: url })
    await space.run('extract traces')
    // Nodes disagree on whether a root's gas includes the transaction's own cost, and docs/datasets.md says so.
    const rows = await space.read('traces/all/*.parquet')
    return rows.map((row) => (row.trace_address === '' ? { ...row, result_gas_used: undefined } : row))
  }
  const parity = await rowsFrom(anvil.url.href)
  expect(new Set(parity.map((row) => row.action_call_type ?? row.action_type))).toEqual(
    new Set(['call', 'static_call', 'delegate_call', 'call_code', 'create', 'suicide']),
  )
  expect(await rowsFrom(geth.url)).toEqual(parity)
})
