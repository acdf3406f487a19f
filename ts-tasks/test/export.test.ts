/** `export` and `alerts` on the real marts, from a start in the middle of the demo chain's history. */
import { createHash } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createPublicClient, erc20Abi, formatUnits, http, zeroAddress } from 'viem'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { DEMO } from '../src/devnet/cast.js'
import { startDemoChain } from '../src/devnet/demo-chain.js'
import { makeChain, WBTC } from './support/chain.js'
import { replayNode } from './support/replay-node.js'
import { serve, startClickHouse } from './support/servers.js'
import { duck, workspace } from './support/workspace.js'

const [FIRST, BLOCK, LAST] = [900, 1634, 1999]
let chain
let clickhouse
let client
let space
let node

beforeAll(async () => {
  ;[chain, clickhouse] = await Promise.all([startDemoChain(), startClickHouse()])
  client = createPublicClient({ transport: http(chain.url.href) })
  space = workspace(clickhouse.settings)
  node = { RPC_URL: chain.url.href }
  await space.run(`run --only token --blocks ${FIRST}:${LAST + 1}`, node)
})
afterAll(() => Promise.all([chain, clickhouse].map((each) => each[Symbol.asyncDispose]())))

const manifestIn = (folder) => JSON.parse(readFileSync(join(space.folder, folder, 'manifest.json')))
const hashOf = async (block) => (await client.getBlock({ blockNumber: BigInt(block) })).hash
const ask = (block, functionName, ...args) =>
  client.readContract({ address: WBTC, abi: erc20Abi, functionName, args, blockNumber: BigInt(block) })

async function transfersUpTo(block) {
  const range = { fromBlock: BigInt(FIRST), toBlock: BigInt(block) }
  const logs = await client.getContractEvents({
    address: WBTC,
    abi: erc20Abi,
    eventName: 'Transfer',
    ...range,
  })
  return logs.map(({ blockNumber, logIndex, transactionHash, args }) => ({
    block_number: `${blockNumber}`,
    log_index: `${logIndex}`,
    transaction_hash: transactionHash,
    from_address: args.from.toLowerCase(),
    to_address: args.to.toLowerCase(),
    amount_raw: `${args.value}`,
  }))
}

test.each([
  ['csv', BLOCK, `--block ${BLOCK}`],
  ['parquet', LAST, '--token wbtc'],
])('%s as of block %i equals the chain', async (format, block, flags) => {
  const { stderr } = await space.run(`export --format ${format} ${flags}`, node)
  const folder = `ethlake-export-${block}`
  const pathOf = (name) => join(space.folder, folder, name)
  const read = (name) =>
    duck(
      `SELECT COLUMNS(*)::VARCHAR FROM read_${format}('${pathOf(name)}'${format === 'csv' ? ', all_varchar = true' : ''})`,
    )

  const transfers = await transfersUpTo(block)
  expect(await read(`transfers.${format}`)).toMatchObject(transfers)
  for (const [name, side] of Object.entries({ mints: 'from_address', burns: 'to_address' })) {
    const expected = transfers
      .filter((row) => row[side] === zeroAddress && row.amount_raw !== '0')
      .map(({ transaction_hash, amount_raw }) => ({ transaction_hash, amount_raw }))
    expect(expected).not.toEqual([])
    expect(await read(`${name}.${format}`)).toMatchObject(expected)
  }

  const balances = await read(`balances.${format}`)
  const listed = new Map(balances.map(({ address, balance_raw }) => [address, BigInt(balance_raw)]))
  const moved = transfers.flatMap((row) => (row.amount_raw === '0' ? [] : [row.from_address, row.to_address]))
  for (const address of new Set([...moved, ...listed.keys()]).difference(new Set([zeroAddress])))
    expect(listed.get(address) ?? 0n, address).toBe(await ask(block, 'balanceOf', address))
  for (const { balance, balance_raw } of balances)
    expect(balance.replace(/\.?0*$/, '')).toBe(formatUnits(BigInt(balance_raw), 8))

  // A holder who last moved before the start cannot be listed.
  expect(await ask(block, 'balanceOf', DEMO.dormantHolder)).toBeGreaterThan(0n)
  expect(stderr).toContain('WBTC: balances are partial')
  const manifest = manifestIn(folder)
  expect(manifest).toMatchObject({
    chain: { id: 31337, genesisHash: await hashOf(0) },
    block: { number: block, hash: await hashOf(block) },
    tokens: [
      {
        covered: [[FIRST, block]],
        gaps: [],
        balances: { isComplete: false, unknown: 0, supplyRaw: `${await ask(block, 'totalSupply')}` },
      },
    ],
  })
  const { ranges } = manifest.tokens[0]
  expect([ranges[0].blocks[0][0], ranges.at(-1).blocks[0][1]]).toEqual([FIRST, block])
  for (const range of ranges)
    expect(range).toMatchObject({ reconciliation: 'balanced', passed: expect.arrayContaining(['in-range']) })
  expect(manifest.files).toHaveLength(4)
  for (const { name, rows, sha256 } of manifest.files) {
    expect(sha256).toBe(
      createHash('sha256')
        .update(readFileSync(pathOf(name)))
        .digest('hex'),
    )
    expect(await read(name)).toHaveLength(rows)
  }
})

test("a hash that is not stored comes only from a node of the lake's chain", async () => {
  const quiet = await space.value(`SELECT min(number) FROM numbers(${FIRST + 10}, 500) WHERE number NOT IN (
    SELECT block_number FROM eth_raw.logs UNION ALL SELECT block_number FROM eth_raw.contract_reads)`)
  const { exitCode, stderr } = await space.attempt(`export --block ${quiet}`)
  expect(exitCode).toBe(1)
  const [, nearby] = /use --block (\d+)/.exec(stderr)
  await space.run(`export --block ${nearby} -o nearby`)
  expect(manifestIn('nearby').block).toMatchObject({ hash: await hashOf(nearby), hashSource: 'lake' })

  // It has the block, and none that the lake could check it by.
  using twin = await replayNode(makeChain({ first: Number(quiet), count: 1 }), { chainId: 31337 })
  expect((await space.attempt(`export --block ${quiet} -o quiet`, { RPC_URL: twin.url })).exitCode).toBe(1)
  expect(existsSync(join(space.folder, 'quiet'))).toBe(false)
  await space.run(`export --block ${quiet} -o quiet`, node)
  expect(manifestIn('quiet').block).toMatchObject({ hash: await hashOf(quiet), hashSource: 'node' })
})

test('alerts sends the history as one summary, once, and keeps its URL out of errors', async () => {
  const received = []
  let status = 500
  using webhook = await serve((_, body, response) => {
    if (status === 200) received.push(JSON.parse(body))
    response.writeHead(status).end()
  })
  const settings = { ALERT_WEBHOOK_URL: `${webhook.url}/hooks/s3cretKey` }
  expect((await space.attempt('alerts')).exitCode).toBe(2)
  expect((await space.run('alerts --dry', settings)).stdout).toMatch(/^Summary: .*\nStale pipeline: /s)
  expect(space.files(/alerts/)).toEqual([])
  const failed = await space.attempt('alerts', settings)
  expect(failed).toMatchObject({ exitCode: 1, stderr: expect.not.stringContaining('s3cretKey') })

  status = 200
  await space.run('alerts', settings)
  await space.run('alerts', settings)
  const supplyChanges = (await transfersUpTo(LAST)).filter(
    (row) => [row.from_address, row.to_address].includes(zeroAddress) && row.amount_raw !== '0',
  )
  expect(received).toMatchObject([
    { kind: 'summary', details: { mint_or_burn: { count: supplyChanges.length } } },
    { kind: 'stale_pipeline' },
  ])
})

test('export refuses what it cannot vouch for', async () => {
  async function expectRefusal(flags, exitCode, message) {
    const outcome = await space.attempt(`export -o refused ${flags}`)
    expect(outcome).toMatchObject({ exitCode, stderr: expect.stringContaining(message) })
    expect(existsSync(join(space.folder, 'refused'))).toBe(false)
  }
  await expectRefusal('--block 1e3', 2, '--block is "1e3"')
  await expectRefusal('--token DAI', 2, 'Give one of WBTC')
  await expectRefusal(`--block ${FIRST - 1}`, 1, `which has blocks ${FIRST} to ${LAST}`)
  await space.run(`extract logs --contract ${WBTC} --blocks ${LAST + 1}:+50`, node)
  await expectRefusal(`--block ${LAST}`, 1, 'behind the lake')
  await space.run('load')
  await expectRefusal(`--block ${LAST}`, 1, 'behind the lake')
})
