import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest'
import {
  APPROVAL,
  BOTH,
  holder,
  idsOf,
  logsIn,
  makeChain,
  OTHER,
  TRANSFER,
  timeOf,
  transfer,
  WBTC,
  word,
} from './support/chain.js'
import { replayNode } from './support/replay-node.js'
import { duck, rangesOf, workspace } from './support/workspace.js'

const blocks = makeChain({ count: 120 })
let node
let space
beforeAll(async () => {
  node = await replayNode(blocks, { finalized: 99 })
})
afterAll(() => node[Symbol.dispose]())
beforeEach(() => {
  space = workspace({ RPC_URL: node.url })
  node.calls = []
  node.intercept = undefined
})

describe("cryo's block syntax", () => {
  test.each([
    [
      '-b 10:35 -c 10',
      [
        [10, 19],
        [20, 29],
        [30, 34],
      ],
      25,
    ],
    [
      '-b 5:38 -c 10 -a',
      [
        [10, 19],
        [20, 29],
      ],
      20,
    ],
    ['-b -5:latest', [[95, 99]], 5],
    ['-b 97:', [[97, 99]], 3],
    [
      '-b 3 7:+2 5:9',
      [
        [3, 3],
        [5, 6],
        [7, 8],
      ],
      5,
    ],
    [
      '-b 0:50:10 5:30:10',
      [
        [0, 40],
        [5, 25],
      ],
      8,
    ],
    [`--timestamps ${timeOf(20)}:+2m`, [[20, 29]], 10],
    [`--timestamps ${timeOf(20) + 5}`, [[20, 20]], 1],
    ['--timestamps -1m:latest', [[94, 99]], 6],
  ])('%s', async (flags, ranges, rows) => {
    await space.run(`extract blocks ${flags}`)
    expect(rangesOf(space.files())).toEqual(ranges)
    expect(await space.read('blocks/all/*.parquet')).toHaveLength(rows)
  })

  test('takes block numbers from a Parquet file', async () => {
    await duck(`COPY (SELECT unnest([8, 4, 8, 61]) AS height) TO '${space.folder}/pick.parquet'`)
    await space.run('extract blocks -b pick.parquet:height')
    expect((await space.read('blocks/all/*.parquet')).map((row) => row.block_number)).toEqual([4, 8, 61])
  })

  test('a sample covers only its own blocks, so a later range fills the rest', async () => {
    await space.run('extract logs -b 0:50:7')
    await space.run('extract logs -b 0:50')
    expect(idsOf(await space.read('logs/all/*.parquet')).sort()).toEqual(idsOf(logsIn(blocks, 0, 49)).sort())
  })
})

describe('filters', () => {
  test('each has its own folder, however it is spelt', async () => {
    const extracted = async (flags) =>
      idsOf(await duck(`FROM '${(await space.run(`extract ${flags} -b 0:30`)).stdout}*.parquet'`))
    const matching = (keep) => idsOf(logsIn(blocks, 0, 29).filter(keep))
    expect(await extracted('eth_logs')).toEqual(matching(Boolean))
    expect(await extracted(`events --contract ${OTHER}`)).toEqual(matching((log) => log.address === OTHER))
    expect(await extracted(`logs --topic0 ${APPROVAL}`)).toEqual(
      matching((log) => log.topics[0] === APPROVAL),
    )
    expect(await extracted(`logs --contract ${WBTC} --topic2 ${holder(3)}`)).toEqual(
      matching((log) => log.address === WBTC && log.topics[2] === word(holder(3))),
    )
    expect(await extracted(`logs --contract ${WBTC} ${OTHER}`)).toEqual(matching(Boolean))
    expect(space.files()).toHaveLength(5)

    node.calls = []
    await extracted(`logs --contract ${OTHER.toUpperCase()},${WBTC} --address ${WBTC}`)
    expect(node.callsOf('eth_getLogs')).toEqual([])
    expect(space.files()).toHaveLength(5)
  })

  test('erc20_transfers leaves out NFTs, and reads addresses from dirty topics', async () => {
    const dirty = {
      ...transfer(OTHER, holder(1), holder(2), 2n ** 256n - 1n),
      topics: [TRANSFER, `0xff${word(holder(1)).slice(4)}`, word(holder(2))],
    }
    const nft = { address: OTHER, topics: [TRANSFER, word(1), word(2), word(3)], data: '0x' }
    using odd = await replayNode(makeChain({ count: 1, logsOf: () => [nft, dirty] }))
    await space.run(`extract erc20_transfers -r ${odd.url}`)
    expect(await space.read('erc20_transfers/all/*.parquet')).toMatchObject([
      { log_index: 1, from_address: holder(1), value_string: `${2n ** 256n - 1n}` },
    ])
  })
})

describe('block times', () => {
  /** Those asked for the rows, as the closing line counts them, less the two that every run begins with. */
  function headersAsked({ stderr }) {
    const [all, forChecks] = [...stderr.matchAll(/eth_getBlockByNumber (\d+)/g)].map(([, calls]) =>
      Number(calls),
    )
    expect(all).toBe(node.callsOf('eth_getBlockByNumber').length)
    return all - forChecks - 2
  }

  test('cost no header when logs carry them', async () => {
    expect(headersAsked(await space.run(`extract logs -b 0:30 ${BOTH}`))).toBe(0)
  })

  test.each([[undefined], ['0x0'], [null]])(
    'come from headers, once a block, when logs give %s',
    async (blockTimestamp) => {
      node.intercept = ({ method }, answer) =>
        method === 'eth_getLogs' ? { result: answer().map((log) => ({ ...log, blockTimestamp })) } : undefined
      const result = await space.run(`extract logs -b 1:10 ${BOTH}`)
      const rows = await space.read('logs/*/*.parquet')
      expect(rows.map((row) => row.block_timestamp)).toEqual(
        logsIn(blocks, 1, 9).map((log) => Number(log.blockTimestamp)),
      )
      expect(headersAsked(result)).toBe([1, 2, 4, 5, 7, 8].length)
    },
  )
})

describe('exports', () => {
  const exported = async (flags) => {
    const folder = (await space.run(`extract ${flags}`)).stdout
    return join(folder, space.files(/./, folder)[0])
  }
  const value = 2n ** 200n + 1n

  test('CSV, JSON and --hex hold the same values, and are not coverage', async () => {
    const [csv, json, hex] = [
      await exported('txs -b 1:3 --csv'),
      await exported('txs -b 1:3 --json'),
      await exported('txs -b 1:3 --hex'),
    ]
    expect(csv).toMatch(/network_1337__transactions__00000001_to_00000002\.csv$/)
    const expected = {
      block_hash: blocks[1].block.hash,
      input: '0x00ff',
      value_binary: word(value),
      value_string: `${value}`,
      max_fee_per_gas: null,
    }
    expect((await duck(`FROM read_csv('${csv}', all_varchar = true)`))[0]).toMatchObject({
      ...expected,
      success: 'true',
      gas_used: '21000',
    })
    expect(JSON.parse(readFileSync(json, 'utf8'))[0]).toMatchObject({
      ...expected,
      success: true,
      gas_used: 21000,
    })
    const [row] = await duck(`SELECT *, typeof(input) AS type FROM '${hex}'`)
    expect(row).toMatchObject({ ...expected, type: 'VARCHAR' })
    expect(row).not.toHaveProperty('r')
    expect((await space.status()).folders).toEqual([])
  })

  test('are valid when empty', async () => {
    expect(readFileSync(await exported('logs -b 3 --json'), 'utf8')).toBe('[]\n')
    expect(readFileSync(await exported('logs -b 3 --csv --columns block_number data'), 'utf8')).toBe(
      'block_number,data\n',
    )
    expect(await duck(`FROM '${await exported('logs -b 3 --hex')}'`)).toEqual([])
  })

  test('follow the column flags', async () => {
    const columns = async (flags) => Object.keys((await duck(`FROM '${await exported(flags)}'`))[0])
    expect(await columns('txs -b 1 --columns value nonce --u256-types string f32')).toEqual([
      'value_f32',
      'value_string',
      'nonce',
    ])
    expect(node.callsOf('eth_getBlockReceipts')).toEqual([])
    const blockColumns = await columns('blocks -b 1 -i parent_hash -e author extra_data')
    expect(blockColumns).toContain('parent_hash')
    expect(blockColumns).not.toContain('author')
    // The lake has every column, so adding one needs no export.
    expect(await exported('blocks -b 1 -i all')).toContain('lake/blocks/all/')
  })

  test('refuse to wrap an integer', async () => {
    const result = await space.attempt('extract txs -b 1 --u256-types u64')
    expect(result).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining(`${value} does not fit value_u64`),
    })
    expect(space.files(/\.(parquet|tmp)$/)).toEqual([])
  })

  test('sort each file on request', async () => {
    const rows = await duck(`FROM '${await exported('erc20_transfers -b 0:30 -s erc20 value_f64')}'`)
    await space.run('extract erc20_transfers -b 0:30')
    expect(rows).toEqual(
      await duck(`FROM '${space.lake}/erc20_transfers/all/*.parquet' ORDER BY erc20, value_f64`),
    )
  })

  test('are skipped when they exist, and give way when they grow', async () => {
    const path = await exported('logs -b 0:10 --csv')
    const written = statSync(path).mtimeMs
    await exported('logs -b 0:10 --csv')
    expect(statSync(path).mtimeMs).toBe(written)
    await exported('logs -b 0:20 --csv')
    expect(rangesOf(space.files(/\.csv$/))).toEqual([[0, 19]])
  })
})

test("--raw keeps the node's replies beside each file, even for blocks that were already there", async () => {
  await space.run(`extract logs -b 0:20 -c 10 ${BOTH}`)
  await space.run(`extract logs -b 0:20 -c 10 --raw ${BOTH}`)
  const raws = space.files(/\.raw\.jsonl\.gz$/)
  expect(raws.map((name) => name.replace('.raw.jsonl.gz', '.parquet'))).toEqual(space.files())
  const lines = gunzipSync(readFileSync(join(space.lake, raws[1])))
    .toString()
    .trim()
    .split('\n')
  expect(lines.flatMap((line) => JSON.parse(line).reply.result)).toEqual(logsIn(blocks, 10, 19))
})

test('--dry shows the plan and writes nothing', async () => {
  const { stdout } = await space.run('extract txs -b 0:25 -c 10 -d -l 5')
  expect(stdout).toContain('transactions, blocks 0 to 24: 25 blocks, 3 files, about 50 calls and 10 s')
  expect(space.files(/./, space.folder)).toEqual([])
})

test.each(['-o', '--output-dir', '--output'])('%s names the lake', async (flag) => {
  await space.run(`extract blocks -b 0:2 ${flag} out`)
  expect(space.files(/\.parquet$/, space.folder)).toEqual([
    'out/blocks/all/network_1337__blocks__00000000_to_00000001.parquet',
  ])
})

test('datasets that are read block by block share their calls', async () => {
  await space.run('extract blocks_and_transactions receipts logs -b 1:11')
  // The last is the block after, which shows that the chain went on from these.
  expect(node.callsOf('eth_getBlockByNumber').filter(({ params }) => Number(params[0]) > 0)).toHaveLength(11)
  // Three blocks are empty, and need no receipts.
  expect(node.callsOf('eth_getBlockReceipts')).toHaveLength(7)
})

test('the pacing flags bound range, concurrency and connections', async () => {
  let [active, peak] = [0, 0]
  node.intercept = async ({ method }) => {
    if (method !== 'eth_getLogs') return
    peak = Math.max(peak, ++active)
    await new Promise((resolve) => setTimeout(resolve, 20))
    active--
  }
  await space.run(`extract logs -b 0:100 ${BOTH} --inner-request-size 4 --max-concurrent-requests 3`)
  expect(node.callsOf('eth_getLogs').map(({ range }) => range[1] - range[0] + 1)).toEqual(Array(25).fill(4))
  expect(peak).toBeLessThanOrEqual(3)
  expect(peak).toBeGreaterThan(1)
  expect(new Set(node.calls.map(({ socket }) => socket)).size).toBeLessThanOrEqual(6)
})

test('--requests-per-second is never exceeded', async () => {
  const started = Date.now()
  await space.run('extract blocks -b 0:30 -l 15')
  // A slow machine can only make this more true.
  expect(Date.now() - started).toBeGreaterThan(((node.calls.length - 1) / 15) * 1000)
})

describe('finality', () => {
  const noTag = ({ params }) =>
    params[0] === 'finalized' ? { error: { code: -32000, message: 'finalized block not found' } } : undefined

  test('an explicit range past it stores what is final, and fails naming the rest', async () => {
    const result = await space.attempt('extract blocks -b 95:105')
    expect(result).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('Blocks 100 to 104 were left out'),
    })
    expect(rangesOf(space.files())).toEqual([[95, 99]])
  })

  test.each([
    ['5', 99],
    ['30', 89],
  ])('--reorg-buffer %s never passes finalized', async (buffer, last) => {
    await space.run(`extract blocks -b 85: --reorg-buffer ${buffer}`)
    expect(rangesOf(space.files())).toEqual([[85, last]])
  })

  test('without the tag it is 7,200 blocks behind the head, or --reorg-buffer', async () => {
    using long = await replayNode(makeChain({ count: 7210, logsOf: () => [] }), { intercept: noTag })
    await space.run(`extract logs -r ${long.url}`)
    await space.run(`extract logs -b 7200: --reorg-buffer 4 -r ${long.url}`)
    expect(rangesOf(space.files())).toEqual([
      [0, 9],
      [7200, 7205],
    ])
  })

  test('a chain with no final block is not a success', async () => {
    node.intercept = noTag
    for (const command of ['extract logs', 'run']) expect((await space.attempt(command)).exitCode).toBe(1)
    expect(space.files(/./, space.folder)).toEqual([])
  })
})
