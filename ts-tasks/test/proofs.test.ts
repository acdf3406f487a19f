import { readdirSync, readFileSync } from 'node:fs'
import { gunzipSync } from 'node:zlib'
import * as fc from 'fast-check'
import { toHex, toRlp } from 'viem'
import { describe, expect, test } from 'vitest'
import { rlp, rlpLength } from '../src/datasets/rlp.js'
import { startAnvil } from '../src/devnet/anvil.js'
import { readBlock } from '../src/sources/rpc/read-block.js'
import { BadReplyError } from '../src/support/errors.js'
import { packagePath } from '../src/support/paths.js'
import { rulesOf } from '../src/verify/proofs.js'
import { makeChain, WBTC, word } from './support/chain.js'
import { on } from './support/faults.js'
import { chainLogs, localLake } from './support/in-process.js'
import { hasMainnet, realBlocks } from './support/mainnet.js'
import { replayNode } from './support/replay-node.js'

const PROOFS = ['header-hash', 'transactions-root', 'receipts-root', 'bloom', 'proved']
const WHOLE = { datasets: ['blocks', 'transactions', 'receipts', 'logs'], filter: {} }

const reply = (result) => Buffer.from(JSON.stringify({ result }))
const verdictOn = ({ number, block, receipts }, chainId = 1) =>
  readBlock(
    { number, block: reply(block), hasTransactions: true, receipts: [reply(receipts)] },
    rulesOf(chainId, block),
  ).verdict

test('RLP equals that of viem', async () => {
  const bytes = fc
    .oneof(fc.uint8Array({ maxLength: 2 }), fc.uint8Array({ maxLength: 300, size: 'max' }))
    .map((array) => toHex(array))
  const { item } = fc.letrec((tie) => ({ item: fc.oneof({ maxDepth: 3 }, bytes, fc.array(tie('item'))) }))
  const property = fc.property(item, (value) => {
    expect(toHex(rlp(value))).toBe(toRlp(value))
    expect(rlpLength(value)).toBe(toRlp(value, 'bytes').length)
  })
  await fc.assert(property, { seed: 3, numRuns: 300, examples: [[[`0x${'ab'.repeat(70_000)}`]]] })
})

test("anvil's blocks are proved, with transactions that nobody signed", async () => {
  await using anvil = await startAnvil(['--slots-in-an-epoch', '1', '--no-mining', '--auto-impersonate'])
  const [from] = await anvil.call('eth_accounts')
  await anvil.call('anvil_setBalance', WBTC, word(10n ** 20n))
  for (const transaction of [
    { from: WBTC, to: from },
    { from, data: '0x5f5fa0', gasPrice: '0xffffffff' },
    { from, data: '0x5f5ffd' },
  ])
    await anvil.call('eth_sendTransaction', { gas: '0x100000', ...transaction })
  await anvil.call('anvil_mine', '0x3')
  const space = localLake(anvil)
  await space.extract([0, 1], WHOLE)
  const manifests = await space.lake.manifests()
  expect(Object.fromEntries(manifests.map(({ dataset, rows }) => [dataset, rows]))).toEqual({
    blocks: 2,
    transactions: 3,
    receipts: 3,
    logs: 1,
  })
  for (const { checks } of manifests) expect(checks).toEqual(expect.arrayContaining(PROOFS))
})

test('a chain that hashes its headers in another way is recorded as unchecked, and mainnet never is', async () => {
  const blocks = makeChain()
  const intercept = on('eth_getBlockByNumber', (_, answer) => ({
    result: answer() && { ...answer(), stateRoot: word(7) },
  }))
  using node = await replayNode(blocks, { intercept, chainId: 25 })
  const space = localLake(node)
  await space.extract([0, 19], { filter: {} })
  expect(await space.logs()).toEqual(chainLogs(blocks, [0, 19]))
  const [{ checks, unchecked }] = await space.lake.manifests()
  expect([checks.includes('proved'), unchecked]).toEqual([false, ['header-hash']])

  node.chainId = 1
  await expect(localLake(node).extract([0, 19], { filter: {} })).rejects.toThrow(
    'block 0 fails its header-hash check',
  )
})

describe.skipIf(!hasMainnet)('real blocks (needs ../shared/mainnet)', () => {
  const blocks = hasMainnet ? realBlocks() : []

  test('all 70 complete ones are proved', () => {
    expect(blocks).toHaveLength(70)
    for (const entry of blocks) {
      const withdrawals = entry.block.withdrawals ? ['withdrawals-root'] : []
      const { checks, unchecked } = verdictOn(entry)
      expect([checks.sort(), unchecked]).toEqual([[...PROOFS, ...withdrawals].sort(), []])
    }
  })

  test('the six replies of a bad node are refused', async () => {
    const folder = packagePath('../shared/mainnet/files/bad-node-receipts')
    const read = (path) => JSON.parse(gunzipSync(readFileSync(path)).toString())
    const refuse = async (name) => {
      const number = Number.parseInt(name, 10)
      const block = read(packagePath(`../shared/mainnet/ethereum/${number}/block.json.gz`))
      using node = await replayNode([{ number, block, receipts: read(`${folder}/${name}`) }], { chainId: 1 })
      const space = localLake(node)
      await expect(space.extract([number, number], WHOLE)).rejects.toThrow(
        `block ${number} fails its receipts-root check`,
      )
      expect(await space.ranges()).toEqual([])
    }
    expect(await Promise.all(readdirSync(folder).map(refuse))).toHaveLength(6)
  })

  test('a change to any one committed field is caught', async () => {
    const header = `parentHash sha3Uncles miner stateRoot transactionsRoot receiptsRoot logsBloom difficulty number gasLimit gasUsed
      timestamp extraData mixHash nonce baseFeePerGas withdrawalsRoot blobGasUsed excessBlobGas parentBeaconBlockRoot requestsHash hash`
    const transaction = `hash type nonce to value input gas maxFeePerGas maxPriorityFeePerGas maxFeePerBlobGas blobVersionedHashes.*
      accessList.*.address accessList.*.storageKeys.* authorizationList.*.chainId authorizationList.*.address authorizationList.*.nonce
      authorizationList.*.yParity authorizationList.*.r authorizationList.*.s yParity r s`
    const receipt =
      'type status root cumulativeGasUsed gasUsed logsBloom transactionHash logs.*.address logs.*.topics.* logs.*.data'
    const paths = (prefix, names) => names.split(/\s+/).map((name) => [prefix + name])
    const isTyped = (tx) => Number(tx.type) > 0
    const fields = [
      ...paths('block.', header),
      ...paths('block.withdrawals.*.', 'index validatorIndex address amount'),
      ...paths('block.transactions.*.', transaction),
      ...paths('receipts.*.', receipt),
      // In other types, these are only reported.
      ['block.transactions.*.gasPrice', (tx) => Number(tx.type) < 2],
      ['block.transactions.*.chainId', isTyped],
      ['block.transactions.*.v', (tx) => !isTyped(tx)],
    ]
    const placesOf = (owner, [key, ...rest]) =>
      (key === '*' ? Object.keys(owner) : [key]).flatMap((name) =>
        owner[name] == null ? [] : rest.length > 0 ? placesOf(owner[name], rest) : [{ owner, name }],
      )

    for (const [path, applies = () => true] of fields) {
      const places = blocks
        .filter(({ receipts }) => receipts.length < 350)
        .flatMap((entry) =>
          placesOf(entry, path.split('.'))
            .filter(({ owner }) => applies(owner))
            .map((place) => ({ entry, ...place })),
        )
      expect(places.length, path).toBeGreaterThan(0)
      const property = fc.property(
        fc.noBias(fc.nat(places.length - 1)),
        fc.nat(),
        fc.integer({ min: 1, max: 15 }),
        (which, where, flip) => {
          const { entry, owner, name } = places[which]
          const original = owner[name]
          const at = 2 + (where % (original.length - 2))
          // A parity has two values, and any other number reads as one of them.
          const digit = (Number.parseInt(original[at], 16) ^ (name === 'yParity' ? 1 : flip)).toString(16)
          owner[name] = original === '0x' ? '0x00' : original.slice(0, at) + digit + original.slice(at + 1)
          try {
            expect(() => verdictOn(entry), path).toThrow(BadReplyError)
          } finally {
            owner[name] = original
          }
        },
      )
      await fc.assert(property, { seed: 11, numRuns: 8 })
    }
  })

  test.each([
    ['a header field', ({ block }) => delete block.baseFeePerGas],
    ['a transaction with its receipt', ({ block, receipts }) => block.transactions.pop() && receipts.pop()],
    ['a log', ({ receipts }) => receipts.find(({ logs }) => logs.length > 0).logs.pop()],
    ['a withdrawal', ({ block }) => block.withdrawals.pop()],
  ])('leaving out %s is caught', (_, remove) => {
    const entry = structuredClone(blocks.at(-1))
    remove(entry)
    expect(() => verdictOn(entry)).toThrow(BadReplyError)
  })

  test.each([
    ['polygon', 137, true, []],
    ['optimism', 10, true, ['withdrawals-root']],
    ['arbitrum', 42161, false, ['transactions-root']],
  ])('%s is proved as far as its rules are known', (chain, chainId, isProved, unchecked) => {
    for (const entry of realBlocks(chain)) {
      const verdict = verdictOn(entry, chainId)
      expect([verdict.checks.includes('proved'), verdict.unchecked]).toEqual([isProved, unchecked])
    }
  })

  test('16: early receipts that lack their state roots are unchecked, not wrong', () => {
    const [early] = blocks
    const receipts = early.receipts.map(({ root: _, ...receipt }) => ({ ...receipt, status: '0x1' }))
    expect(verdictOn({ ...early, receipts })).toEqual({
      checks: ['header-hash', 'transactions-root', 'bloom'],
      unchecked: ['receipts-root'],
    })
  })

  test('a header field of a later fork makes it unchecked, but excuses no known block', () => {
    const entry = blocks.at(-1)
    const withField = (timestamp) => ({ ...entry, block: { ...entry.block, timestamp, laterRoot: word(1) } })
    expect(verdictOn(withField(toHex(1_900_000_000))).unchecked).toEqual(['header-hash'])
    expect(() => verdictOn(withField(toHex(1_700_000_000)))).toThrow('header-hash')
  })
})
