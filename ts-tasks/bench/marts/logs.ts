/** The logs of the made-up transactions, as queries for a range of blocks. */
import { QUOTES, UNISWAP_V4, WBTC, WBTC_CONTRACTS } from '../../src/config/mainnet.js'
import type { Interval } from '../../src/support/intervals.js'
import { EVENTS } from '../events.js'
import { addressOf, ofPool, ZERO } from './cast.js'
import { bitcoinAt, etherAt, FEED_PLANS } from './feeds.js'
import { timeOf } from './history.js'
import { bytes, chance, padded, topicOf, words } from './sql.js'

/** SQL for each column that it names, and for the rows. Other columns get their defaults. */
export interface Rows {
  columns: Record<string, string>
  from: string
}

const REQUEST = '(uint256,address,uint256,string,string,uint256,bytes32)'
/** Each transaction has ten places for its logs. The few logs that have no transaction here come after them all. */
const [FEED_LOGS, FACTORY_LOGS] = [10_000, 10_010]
const CONFIRMATION_BLOCKS = 100

const within = ([first, last]: Interval, block = 'block_number') => `${block} BETWEEN ${first} AND ${last}`
const topicFor = (account: string) => padded(addressOf(account))

function logsOf(from: string, place: string, address: string, topics: string[], data: string): Rows {
  const columns = {
    transaction_index: 'position',
    log_index: `10 * position + ${place}`,
    transaction_hash: 'SHA256(toString(id))',
    address,
    ...Object.fromEntries(topics.map((topic, i) => [`topic${i}`, topic])),
    data,
    n_data_bytes: 'length(data)',
  }
  return { columns, from }
}

function tokenLogs(range: Interval): Rows[] {
  const legs = `bench.transactions
    ARRAY JOIN if(via = 0, [(sender, receiver, 1)], [(sender, via, 1), (via, receiver, 2)]) AS leg WHERE ${within(range)}`
  const approvals = `bench.transactions WHERE ${within(range)} AND via != 0 AND ${chance('id', 'approval')} < 0.4`
  const log = (from: string, place: string, event: string, ...parties: string[]) =>
    logsOf(from, place, bytes(WBTC.address), [topicOf(event), ...parties.map(topicFor)], words('amount'))
  return [
    log(legs, 'leg.3', EVENTS.transfer, 'leg.1', 'leg.2'),
    log(approvals, '0', EVENTS.approval, 'sender', 'via'),
  ]
}

/** A swap leaves its pool within the fee of the true price, and now and then well beyond it. */
function swapsIn(range: Interval): string {
  const symbol = ofPool('venue', ({ symbol }) => `'${symbol}'`)
  return `(
    WITH ${bitcoinAt('block_number')} AS bitcoin, ${symbol} AS symbol, 2 * ${chance('id + leg', 'slip')} - 1 AS slip
    SELECT block_number, id, position, sender, via, receiver, is_buy, leg,
      if(leg = 0, pool, second_pool) AS venue,
      ${ofPool('venue', ({ version }) => version)} AS version,
      ${ofPool('venue', ({ fee }) => fee)} AS fee,
      multiIf(symbol = 'WETH', bitcoin / ${etherAt('block_number')}, symbol = 'cbBTC', 1, bitcoin)
        * exp10(${ofPool('venue', ({ quote }) => quote.decimals - WBTC.decimals)}) AS fair,
      fair * (1 + slip * if(${chance('id', 'shock')} < 0.01, 0.01, fee / 1e6)) AS mid,
      3e11 / venue AS reserve,
      if(is_buy AND leg = 0, -amount, amount) AS paid0,
      -paid0 * fair * if(second_pool = 0, 1 - sign(paid0) * fee / 1e6, 1 + leg * 0.002 * abs(slip)) AS paid1
    FROM bench.transactions ARRAY JOIN range(1 + (second_pool != 0)) AS leg
    WHERE ${within(range)} AND pool != 0)`
}

const CALLER = topicFor('if(via != 0, via, if(is_buy, receiver, sender))')
const STATE = ['sqrt(mid) * exp2(96)', 'reserve * sqrt(mid)', 'log(mid) / log(1.0001)']

function poolLogs(range: Interval): Rows[] {
  const of = (version: number) => `${swapsIn(range)} WHERE version = ${version}`
  const pool = ofPool('venue', ({ id }) => bytes(id))
  const parties = [CALLER, topicFor('receiver')]
  const inAndOut = ['paid0', 'paid1', '-paid0', '-paid1'].map((amount) => `greatest(0, ${amount})`)
  const v4 = [topicOf(EVENTS.v4Swap), pool, CALLER]
  return [
    logsOf(of(2), '3 + 2 * leg', pool, [topicOf(EVENTS.sync)], words('reserve', 'reserve * mid')),
    logsOf(of(2), '4 + 2 * leg', pool, [topicOf(EVENTS.v2Swap), ...parties], words(...inAndOut)),
    logsOf(
      of(3),
      '4 + 2 * leg',
      pool,
      [topicOf(EVENTS.v3Swap), ...parties],
      words('paid0', 'paid1', ...STATE),
    ),
    logsOf(
      of(4),
      '4 + 2 * leg',
      bytes(UNISWAP_V4.poolManager),
      v4,
      words('-paid0', '-paid1', ...STATE, 'fee'),
    ),
  ]
}

const feedLogs = ([first, last]: Interval): Rows[] =>
  FEED_PLANS.map(({ aggregator, period, rawAnswerAt }, i) => {
    const rounds = `(SELECT number AS round_id, toUInt32(number * ${period}) AS block_number, 0 AS position,
      concat('${aggregator}', toString(number)) AS id FROM numbers(${Math.floor(last / period) + 1}) WHERE block_number >= ${first})`
    const event = topicOf(EVENTS.answer)
    const topics = [event, words(rawAnswerAt('block_number')), words('round_id')]
    return logsOf(rounds, `${FEED_LOGS + i}`, bytes(aggregator), topics, words(timeOf('block_number')))
  })

/** A mint is requested before its tokens move, and a burn is confirmed after. */
function factoryLogs(range: Interval): Rows[] {
  const text = (seed: string) => `${words(64)}, lower(hex(SHA256(concat('${seed}', toString(id)))))`
  const event = (signature: string, isMint: boolean, delay: number) => {
    const requests = `(SELECT * EXCEPT block_number, toUInt32(requests.block_number + ${delay}) AS block_number,
        ${timeOf(`(requests.block_number - ${isMint ? CONFIRMATION_BLOCKS : 0})`)} AS requested_at
      FROM bench.transactions AS requests WHERE ${isMint ? 'sender' : 'receiver'} = ${ZERO}) WHERE ${within(range)}`
    const data = signature.endsWith(REQUEST)
      ? `concat(${words('amount', 160, 256, 'requested_at', 'id')}, ${text('address')}, ${text('txid')})`
      : `concat(${words('amount', 128, 'requested_at', 'id')}, ${text('address')})`
    const topics = [topicOf(signature), words('intDiv(id, 8)'), topicFor(isMint ? 'receiver' : 'sender')]
    return logsOf(requests, `${FACTORY_LOGS}`, bytes(WBTC_CONTRACTS.wbtc_factory), topics, data)
  }
  return [
    event(`MintRequestAdd${REQUEST}`, true, -CONFIRMATION_BLOCKS),
    event(`MintConfirmed${REQUEST}`, true, 0),
    event('Burned(uint256,address,uint256,string,uint256,bytes32)', false, 0),
    event(`BurnConfirmed${REQUEST}`, false, CONFIRMATION_BLOCKS),
  ]
}

export const logsIn = (range: Interval): Rows[] =>
  [tokenLogs, poolLogs, feedLogs, factoryLogs].flatMap((logs) => logs(range))

/** The swap logs of each receipt. A routed swap has another leg, in a pool that holds no WBTC. */
export function receiptLogsIn(range: Interval): Rows[] {
  const withReceipt = ({ columns, from }: Rows, token0: string, token1: string): Rows => ({
    from,
    columns: {
      ...columns,
      from_address: addressOf('if(is_buy, receiver, sender)'),
      to_address: addressOf('via'),
      gas_used: '120000 + id % 200000',
      effective_gas_price: '1000000000 * (1 + block_number % 40)',
      pool_token0: token0,
      pool_token1: token1,
    },
  })
  const routed = `bench.transactions WHERE ${within(range)} AND pool != 0 AND via != 0 AND second_pool = 0`
  const data = words('amount * 500', '-amount * 2e11', 'exp2(110)', '1e19', 200_000)
  const otherLegs = logsOf(routed, '7', "SHA1('USDC/WETH')", [topicOf(EVENTS.v3Swap), CALLER, CALLER], data)
  const quote = ofPool('venue', ({ quote }) => bytes(quote.address))
  const [_syncs, ...swaps] = poolLogs(range)
  return [
    ...swaps.map((rows) => withReceipt(rows, bytes(WBTC.address), quote)),
    withReceipt(otherLegs, bytes(QUOTES.USDC.address), bytes(QUOTES.WETH.address)),
  ]
}
