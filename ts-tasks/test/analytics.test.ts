/** The marts against the demo chain itself, built up the way a user would: from mid-history, in pieces, out of order. */
import { createPublicClient, erc20Abi, formatUnits, http, parseAbi, zeroAddress } from 'viem'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { FEEDS, MULTICALL3, UNISWAP_V4, WBTC_CONTRACTS } from '../src/config/mainnet.js'
import { DEMO, ENTITIES, madeUpAddress } from '../src/devnet/cast.js'
import { LAST_BLOCK, timeOf } from '../src/devnet/clock.js'
import { startDemoChain } from '../src/devnet/demo-chain.js'
import { ROTATION_BLOCK } from '../src/devnet/story/prices.js'
import { WBTC } from './support/chain.js'
import { storedTrades, tradesIn } from './support/chain-truth.js'
import { startClickHouse, startProxy } from './support/servers.js'
import { workspace } from './support/workspace.js'

const ABI = parseAbi([
  'function token0() view returns (address)',
  'function token1() view returns (address)',
  'function latestRoundData() view returns (uint80, int256, uint256, uint256, uint80)',
  'function getMerchants() view returns (address[])',
  'function getMintRequestsLength() view returns (uint256)',
  'function getBurnRequestsLength() view returns (uint256)',
  'function getMintRequest(uint256) view returns (uint256, address, uint256, string, string, uint256, string, bytes32)',
  'function getBurnRequest(uint256) view returns (uint256, address, uint256, string, string, uint256, string, bytes32)',
  'event Initialize(bytes32 indexed id, address indexed currency0, address indexed currency1, uint24 fee, int24 spacing, address hooks, uint160 price, int24 tick)',
  'event Arbitrage(address indexed profitToken, uint256 profit)',
])
const TOKENS = { WBTC, DEMO: DEMO.secondToken }
const dayOf = (block) => new Date(1000 * timeOf(Number(block))).toISOString().slice(0, 10)

let [chain, client, clickhouse] = []
beforeAll(async () => {
  chain = await startDemoChain()
  client = createPublicClient({ transport: http(chain.url.href, { batch: true }) })
  clickhouse = await startClickHouse()
})
afterAll(async () => {
  await chain[Symbol.asyncDispose]()
  await clickhouse[Symbol.asyncDispose]()
})

const read = (address, functionName, block, ...args) =>
  client.readContract({ address, abi: [...ABI, ...erc20Abi], functionName, args, blockNumber: BigInt(block) })
const events = (address, eventName) =>
  client.getContractEvents({ address, abi: [...ABI, ...erc20Abi], eventName, fromBlock: 0n })
const answerOf = async (feed, block) => Number((await read(FEEDS[feed], 'latestRoundData', block))[1]) / 1e8

/** Records the calls that pass. `meddle` may change each. */
async function watchedNode(meddle = (_call) => {}) {
  const calls = []
  const proxy = await startProxy(chain.url.origin, (request) => {
    const body = JSON.parse(request.body)
    for (const call of [body].flat()) {
      calls.push(structuredClone(call))
      meddle(call)
    }
    request.body = JSON.stringify(body)
  })
  return { ...proxy, calls }
}

async function expectBalances(space, token, block, blocks) {
  const transfers = (await events(TOKENS[token], 'Transfer')).filter((log) => blocks(Number(log.blockNumber)))
  const rows = await space.query(
    `SELECT address, balance_raw FROM analytics.token_balances WHERE token = '${token}'`,
  )
  const stored = new Map(rows.map(({ address, balance_raw }) => [address, balance_raw]))
  const parties = transfers.flatMap(({ args }) => [args.from.toLowerCase(), args.to.toLowerCase()])
  const addresses = [...new Set([...parties, ...stored.keys()])].filter((address) => address !== zeroAddress)
  expect(addresses.length).toBeGreaterThan(10)
  const balances = await Promise.all(
    addresses.map((address) => read(TOKENS[token], 'balanceOf', block, address)),
  )
  expect(stored).toEqual(
    new Map(addresses.map((each, i) => [each, `${balances[i]}`]).filter(([, raw]) => raw !== '0')),
  )
}

async function expectPrices(space, where = '1') {
  const rows = await space.query(`SELECT block_number, any(price_usd) AS price FROM analytics.token_transfers
    WHERE token = 'WBTC' AND ${where} GROUP BY block_number`)
  expect(rows.length).toBeGreaterThan(50)
  const check = async ({ block_number: block, price }) =>
    expect(price, `block ${block}`).toBeCloseTo(
      (await answerOf('WBTC/BTC', block)) * (await answerOf('BTC/USD', block)),
      6,
    )
  await Promise.all(rows.map(check))
}

async function expectRequests(space, block) {
  const STATUSES = { approved: 'confirmed', canceled: 'cancelled' }
  const expected = []
  for (const kind of ['Burn', 'Mint']) {
    const ask = (name, ...args) => read(WBTC_CONTRACTS.wbtc_factory, `get${kind}${name}`, block, ...args)
    for (let nonce = 0; nonce < (await ask('RequestsLength')); nonce++) {
      const [, merchant, amount, btcAddress, txid, time, status] = await ask('Request', BigInt(nonce))
      const fields = [merchant.toLowerCase(), formatUnits(amount, 8), btcAddress, txid, Number(time)]
      expected.push([kind.toLowerCase(), `${nonce}`, ...fields, STATUSES[status] ?? status])
    }
  }
  const rows = await space.query(`SELECT kind, nonce, merchant, amount, btc_address, btc_txid,
    toUnixTimestamp(requested_at), status FROM analytics.wbtc_requests ORDER BY kind, nonce`)
  expect(rows.map(Object.values)).toEqual(expected)
  const active = await space.query('SELECT merchant FROM analytics.wbtc_merchants WHERE is_active ORDER BY 1')
  const merchants = await read(WBTC_CONTRACTS.wbtc_members, 'getMerchants', block)
  expect(active.map(({ merchant }) => merchant)).toEqual(merchants.map((each) => each.toLowerCase()).sort())
}

/** Floats are rounded, since their sums depend on the order of the rows. */
async function contentsOf(space) {
  const models = await space.query(`SELECT table, groupArray(if(type LIKE '%Float64%',
    concat('toFloat32(', name, ')'), concat('"', name, '"'))) AS columns
    FROM system.columns WHERE database = 'analytics' AND NOT startsWith(table, '_') GROUP BY table`)
  const sums = models.map(
    ({ table, columns }) =>
      `SELECT '${table}' AS model, count() AS rows, sum(sipHash64(tuple(${columns}))) AS hash FROM analytics.${table}`,
  )
  return space.query(`SELECT * FROM (${sums.join(' UNION ALL ')}) ORDER BY model`)
}

describe('from mid-history, with a second token added later, and an older range after a gap', () => {
  const isCovered = (block) => (block >= 100 && block < 300) || block >= 700
  let [space, node] = []
  const logFilters = () =>
    node.calls.filter(({ method }) => method === 'eth_getLogs').map(({ params }) => params[0])
  beforeAll(async () => {
    node = await watchedNode()
    space = workspace({ RPC_URL: node.url, ...clickhouse.settings })
  })
  afterAll(() => node[Symbol.dispose]())

  test('--only token asks nothing of the pools, and still has balances and the earlier requests', async () => {
    await space.run('run -b 700:1150 --only token')
    const asked = logFilters().flatMap(({ address }) => address)
    expect(
      asked.filter((each) => [UNISWAP_V4.poolManager, ...Object.values(chain.pools)].includes(each)),
    ).toEqual([])
    expect(node.calls.filter(({ method }) => method === 'eth_getTransactionReceipt')).toEqual([])
    expect(
      node.calls.filter(({ params }) => params?.[0]?.to === MULTICALL3 && params[1].blockHash).length,
    ).toBeGreaterThan(2)
    await expectBalances(space, 'WBTC', 1149, (block) => block >= 700 && block < 1150)
    await expectRequests(space, 1149)
    expect(await space.query('SELECT is_partial, unknown_balances FROM analytics.token_holders')).toEqual([
      { is_partial: true, unknown_balances: '0' },
    ])
    expect((await space.run('verify')).stdout).toBe('No problem found')
  })

  test('a token added later has its pools backfilled alone, and nothing is scanned from genesis', async () => {
    await space.run('run -b 700:1200')
    space.write(
      'ethlake.yaml',
      `tokens: [WBTC, {address: ${DEMO.secondToken}, price_feed: ${madeUpAddress('feed with no code')}}]`,
    )
    const before = logFilters()
    await space.run('run -b 1100:1210')
    // The new feed has been sought in fewer blocks, which takes nothing from the others.
    await expectPrices(space)
    const backfills = logFilters()
      .slice(before.length)
      .filter(({ fromBlock }) => Number(fromBlock) < 1200)
    const known = new Set(before.flatMap(({ address }) => address))
    expect(backfills.flatMap(({ address }) => address).length).toBeGreaterThan(1)
    expect(backfills.flatMap(({ address }) => address).filter((address) => known.has(address))).toEqual([])
    expect(Math.min(...logFilters().map(({ fromBlock }) => Number(fromBlock)))).toBe(700)
  })

  test('incremental builds equal a full refresh', async () => {
    // Earlier blocks, then later ones into a new bucket, and then some within it.
    for (const flags of [' -b 100:300 700:1100', ' -b 1210:2050', '']) await space.run(`run${flags}`)
    const lastRebuiltFrom = `SELECT argMax(bucket, (build_id, -bucket)) FROM merge(analytics, '^_int_holdings__')`
    expect(await space.value(lastRebuiltFrom)).toBe(2)
    const incremental = await contentsOf(space)
    expect(incremental.filter(({ model, rows }) => rows === '0' && model !== 'stg_erc20_transfers')).toEqual(
      [],
    )
    await space.run('transform --full-refresh')
    expect(await contentsOf(space)).toEqual(incremental)
    expect((await space.run('run')).stderr).toContain('The models are up to date')
  })

  test.each(Object.keys(TOKENS))(
    'every balance of %s equals balanceOf, now and at the end of each day',
    async (token) => {
      await expectBalances(space, token, LAST_BLOCK, isCovered)
      const days = await space.query(
        `SELECT day, last_block, supply_raw FROM analytics.daily_supply WHERE token = '${token}'`,
      )
      expect(days).toHaveLength(17)
      for (const { last_block, supply_raw } of days)
        expect(supply_raw).toBe(`${await read(TOKENS[token], 'totalSupply', last_block)}`)
      const rows = await space.query(
        `SELECT address, day, balance_raw FROM analytics.daily_balances WHERE token = '${token}'`,
      )
      expect(rows.length).toBeGreaterThan(50)
      const endOf = (day) => days.find((each) => each.day === day).last_block
      const balances = await Promise.all(
        rows.map(({ address, day }) => read(TOKENS[token], 'balanceOf', endOf(day), address)),
      )
      expect(rows.map(({ balance_raw }) => balance_raw)).toEqual(balances.map(String))
    },
  )

  test('volume leaves out mints, burns, their deposits and transfers of zero, and the ends of a range are partial days', async () => {
    const burns = new Set(
      (await events(WBTC, 'Transfer'))
        .filter(({ args }) => args.to === zeroAddress)
        .map((log) => log.transactionHash),
    )
    const moves = (await events(WBTC, 'Transfer')).filter(
      ({ blockNumber, args }) => isCovered(blockNumber) && args.value > 0n,
    )
    const expected = [...Map.groupBy(moves, ({ blockNumber }) => dayOf(blockNumber))].map(([day, logs]) => {
      const ordinary = logs.filter(
        ({ args, transactionHash }) => args.from !== zeroAddress && !burns.has(transactionHash),
      )
      const parties = new Set(
        logs.flatMap(({ args }) => [args.from, args.to]).filter((each) => each !== zeroAddress),
      )
      return {
        day,
        transfers: `${ordinary.length}`,
        volume: formatUnits(
          ordinary.reduce((total, { args }) => total + args.value, 0n),
          8,
        ),
        active_addresses: `${parties.size}`,
        is_partial_day: [100, 299, 700, LAST_BLOCK].map(dayOf).includes(day),
      }
    })
    const columns = Object.keys(expected[0])
    expect(
      await space.query(`SELECT ${columns} FROM analytics.daily_activity WHERE token = 'WBTC' ORDER BY day`),
    ).toEqual(expected)
  })

  test("an entity's net flow is the change in its addresses' balances", async () => {
    const held = async (block) =>
      (await read(WBTC, 'balanceOf', block, ENTITIES.binanceHot)) +
      (await read(WBTC, 'balanceOf', block, ENTITIES.binanceCold))
    const where = `token = 'WBTC' AND entity = 'Binance' AND day >= '${dayOf(700)}'`
    expect(await space.value(`SELECT sum(net_flow) FROM analytics.entity_flows WHERE ${where}`)).toBe(
      formatUnits((await held(LAST_BLOCK)) - (await held(699)), 8),
    )
  })

  test('each transfer has the price that the proxies gave at its block, through a change of aggregator', () =>
    expectPrices(space))

  test('requests and merchants equal the state of the contracts', () => expectRequests(space, LAST_BLOCK))

  test('trades are the swaps of the pools that their factories vouch for, and of no look-alike', async () => {
    const pools = new Map()
    for (const { args } of await events(UNISWAP_V4.poolManager, 'Initialize'))
      pools.set(args.id, [args.currency0, args.currency1])
    for (const pool of Object.values(chain.pools).filter((each) => each.length === 42))
      pools.set(pool, [await read(pool, 'token0', LAST_BLOCK), await read(pool, 'token1', LAST_BLOCK)])
    for (const [pool, tokens] of pools)
      pools.set(
        pool,
        tokens.map((token) => token.toLowerCase()),
      )
    const logs = (await client.getLogs({ fromBlock: 0n })).filter(({ blockNumber }) => isCovered(blockNumber))
    expect(tradesIn(logs, new Map([[chain.pools.lookAlike, []]])).length).toBeGreaterThan(0)
    const counted = [...pools].filter(
      ([pool, tokens]) =>
        pool !== chain.pools.lookAlike && tokens.some((token) => Object.values(TOKENS).includes(token)),
    )
    expect(await storedTrades(space)).toEqual(tradesIn(logs, new Map(counted)))
    const unfinished =
      "SELECT count() FROM analytics.dex_trades WHERE tx_from IS NULL OR (amount_usd IS NULL AND market NOT LIKE '%img%')"
    expect(await space.value(unfinished)).toBe('0')
  })

  test('cycles are those that the arbitrageurs made, with the profit that they measured', async () => {
    const made = (await events([DEMO.arbitrageur, DEMO.secondTokenArbitrageur], 'Arbitrage')).filter(
      ({ blockNumber }) => isCovered(blockNumber),
    )
    const rows = await space.query(`SELECT transaction_hash, profit_token_address, profit_amount_raw
      FROM analytics.dex_arbitrages ORDER BY block_number, log_index`)
    expect(rows.map(Object.values)).toEqual(
      made.map(({ transactionHash, args }) => [
        transactionHash,
        args.profitToken.toLowerCase(),
        `${args.profit}`,
      ]),
    )
    const kinds = await space.query('SELECT DISTINCT token, legs FROM analytics.dex_arbitrages')
    expect(kinds).toEqual(
      expect.arrayContaining([
        { token: 'WBTC', legs: '2' },
        { token: 'WBTC', legs: '3' },
        { token: 'DEMO', legs: '2' },
      ]),
    )
  })

  test("a token with no feed is priced by its trades, and reaches every mart that is not WBTC's own", async () => {
    const marts = await space.query(`SELECT table FROM system.columns
      WHERE database = 'analytics' AND name = 'token' AND NOT match(table, '^(_|int_|whale_moves)')`)
    const counts = marts.map(
      ({ table }) =>
        `SELECT '${table}' AS mart, count() AS rows FROM analytics.${table} WHERE token = 'DEMO'`,
    )
    expect(marts.length).toBeGreaterThan(12)
    expect(await space.query(`SELECT * FROM (${counts.join(' UNION ALL ')}) WHERE rows = 0`)).toEqual([])
    expect(
      await space.query(
        "SELECT DISTINCT price_source FROM analytics.token_transfers WHERE token = 'DEMO' AND block_number > 1000",
      ),
    ).toEqual([{ price_source: 'market' }])
  })
})

const pruning = (call) => {
  const [, at] = call.params ?? []
  if (call.method === 'eth_call' && typeof at === 'string' && Number(at) < LAST_BLOCK - 64)
    call.method = 'eth_absent'
}

test("on a pruned node, a quiet feed's opening answer comes with its first log", {
  tags: ['extended'],
}, async () => {
  using node = await watchedNode(pruning)
  const space = workspace({ RPC_URL: node.url })
  await space.run('run -b 1910:2000 --only token')
  expect(await space.value('SELECT count(price_usd) FROM analytics.token_transfers')).toBe('0')
  await space.run('run --only token')
  await expectPrices(space)
})

test('a pruned node with no receipts gives a first dashboard, and what is pending or lost comes with the next run', async () => {
  let hasReceipts = false
  using node = await watchedNode((call) => {
    pruning(call)
    if (call.method.includes('Receipt') && !hasReceipts) call.method = 'eth_absent'
  })
  const space = workspace({ RPC_URL: node.url })
  const first = ROTATION_BLOCK + 300
  const { exitCode, stderr } = await space.attempt(`run -b ${first}:`)
  expect(stderr).toMatch(
    /The dashboard is at (.|\n)*Error: The receipts of swaps in blocks 1550 to 2170 are missing/,
  )
  expect(exitCode).toBe(1)
  expect(await space.value('SELECT pending_receipt_blocks FROM analytics.pipeline_health')).toBe(
    `${LAST_BLOCK - first + 1}`,
  )
  expect(await space.value('SELECT count() > 100 AND count(tx_from) = 0 FROM analytics.dex_trades')).toBe(1)

  hasReceipts = true
  for (const file of space.files(/^(contract_reads|pools).*parquet$/))
    space.write(`.ethlake/lake/${file}`, 'cut short')
  await space.run('run')
  expect(await space.value('SELECT pending_receipt_blocks FROM analytics.pipeline_health')).toBe('0')
  expect(
    await space.value('SELECT count() > 100 AND count(tx_from) = count() FROM analytics.dex_trades'),
  ).toBe(1)
  await expectBalances(space, 'WBTC', LAST_BLOCK, (block) => block >= first)
  await expectPrices(space)
})
