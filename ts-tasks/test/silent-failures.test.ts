/** Nodes that answer wrongly and say nothing. Numbers are those of part 3 in ../shared/reference/providers.md. */
import { numberToHex } from 'viem'
import { describe, test } from 'vitest'
import {
  holder,
  logsIn,
  makeChain,
  OTHER,
  STRICT_CHAIN,
  sealed,
  transfer,
  WBTC,
  word,
} from './support/chain.js'
import {
  anyOf,
  atFirst,
  dropLogs,
  editAt,
  editLogs,
  on,
  onLogs,
  refusal,
  withoutReceipts,
} from './support/faults.js'
import { chainLogs, localLake } from './support/in-process.js'
import { notFound, replayNode } from './support/replay-node.js'

const blocks = makeChain()
const ALL = [0, 59]
const WHOLE = { filter: {} }
const BLANK_BLOOM = `0x${'00'.repeat(256)}`
const twin = makeChain({ fork: (block) => (block >= 25 ? 'b' : '') })
const blockOf = ({ params, range }) => range?.[0] ?? Number(params[0])
const editReceipts = (edit) => on('eth_getBlockReceipts', (_, answer) => ({ result: answer().map(edit) }))
const reindexed = (index) => (logs) => logs.map((log) => ({ ...log, logIndex: numberToHex(index) }))
const blankBlooms = anyOf(
  editReceipts((receipt) => ({ ...receipt, logsBloom: BLANK_BLOOM })),
  on('eth_getBlockByNumber', (_, answer) => ({ result: { ...answer(), logsBloom: BLANK_BLOOM } })),
)

describe.concurrent('the lake equals the chain though a node', () => {
  test.for([
    ['1: lags behind a load balancer, in eth_getLogs alone', dropLogs((block) => block > 40)],
    ['1: lags by a block', dropLogs((block) => block > 58)],
    [
      '1: lags for one whole request',
      atFirst(2, ({ batch, method }) => batch && { result: method === 'eth_getLogs' ? [] : null }),
    ],
    ['2: has lost its old logs, but not their receipts', dropLogs((block) => block < 30)],
    ['2: gives no logs at all', dropLogs(() => true)],
    ['3: cuts every reply short, at no round number', editLogs((logs) => logs.slice(0, 33))],
    [
      '4: gives a null block for a while',
      atFirst(
        3,
        editAt('eth_getBlockByNumber', 25, () => null),
      ),
      WHOLE,
    ],
    ['4: gives null for block receipts', on('eth_getBlockReceipts', () => ({ result: null })), WHOLE],
    [
      '4: puts null among receipts for a while',
      atFirst(
        3,
        editReceipts(() => null),
      ),
      WHOLE,
    ],
    ['5: repeats logs', editLogs((logs) => [...logs, ...logs])],
    [
      '5: repeats receipts',
      on('eth_getBlockReceipts', (_, answer) => ({ result: [...answer(), ...answer()] })),
      WHOLE,
    ],
    ['6: numbers every log 0', editLogs(reindexed(0))],
    [
      '6: numbers logs with garbage',
      editLogs((logs) => logs.map((log, i) => ({ ...log, logIndex: numberToHex(0xffffff00 + i) }))),
    ],
    [
      '6: misnumbers the logs in receipts',
      editReceipts((receipt) => ({ ...receipt, logs: reindexed(0)(receipt.logs) })),
      WHOLE,
    ],
    ['7: sends logs out of order', editLogs((logs) => logs.reverse())],
    ['8: ignores the filter', onLogs(([from, to]) => ({ result: logsIn(blocks, from, to) }))],
    [
      '8: ignores the range',
      onLogs(() => ({ result: logsIn(blocks).filter(({ address }) => address === WBTC) })),
    ],
    [
      '8: gives the logs of another fork',
      editLogs((logs) =>
        logs.map((log) => ({ ...log, blockHash: twin[Number(log.blockNumber)].block.hash })),
      ),
    ],
    [
      '9: leaves calls out of a batch',
      undefined,
      { chunkSize: 1 },
      { reorder: (replies) => replies.slice(1) },
    ],
    ['9: reorders a batch', undefined, { chunkSize: 1 }, { reorder: (replies) => replies.toReversed() }],
    ['10: marks logs as removed', editLogs((logs) => logs.map((log) => ({ ...log, removed: true })))],
    ['11: leaves blooms blank', blankBlooms],
    ['11: leaves blooms blank, in whole blocks', blankBlooms, WHOLE],
    ...['0x0', undefined].map((blockTimestamp) => [
      `12: gives ${blockTimestamp} for the time of a log`,
      editLogs((logs) => logs.map((log) => ({ ...log, blockTimestamp }))),
    ]),
    [
      '12: gives times as numbers',
      editLogs((logs) => logs.map((log) => ({ ...log, blockTimestamp: Number(log.blockTimestamp) }))),
    ],
    ['12: gives wrong times', editLogs((logs) => logs.map((log) => ({ ...log, blockTimestamp: '0x5' })))],
    ...[
      'ranges over 10000 blocks are not supported',
      'try with this block range [0x9, 0x2]',
      'limited to 0 blocks range',
    ].map((hint) => [
      `14: hints wrongly that ${hint}`,
      onLogs(([from, to]) => (to - from >= 6 ? refusal(hint) : undefined)),
    ]),
    [
      '15: finds one block too large',
      onLogs(([from, to]) => (from <= 20 && to >= 20 ? refusal('more than 10000 results') : undefined)),
    ],
    ['has no receipts, for unfiltered logs', withoutReceipts, WHOLE],
    [
      'has no receipts, and says so in words of its own',
      ({ method }) => (method.includes('Receipt') ? refusal('nope') : undefined),
      WHOLE,
    ],
    [
      "refuses a block's receipts for a while, and drops a log that its bloom cannot show",
      anyOf(
        atFirst(6, ({ method, params }) =>
          method === 'eth_getTransactionReceipt' ||
          (method === 'eth_getBlockReceipts' && Number(params[0]) === 56)
            ? refusal('nope')
            : undefined,
        ),
        dropLogs((_, log) => log.logIndex === '0x0'),
      ),
      WHOLE,
    ],
  ])('%s', async ([, intercept, options, more], { expect }) => {
    using node = await replayNode(blocks, { intercept, chainId: STRICT_CHAIN, ...more })
    const space = localLake(node)
    await space.extract(ALL, options)
    expect(await space.logs()).toEqual(chainLogs(blocks, ALL, options?.filter ? undefined : WBTC))
    expect((await space.lake.manifests()).filter(({ doubted }) => doubted)).toEqual([])
  })

  test.for([100, 1000, 1024])(
    '3: cuts replies short at %i logs, even within one block',
    async (cap, { expect }) => {
      const logsOf = (block) =>
        Array(Math.round(cap * (block === 5 ? 1.2 : 0.3))).fill(transfer(WBTC, holder(1), holder(2), block))
      const busy = makeChain({ count: 12, logsOf })
      using node = await replayNode(busy, { intercept: editLogs((logs) => logs.slice(0, cap)) })
      const space = localLake(node)
      await space.extract([0, 11])
      expect(await space.logs()).toEqual(chainLogs(busy, [0, 11]))
      expect(node.callsOf('eth_getBlockReceipts').length).toBeLessThan(6)
    },
  )

  test.for([19, 25, 39])(
    '8: gives block %i from another fork once, valid in itself',
    async (number, { expect }) => {
      const orphan = makeChain({ fork: (block) => (block === number ? 'b' : '') })[number]
      const intercept = anyOf(
        atFirst(
          1,
          editAt('eth_getBlockByNumber', number, () => orphan.block),
        ),
        atFirst(
          1,
          editAt('eth_getBlockReceipts', number, () => orphan.receipts),
        ),
      )
      using node = await replayNode(blocks, { intercept })
      const space = localLake(node)
      await space.extract([0, 39], WHOLE)
      expect(await space.logs()).toEqual(chainLogs(blocks, [0, 39]))
      expect((await space.lake.manifests()).map(({ lastBlockHash }) => lastBlockHash).sort()).toEqual(
        [19, 39].map((last) => blocks[last].block.hash).sort(),
      )
    },
  )

  test('1: lags far from the head, for requests too narrow to carry a header', async ({ expect }) => {
    const long = makeChain({
      count: 700,
      logsOf: (block) => Array(block < 200 ? 3 : 0).fill(transfer(WBTC, holder(1), holder(2), block)),
    })
    const intercept = atFirst(
      1,
      onLogs(([from]) => (from === 100 ? { result: [] } : undefined)),
    )
    using node = await replayNode(long, { intercept })
    const space = localLake(node)
    await space.extract([0, 199], { innerRequestSize: 10, chunkSize: 200 })
    expect(await space.logs()).toEqual(chainLogs(long, [0, 199]))
  })

  test('is caught, and another endpoint gives the logs without any proving', async ({ expect }) => {
    using liar = await replayNode(blocks, { intercept: dropLogs(() => true) })
    using sound = await replayNode(blocks)
    const space = localLake([liar, sound])
    await space.extract(ALL)
    expect(await space.logs()).toEqual(chainLogs(blocks, ALL, WBTC))
    expect(sound.callsOf('eth_getBlockReceipts').length).toBeLessThan(5)
  })
})

describe.concurrent('the job stops and names the blocks when a node', () => {
  const isOld = (call) => blockOf(call) < 30
  test.for([
    [
      '2: has pruned its old receipts, and gives no logs for them',
      anyOf(
        dropLogs((block) => block < 30),
        (call) =>
          call.method === 'eth_getTransactionReceipt' ||
          (call.method === 'eth_getBlockReceipts' && isOld(call))
            ? { result: null }
            : undefined,
      ),
      {},
      /Blocks 0 to 59 of logs are missing: .* null for block 1.*use an archive node/,
    ],
    [
      '2: has no old blocks, and gives no logs for them',
      anyOf(
        dropLogs((block) => block < 30),
        on('eth_getBlockByNumber', (call) => (isOld(call) ? { result: null } : undefined)),
      ),
      {},
      /Blocks 0 to 59 of logs are missing: .*does not have block 0/,
    ],
    [
      '4: never has one block',
      editAt('eth_getBlockByNumber', 25, () => null),
      WHOLE,
      /Blocks 20 to 59 .*does not have block 25/,
    ],
    [
      'leaves a log out of its receipts too',
      anyOf(
        dropLogs((_, log) => log.logIndex === '0x0'),
        editReceipts((receipt) => ({ ...receipt, logs: receipt.logs.slice(1) })),
      ),
      {},
      /Blocks 0 to 59 of logs are missing: .*fails its receipts-root check/,
    ],
    [
      'has no receipts, and no logs for a block whose bloom has some',
      anyOf(
        withoutReceipts,
        dropLogs((block) => block === 25),
      ),
      WHOLE,
      /Blocks 20 to 59 of logs are missing: block 25 fails its bloom check/,
    ],
    [
      '8: keeps giving a block from another fork',
      editAt('eth_getBlockByNumber', 24, (block) => sealed({ ...block, parentHash: word(1) })),
      { datasets: ['blocks'], ...WHOLE },
      /Blocks 20 to 59 of blocks are missing: block 24 does not follow/,
    ],
    [
      '13: fails to trace a transaction, inside a success',
      anyOf(
        on('trace_block', ({ method }) => notFound(method)),
        on('debug_traceBlockByNumber', () => ({ result: [{ error: 'execution timeout' }] })),
      ),
      { datasets: ['traces'], ...WHOLE },
      /Blocks 0 to 59 of traces are missing: transaction 0 was not traced: "execution timeout"/,
    ],
    [
      '13: gives only the reward',
      on('trace_block', () => ({
        result: [{ type: 'reward', action: { author: OTHER }, traceAddress: [], subtraces: 0 }],
      })),
      { datasets: ['traces'], ...WHOLE },
      /Blocks 0 to 59 of traces are missing: the traces of block 1 stop at transaction 0 of 1/,
    ],
  ])('%s', async ([, intercept, options, message], { expect }) => {
    using node = await replayNode(blocks, { intercept, chainId: STRICT_CHAIN })
    await expect(localLake(node).extract(ALL, options)).rejects.toThrow(message)
  })

  test('is caught in a job too long to prove unasked, and what it gave before is fetched again', async ({
    expect,
  }) => {
    const long = makeChain({
      count: 12_000,
      logsOf: (block) => (block % 2 === 1 ? [transfer(WBTC, holder(1), holder(2), block)] : []),
    })
    const range = [1, 11_999]
    using node = await replayNode(long, { intercept: dropLogs((block) => block > 6000 || block === 101) })
    const space = localLake(node)
    const options = { chunkSize: 1000, innerRequestSize: 999 }
    await expect(space.extract(range, options)).rejects.toThrow(
      /Blocks 1 to 11999 of logs are missing: .*caught.*--prove/,
    )
    const manifests = await space.lake.manifests()
    expect(manifests.length).toBeGreaterThan(4)
    expect(manifests.filter(({ doubted }) => !doubted)).toEqual([])
    node.intercept = undefined
    await space.extract(range, options)
    expect((await space.logs()).map((row) => row.block_number)).toEqual(
      logsIn(long).map((log) => Number(log.blockNumber)),
    )
  })
})
