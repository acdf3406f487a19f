import { createPublicClient, erc20Abi, http, parseAbi, parseEventLogs, zeroAddress } from 'viem'
import { afterAll, beforeAll, expect, test } from 'vitest'
import {
  FACTORIES,
  FEEDS,
  MULTICALL3,
  QUOTES,
  UNISWAP_V4,
  WBTC,
  WBTC_CONTRACTS,
} from '../src/config/mainnet.js'
import { DEMO, JUNK_SYMBOL, MALFORMED_TXID, MERCHANTS } from '../src/devnet/cast.js'
import { timeOf } from '../src/devnet/clock.js'
import { startDemoChain } from '../src/devnet/demo-chain.js'
import { ROTATION_BLOCK } from '../src/devnet/story/prices.js'

const REQUEST = '(uint256, address, uint256, string, string, uint256, string, bytes32)'
const abi = [
  ...erc20Abi,
  ...parseAbi([
    'event Arbitrage(address indexed profitToken, uint256 profit)',
    'event AnswerUpdated(int256 indexed current, uint256 indexed roundId, uint256 updatedAt)',
    'event Swap(address indexed sender, uint256 in0, uint256 in1, uint256 out0, uint256 out1, address indexed to)',
    'event Swap(address indexed sender, address indexed to, int256 amount0, int256 amount1, uint160 sqrtPrice, uint128 liquidity, int24 tick)',
    'event Swap(bytes32 indexed id, address indexed sender, int128 amount0, int128 amount1, uint160 sqrtPrice, uint128 liquidity, int24 tick, uint24 fee)',
    'event Mint(address indexed to, uint256 amount)',
    'event Burn(address indexed burner, uint256 value)',
    'event MintConfirmed(uint256 indexed nonce, address indexed requester, uint256 amount, string btcAddress, string btcTxid, uint256 timestamp, bytes32 hash)',
    'event Burned(uint256 indexed nonce, address indexed requester, uint256 amount, string btcAddress, uint256 timestamp, bytes32 hash)',
    'function getPair(address, address) view returns (address)',
    'function poolKeys(bytes25) view returns (address, address, uint24, int24, address)',
    'function getMerchants() view returns (address[])',
    'function getMintRequestsLength() view returns (uint256)',
    'function getBurnRequestsLength() view returns (uint256)',
    `function getMintRequest(uint256) view returns ${REQUEST}`,
    `function getBurnRequest(uint256) view returns ${REQUEST}`,
    'function phaseAggregators(uint16) view returns (address)',
    'function latestRoundData() view returns (uint80, int256, uint256, uint256, uint80)',
  ]),
]

let chain
let client
let logs
beforeAll(async () => {
  chain = await startDemoChain()
  client = createPublicClient({ transport: http(chain.url.href) })
  logs = parseEventLogs({ abi, logs: await client.getLogs({ fromBlock: 0n }) })
})
afterAll(() => chain[Symbol.asyncDispose]())

const read = (address, functionName, args = [], at = {}) =>
  client.readContract({ address, abi, functionName, args, ...at })
const named = (name) => logs.filter(({ eventName }) => eventName === name)
const beside = (log) => logs.filter(({ transactionHash }) => transactionHash === log.transactionHash)
const poolOf = (swap) => swap.args.id ?? swap.address
const swapsIn = (pool) => named('Swap').filter((swap) => poolOf(swap) === pool)
const answerAt = async (feed, blockNumber) =>
  Number((await read(FEEDS[feed], 'latestRoundData', [], { blockNumber }))[1]) / 1e8

test("pools have mainnet's addresses, and all of them trade", async () => {
  expect(chain.pools).toMatchObject({
    v2WbtcWeth: '0xbb2b8038a1640196fbe3e38816f3e67cba72d940',
    v3WbtcWeth005: '0x4585fe77225b41b697c938b018e2ac67ac5a20c0',
    v3WbtcWeth030: '0xcbcdf9626bc03e24f779434178a73a0b4bad62ed',
    v3WbtcUsdc: '0x99ac8ca7087fa4a2a1fb6357269965a2014abc35',
    lateV3WbtcUsdt: '0x56534741cd8b152df6d48adf7ac51f75169a83b2',
    v4EthWbtc: '0x54c72c46df32f2cc455e84e41e191b26ed73a29452cdd3d82f511097af9f427e',
  })
  expect(new Set(named('Swap').map(poolOf))).toEqual(new Set(Object.values(chain.pools)))
  const sushiPair = await read(FACTORIES.sushiswap_v2, 'getPair', [WBTC.address, QUOTES.WETH.address])
  expect(sushiPair.toLowerCase()).toBe(chain.pools.sushiWbtcWeth)
})

test('no transaction reverts, and every day has swaps', async () => {
  const days = new Set()
  for (let number = 0; number <= (await client.getBlockNumber()); number++) {
    const receipts = await chain.call('eth_getBlockReceipts', `0x${number.toString(16)}`)
    expect(receipts.filter(({ status }) => status !== '0x1')).toEqual([])
  }
  for (const { blockTimestamp } of swapsIn(chain.pools.v3WbtcWeth005)) days.add(blockTimestamp / 86_400n)
  expect(days.size).toBe(22)
})

test('old blocks keep their state, by number and by hash', async () => {
  const transfers = named('Transfer').filter(({ address }) => address === WBTC.address)
  for (const blockNumber of [0n, 2n, 500n, 1500n, await client.getBlockNumber()]) {
    const supply = transfers
      .filter((log) => log.blockNumber <= blockNumber)
      .reduce(
        (sum, { args: { from, to, value } }) =>
          sum + (from === zeroAddress ? value : 0n) - (to === zeroAddress ? value : 0n),
        0n,
      )
    const { hash, timestamp } = await client.getBlock({ blockNumber })
    expect(Number(timestamp)).toBe(timeOf(Number(blockNumber)))
    expect(await read(WBTC.address, 'totalSupply', [], { blockNumber })).toBe(supply)
    expect(
      BigInt(await chain.call('eth_call', { to: WBTC.address, data: '0x18160ddd' }, { blockHash: hash })),
    ).toBe(supply)
  }
})

test('mints and burns log as on mainnet, and end in every way', async () => {
  const names = (log) => beside(log).map(({ eventName }) => eventName)
  expect(names(named('MintConfirmed')[0])).toEqual(['Mint', 'Transfer', 'MintConfirmed'])
  expect(names(named('Burned')[0])).toEqual(['Transfer', 'Burn', 'Transfer', 'Burned'])

  async function requests(kind) {
    const length = Number(await read(WBTC_CONTRACTS.wbtc_factory, `get${kind}RequestsLength`))
    return Promise.all(
      Array.from({ length }, (_, nonce) => read(WBTC_CONTRACTS.wbtc_factory, `get${kind}Request`, [nonce])),
    )
  }
  const [mints, burns] = [await requests('Mint'), await requests('Burn')]
  expect(new Set(mints.map((request) => request[6]))).toEqual(
    new Set(['approved', 'rejected', 'canceled', 'pending']),
  )
  expect(new Set(burns.map((request) => request[6]))).toEqual(new Set(['approved', 'pending']))
  expect(mints.map((request) => request[4])).toEqual(expect.arrayContaining(['', MALFORMED_TXID]))
  const merchants = (await read(WBTC_CONTRACTS.wbtc_members, 'getMerchants')).map((address) =>
    address.toLowerCase(),
  )
  expect(Object.values(MERCHANTS).filter((merchant) => !merchants.includes(merchant))).toEqual([
    MERCHANTS.cobo,
  ])
})

test('BTC/USD changes aggregator, and the one out of office is wrong', async () => {
  const rotation = BigInt(ROTATION_BLOCK)
  for (const phase of [1, 2]) {
    const aggregator = (await read(FEEDS['BTC/USD'], 'phaseAggregators', [phase])).toLowerCase()
    const rounds = named('AnswerUpdated').filter(({ address }) => address === aggregator)
    const isInOffice = ({ blockNumber }) => blockNumber >= rotation === (phase === 2)
    const isPlausible = ({ args }) => Math.abs(Number(args.current) / 1e8 - 104_000) < 20_000
    expect(rounds.map(isPlausible)).toEqual(rounds.map(isInOffice))
    expect(rounds.some((round) => !isInOffice(round))).toBe(true)

    const { blockNumber, args } = rounds.findLast(isInOffice)
    const [throughProxy, direct] = await client.multicall({
      contracts: [FEEDS['BTC/USD'], aggregator].map((address) => ({
        address,
        abi,
        functionName: 'latestRoundData',
      })),
      multicallAddress: MULTICALL3,
      blockNumber,
    })
    expect(throughProxy.result.slice(0, 2)).toEqual([(BigInt(phase) << 64n) | args.roundId, args.current])
    expect(direct.error.message).toContain('No access')
  }
})

test('the peg and the reserves each fail for a spell', async () => {
  const failures = { peg: [], reserves: [] }
  for (let block = 50n; block < 2200n; block += 100n) {
    const supply = Number(await read(WBTC.address, 'totalSupply', [], { blockNumber: block })) / 1e8
    if ((await answerAt('WBTC reserves', block)) < supply) failures.reserves.push(block)
    if ((await answerAt('WBTC/BTC', block)) < 0.99) failures.peg.push(block)
  }
  expect(failures).toEqual({ peg: [1450n], reserves: [1350n] })
})

test('a pool stays near the feeds', async () => {
  for (const { args, blockNumber } of swapsIn(chain.pools.v3WbtcUsdc)) {
    const fair = (await answerAt('BTC/USD', blockNumber)) * (await answerAt('WBTC/BTC', blockNumber))
    expect(Math.abs(((Number(args.sqrtPrice) / 2 ** 96) ** 2 * 100) / fair - 1)).toBeLessThan(0.03)
  }
})

test('arbitrage of every kind makes a profit', () => {
  const cycles = named('Arbitrage').filter(({ address }) => address === DEMO.arbitrageur)
  expect(cycles.filter(({ args }) => args.profit === 0n)).toEqual([])
  const kinds = cycles.flatMap((cycle) => {
    const [first] = beside(cycle)
    const pools = beside(cycle)
      .filter(({ eventName }) => eventName === 'Swap')
      .map(poolOf)
    const isFlash = first.args.from?.toLowerCase() === pools.at(-1)
    return [
      `${pools.length} pools`,
      ...(isFlash ? ['flash'] : []),
      ...(pools.includes(chain.pools.v4EthWbtc) ? ['ether'] : []),
    ]
  })
  expect(new Set(kinds)).toEqual(new Set(['2 pools', '3 pools', 'flash', 'ether']))
  expect(named('Arbitrage').some(({ address }) => address === DEMO.secondTokenArbitrageur)).toBe(true)
})

test('the odd cases are there', async () => {
  const key = await read(UNISWAP_V4.positionManager, 'poolKeys', [chain.pools.lateV4Unusual.slice(0, 52)])
  expect(key.slice(2, 4)).toEqual([1750, 35])
  expect(await read(DEMO.junkToken, 'symbol')).toBe(JUNK_SYMBOL)
  expect(swapsIn(chain.pools.v2WbtcWeth).filter(({ args }) => args.in0 > 0 && args.in1 > 0)).toHaveLength(1)
  expect(
    swapsIn(chain.pools.lateV4Hooked).filter(({ args }) => args.amount0 === 0n && args.amount1 === 0n),
  ).toHaveLength(1)
  expect(named('Transfer').filter(({ args }) => args.from === zeroAddress && args.value === 0n)).toHaveLength(
    2,
  )
  const [thin] = swapsIn(chain.pools.thinWbtcUsdc).filter(({ args }) => args.in0 > 1e6)
  const paid = (Number(thin.args.out1) / Number(thin.args.in0)) * 100
  expect(paid / (await answerAt('BTC/USD', thin.blockNumber))).toBeLessThan(0.9)
})
