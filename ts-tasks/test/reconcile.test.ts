import { zeroAddress } from 'viem'
import { describe, expect, test } from 'vitest'
import { LAST_BLOCK } from '../src/devnet/clock.js'
import { startDemoChain } from '../src/devnet/demo-chain.js'
import {
  flowsIn,
  holder,
  logsIn,
  makeChain,
  sentTotals,
  TRANSFER,
  transfer,
  usualLogs,
  WBTC,
  word,
} from './support/chain.js'
import { anyOf, dropLogs, editLogs, on, refusal, withoutReceipts } from './support/faults.js'
import { chainLogs, localLake } from './support/in-process.js'
import { replayNode } from './support/replay-node.js'
import { MULTICALL3 } from './support/token-state.js'
import { flowsWorkspace } from './support/workspace.js'

const mint = transfer(WBTC, zeroAddress, holder(77), 5)
const blocks = makeChain({ count: 200, logsOf: (block) => (block === 120 ? [mint] : usualLogs(block)) })
const ALL = [0, 199]
const stateFrom = (first, reply = refusal('missing trie node')) =>
  on('eth_call', ({ params }) => (Number(params[1]) < first ? reply : undefined))
const isTransferIn =
  (...numbers) =>
  (block, log) =>
    numbers.includes(block) && log.topics[0] === TRANSFER

async function extracted(node) {
  const space = localLake(node)
  await space.extract(ALL, { chunkSize: 50 })
  const outcomes = async () =>
    (await space.lake.manifests())
      .sort((a, b) => a.blocks[0][0] - b.blocks[0][0])
      .map(({ reconciled }) => reconciled?.[WBTC])
  return { ...space, outcomes }
}

describe.concurrent('reconciling finds and mends', () => {
  const inBlock = (number, edit) =>
    editLogs((logs) =>
      logs.flatMap((log) => (isTransferIn(number)(Number(log.blockNumber), log) ? edit(log) : log)),
    )
  const many = blocks
    .map(({ number }) => number)
    .filter((number) => number % 6 === 1 && number > 140 && number % 5 !== number % 7)
  test.for([
    ['a transfer that was left out', dropLogs(isTransferIn(62)), [62]],
    ['the last block of a file', dropLogs(isTransferIn(149)), [149]],
    ['a mint to a holder who is never seen again', dropLogs(isTransferIn(120)), [120]],
    ['a wrong amount', inBlock(62, (log) => ({ ...log, data: word(1) })), [62]],
    ['a transfer that never was', inBlock(62, (log) => [log, { ...log, logIndex: '0x9' }]), [62]],
    ['more blocks than it looks into at first', dropLogs(isTransferIn(...many)), many],
    [
      'a transfer that was left out, with no Multicall3',
      dropLogs(isTransferIn(62)),
      [62],
      { multicallFrom: 1000 },
    ],
    [
      'a transfer that was left out, with state only at the ends',
      anyOf(
        dropLogs(isTransferIn(62)),
        on('eth_call', ({ params }) =>
          [0, 149, 199].includes(Number(params[1])) ? undefined : refusal('missing trie node'),
        ),
      ),
      [62],
    ],
  ])('%s', async ([, intercept, wrong, options], { expect }) => {
    using node = await replayNode(blocks, { intercept, ...options })
    const space = await extracted(node)
    expect(await space.logs()).not.toEqual(chainLogs(blocks, ALL, WBTC))
    expect(await space.reconcile()).toEqual(wrong.map((block) => [block, block]))
    expect(await space.logs()).toEqual(chainLogs(blocks, ALL, WBTC))
    expect(await space.outcomes()).toEqual(Array(4).fill('balanced'))
  })
})

test('a sound lake costs a few calls through Multicall3, and none the second time', async () => {
  using node = await replayNode(blocks)
  const space = await extracted(node)
  expect(await space.reconcile()).toEqual([])
  const calls = node.callsOf('eth_call')
  expect(calls.filter(({ params }) => params[0].to === MULTICALL3)).toHaveLength(2)
  expect(calls.length).toBeLessThan(10)
  await space.reconcile()
  expect(node.callsOf('eth_call')).toHaveLength(calls.length)
})

test('a rebasing token is told apart from a lying node, at a bounded cost', async () => {
  using node = await replayNode(blocks, { rebase: (_, block) => BigInt(block) })
  const space = await extracted(node)
  node.calls = []
  expect(await space.reconcile()).toEqual([])
  expect(await space.outcomes()).toEqual(Array(4).fill('unexplained'))
  expect(node.callsOf('eth_getBlockReceipts').length).toBeLessThanOrEqual(8)
})

test('a token that rebased once still has its dropped transfer mended', async () => {
  using node = await replayNode(blocks, {
    rebase: (_, block) => (block >= 30 ? 9n : 0n),
    intercept: dropLogs(isTransferIn(62)),
  })
  const space = await extracted(node)
  expect(await space.reconcile()).toEqual([[62, 62]])
  expect(await space.logs()).toEqual(chainLogs(blocks, ALL, WBTC))
  expect(await space.outcomes()).toEqual(Array(4).fill('unexplained'))
})

test.concurrent.for([
  ['says so', refusal('missing trie node')],
  ['has words of its own', refusal('nope')],
  ['breaks', { status: 500, body: 'oops' }],
  ['gives null', { result: null }],
  ['blames the key', refusal('Archive requests require an API key', 403)],
])('only blocks with state are reconciled, where a node without it %s', async ([, reply], { expect }) => {
  using node = await replayNode(blocks, { intercept: stateFrom(80, reply) })
  const space = await extracted(node)
  await space.reconcile()
  expect(await space.outcomes()).toEqual([undefined, undefined, 'balanced', 'balanced'])
})

test('a node that answers for old state as if there were no code does not make a token look rebasing', async () => {
  const lie = dropLogs(isTransferIn(62))
  using node = await replayNode(blocks, { intercept: anyOf(lie, stateFrom(180, { result: '0x' })) })
  const space = await extracted(node)
  await space.reconcile()
  expect(await space.outcomes()).toEqual(Array(4).fill(undefined))
  node.intercept = lie
  expect(await space.reconcile()).toEqual([[62, 62]])
})

test('a node that is caught where it has state has its nearby files proved', async () => {
  using node = await replayNode(blocks, { intercept: anyOf(dropLogs(isTransferIn(62, 170)), stateFrom(149)) })
  const space = await extracted(node)
  expect(await space.reconcile()).toEqual([
    [62, 62],
    [170, 170],
  ])
  expect(await space.logs()).toEqual(chainLogs(blocks, ALL, WBTC))
})

test('a mismatch that cannot be looked into stops with the blocks', async () => {
  using node = await replayNode(blocks, { intercept: anyOf(withoutReceipts, dropLogs(isTransferIn(62))) })
  const space = await extracted(node)
  await expect(space.reconcile()).rejects.toThrow(
    /WBTC could not be reconciled in blocks 0 to 199: .*eth_getBlockReceipts/,
  )
  expect(await space.outcomes()).toEqual(Array(4).fill(undefined))
})

test('run says what is not reconciled, and a later repair reaches every folder, the warehouse and the marts', async () => {
  const phantom = editLogs((logs) =>
    logs.flatMap((log) =>
      isTransferIn(62)(Number(log.blockNumber), log) && log.address === WBTC
        ? [log, { ...log, logIndex: '0x9' }]
        : log,
    ),
  )
  using node = await replayNode(blocks, { intercept: anyOf(stateFrom(1000), phantom) })
  const space = flowsWorkspace({ RPC_URL: node.url })
  await space.run(`extract erc20_transfers --contract ${WBTC}`)
  expect((await space.run('run')).stderr).toContain(
    'WBTC is not reconciled in blocks 0 to 199: the node has no state',
  )
  expect((await space.status()).reconciliation).toEqual([
    { token: WBTC, balanced: [], unexplained: [], notReconciled: [ALL] },
  ])
  expect(await flowsIn(space)).not.toEqual(sentTotals(logsIn(blocks)))

  node.intercept = phantom
  expect((await space.run('run')).stderr).toMatch(
    /wrong logs for blocks 62\.(.|\n)*RPC calls: .*for reconciliation: .*eth_call/,
  )
  expect(await flowsIn(space)).toEqual(sentTotals(logsIn(blocks)))
  expect((await space.run('status')).stdout).toMatch(new RegExp(`Token +${WBTC}\n +reconciled in 0 to 199\n`))
})

test("on anvil, a real token's dropped transfer is found from its real state", async () => {
  await using chain = await startDemoChain()
  const logs = await chain.call('eth_getLogs', { fromBlock: '0x0', address: WBTC })
  const lost = logs.filter(({ topics }) => topics[0] === TRANSFER)[400]
  using relay = await replayNode([], {
    intercept: async ({ method, params }) => {
      const result = await chain.call(method, ...params)
      const isKept = (log) => log.blockHash !== lost.blockHash || log.logIndex !== lost.logIndex
      return { result: method === 'eth_getLogs' ? result.filter(isKept) : result }
    },
  })
  const space = localLake(relay)
  await space.extract([0, LAST_BLOCK], { chunkSize: 1000 })
  expect(await space.reconcile()).toEqual([[Number(lost.blockNumber), Number(lost.blockNumber)]])
  expect((await space.logs()).map((row) => [row.transaction_hash, row.log_index, row.data])).toEqual(
    logs.map((log) => [log.transactionHash, Number(log.logIndex), log.data]),
  )
})
