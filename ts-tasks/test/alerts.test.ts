/** The alerts' own SQL on ClickHouse, over marts that each case fills by hand. `export.test.ts` has the real ones. */
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { zeroAddress } from 'viem'
import { afterAll, afterEach, beforeEach, describe, expect, test, vi } from 'vitest'
import { sendAlerts } from '../src/alerts/send.js'
import { DEFAULT_PROJECT } from '../src/config/project.js'
import { FolderStore } from '../src/lake/folder-store.js'
import { Lake } from '../src/lake/lake.js'
import { currentBuild } from '../src/warehouse/dbt.js'
import { quoted, Warehouse } from '../src/warehouse/warehouse.js'
import { holder, timeOf, WBTC, word } from './support/chain.js'
import { serve } from './support/servers.js'
import { tempFolder } from './support/workspace.js'

vi.mock('../src/warehouse/dbt.js', () => ({ currentBuild: vi.fn() }))

const DAY = 7200
const TIME = "Nullable(DateTime('UTC'))"
const EVENT = `block_number UInt32, log_index UInt32, block_timestamp ${TIME}, transaction_hash String, token String,
  token_address String, amount Nullable(Decimal(76, 18)), amount_usd Nullable(Float64)`
const MARTS = {
  whale_moves: `${EVENT}, from_address String, to_address String`,
  token_mints_and_burns: `${EVENT}, kind String, address String, amount_raw UInt256`,
  address_labels: 'address String, name String',
  feed_answers: `feed String, from_block UInt32, answer Nullable(Float64), answer_raw Nullable(Int256), updated_at ${TIME}`,
  int_holdings: 'token_address String, stretch UInt32, address String, opening_raw Nullable(UInt256)',
  pipeline_coverage:
    'subject String, token_address String, first_block UInt32, last_block UInt32, is_covered Bool',
  pipeline_health: `chain_id UInt64 DEFAULT 1, last_block UInt32, last_block_time ${TIME}`,
}

const warehouse = await Warehouse.open({ home: tempFolder() })
await warehouse.execute('CREATE DATABASE analytics')
let lake
let received
let answer
const webhook = await serve(async (_, body, response) => {
  const status = await answer()
  if (status === 204) received.push(JSON.parse(body))
  response.writeHead(status, { 'retry-after': '0.01' }).end()
})
afterAll(async () => {
  webhook[Symbol.dispose]()
  await warehouse[Symbol.asyncDispose]()
})

const emptied = (name) =>
  warehouse.execute(`CREATE OR REPLACE TABLE analytics.${name} (${MARTS[name]}) ENGINE = Memory`)

beforeEach(async () => {
  for (const name of Object.keys(MARTS)) await emptied(name)
  lake = new Lake(new FolderStore(tempFolder()))
  await lake.claim({ chainId: 1 })
  received = []
  answer = () => 204
  vi.mocked(currentBuild).mockReset().mockResolvedValue('built')
})
afterEach(() => vi.useRealTimers())

function insert(table, rows) {
  const cell = (value) => (typeof value === 'string' ? quoted(value) : String(value))
  const values = rows.map((row) => `(${Object.values(row).map(cell)})`)
  return warehouse.execute(`INSERT INTO analytics.${table} (${Object.keys(rows[0])}) VALUES ${values}`)
}

async function cover(first_block, last_block) {
  await emptied('pipeline_coverage')
  await emptied('pipeline_health')
  await insert('pipeline_coverage', [
    { subject: 'transfers', token_address: WBTC, first_block, last_block, is_covered: true },
  ])
  await insert('pipeline_health', [{ last_block, last_block_time: timeOf(last_block) }])
}

const event = (block, amount) => ({
  block_number: block,
  block_timestamp: timeOf(block),
  transaction_hash: word(block),
  token: 'WBTC',
  token_address: WBTC,
  amount,
  amount_usd: amount * 40_000,
})
const whales = (blocks, more = {}) =>
  insert(
    'whale_moves',
    blocks.map((block) => ({
      ...event(block, block),
      from_address: holder(1),
      to_address: holder(2),
      ...more,
    })),
  )
const supplyChange = (kind, block, amount) =>
  insert('token_mints_and_burns', [
    { ...event(block, amount), kind, address: holder(1), amount_raw: amount * 1e8 },
  ])
const feed = (name, answers) =>
  insert(
    'feed_answers',
    Object.entries(answers).map(([block, answer]) => ({
      feed: name,
      from_block: Number(block),
      answer,
      answer_raw: answer && Math.round(answer * 1e8),
      updated_at: timeOf(Number(block)),
    })),
  )
const range = (first, count) => Array.from({ length: count }, (_, i) => first + i)

const context = { settings: { alertWebhook: new URL(`${webhook.url}/hook`) }, project: DEFAULT_PROJECT }
const taken = () =>
  received.splice(0).map(({ kind, details }) => `${kind} ${details.block_number ?? ''}`.trim())

/** As at the end of a run, with the node's last final block at `tip`. */
async function afterRun(tip) {
  await sendAlerts(warehouse, lake, context, { finalTime: timeOf(tip) })
}

/** Covers the blocks, and gives what was sent. */
async function run(first, last, tip = last) {
  await cover(first, last)
  await afterRun(tip)
  return taken()
}

async function fromCron() {
  await sendAlerts(warehouse, lake, context)
  return taken()
}

describe('events', () => {
  test('history is one summary, and what follows is sent once each, however old the chain', async () => {
    await whales(range(100, 50))
    await supplyChange('mint', 120, 5)
    await cover(100, 199)
    await afterRun(199)
    expect(received.splice(0)).toMatchObject([
      {
        kind: 'summary',
        message: expect.stringContaining('the largest 149 WBTC'),
        details: { whale_transfer: { count: 50 }, mint_or_burn: { count: 1 } },
      },
    ])
    await whales([200, 230])
    await supplyChange('burn', 210, 5)
    expect(await run(100, 230)).toEqual(['whale_transfer 200', 'mint_or_burn 210', 'whale_transfer 230'])
    expect(await run(100, 230)).toEqual([])

    await whales([10, 20])
    expect(await run(0, 230)).toEqual(['summary'])
    // The warehouse is rebuilt, a part at a time.
    expect([...(await run(0, 50, 230)), ...(await run(0, 230))]).toEqual([])
  })

  test('catching up sends the last day, and counts the rest', async () => {
    await run(0, 10)
    await whales([11, 5 * DAY, 20 * DAY - 5])
    expect(await run(0, 20 * DAY)).toEqual(['summary', `whale_transfer ${20 * DAY - 5}`])
  })

  test('a run forwards through old blocks is history', async () => {
    await run(0, 10, 100 * DAY)
    await whales([19, 20])
    expect(await run(0, 20, 100 * DAY)).toEqual(['summary'])
  })

  test('a flood of one kind is counted, and does not crowd out another', async () => {
    await run(0, 10)
    await whales(range(11, 21))
    await supplyChange('mint', 40, 5)
    expect(await run(0, 50)).toEqual(['summary', 'mint_or_burn 40'])
  })

  test('a build that is under way or changes meanwhile loses nothing', async () => {
    await run(0, 10)
    vi.mocked(currentBuild).mockResolvedValueOnce(undefined)
    expect(await run(0, 20)).toEqual([])
    vi.mocked(currentBuild).mockResolvedValueOnce('earlier')
    expect(await run(0, 20)).toEqual([])
    await whales([15])
    expect(await run(0, 20)).toEqual(['whale_transfer 15'])
  })

  test('names cannot mention, mark up or link', async () => {
    const [token, name] = ['@everyone <!here> **x**', '[a](https://b.example) `<@U1>`\n# \u202E:x:']
    await run(0, 10)
    await whales([11], { token })
    await insert('address_labels', [{ address: holder(2), name }])
    await cover(0, 11)
    await afterRun(11)
    const [{ text, content, message, ...rest }] = received
    const [words, link, ...more] = text.split('\n')
    expect(words).toContain(`moved from ${holder(1)} to ${holder(2)}`)
    expect(words).not.toMatch(/[@<>*`#[\]/\u202E]|\.example|:x:/)
    expect([link, more, content]).toEqual([`https://etherscan.io/tx/${word(11)}`, [], text])
    expect(message).toContain(name)
    expect(rest).toMatchObject({
      key: `whale_transfer:${word(11)}:0`,
      time: new Date(timeOf(11) * 1000).toISOString().replace('.000', ''),
      allowed_mentions: { parse: [] },
      details: { token, amount: '11' },
    })
  })
})

describe('delivery', () => {
  beforeEach(() => run(0, 10))

  test('what fails is kept for the next run, and a 429 is waited out', async () => {
    await whales([11, 12, 13])
    const statuses = [429, 204, 500]
    answer = () => statuses.shift() ?? 204
    await expect(run(0, 20)).rejects.toThrow(/HTTP 500.*the 2 alerts left/)
    expect(taken()).toEqual(['whale_transfer 11'])
    await emptied('whale_moves')
    expect(await run(0, 20)).toEqual(['whale_transfer 12', 'whale_transfer 13'])
  })

  test('a long outage neither grows the record nor drops an alert', async () => {
    answer = () => 503
    await whales(range(11, 75))
    const sizes = []
    for (const last of [30, 50, 70, 80, 85]) {
      await expect(run(0, last)).rejects.toThrow('HTTP 503')
      sizes.push(JSON.parse(readFileSync(join(lake.store.location, '_alerts.json'))).outbox.length)
    }
    expect(sizes).toEqual([20, 40, 60, 60, 60])
    answer = () => 204
    expect(await run(0, 85)).toEqual(range(11, 75).map((block) => `whale_transfer ${block}`))
  })

  test('commands at once repeat nothing', async () => {
    await whales(range(11, 6))
    await cover(0, 20)
    await Promise.all([afterRun(20), afterRun(20), sendAlerts(warehouse, lake, context)])
    expect(taken()).toEqual(range(11, 6).map((block) => `whale_transfer ${block}`))
  })

  test("another command takes over a dead one's delivery", async () => {
    await whales([11])
    answer = () => 500
    await expect(run(0, 20)).rejects.toThrow()
    const path = join(lake.store.location, '_alerts.json')
    const lease = { owner: 'killed', until: Date.now() + 300 }
    writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path)), lease }))
    answer = () => (Date.now() >= lease.until ? 204 : 500)
    expect(await fromCron()).toEqual(['whale_transfer 11'])

    writeFileSync(path, '{"format":')
    await expect(fromCron()).rejects.toThrow('_alerts.json is damaged')
  })
})

describe('conditions', () => {
  test('a depeg alerts once for each spell, also one that came and went between runs', async () => {
    await feed('WBTC/BTC', { 100: 0.97, 110: 1, 120: 0.995, 130: 0.98 })
    expect(await run(100, 140)).toEqual(['summary', 'depeg 130'])
    // It deepens, the feed is unknown for a while, and a backfill finds an older spell.
    await feed('WBTC/BTC', { 50: 0.9, 150: null, 160: 0.95 })
    expect(await run(0, 170)).toEqual([])
    await feed('WBTC/BTC', { 180: 1, 190: 1.01, 200: 1 })
    expect(await run(0, 210)).toEqual(['depeg 190'])
  })

  test('a depeg at the end of old blocks waits until it is known to hold now', async () => {
    await feed('WBTC/BTC', { 5: 0.9 })
    expect(await run(0, 10, 9 * DAY)).toEqual([])
    expect(await run(0, 9 * DAY)).toEqual(['depeg 5'])
  })

  test('reserves are held against the supply when they were reported', async () => {
    await insert('int_holdings', [
      { token_address: WBTC, stretch: 100, address: zeroAddress, opening_raw: 1000e8 },
    ])
    // The mints between this report and block 100 are not loaded.
    await feed('WBTC reserves', { 90: 900, 110: 1000 })
    expect(await run(100, 115)).toEqual([])
    await supplyChange('mint', 120, 50)
    expect(await run(100, 125)).toEqual(['mint_or_burn 120'])
    await supplyChange('burn', 126, 10)
    await feed('WBTC reserves', { 130: 1040, 140: 1039.99999999, 150: 1020 })
    await cover(100, 150)
    await afterRun(150)
    expect(received.splice(0)).toMatchObject([
      { kind: 'mint_or_burn' },
      {
        kind: 'reserves_below_supply',
        details: { block_number: 140, reserves: '1039.99999999', supply: '1040' },
      },
    ])
    expect(await run(100, 160)).toEqual([])
  })

  test('stale is raised once runs have stopped adding blocks, once, and never by a run', async () => {
    const pass = (minutes) => vi.setSystemTime(Date.now() + minutes * 60_000)
    expect(await run(0, 10)).toEqual([])
    pass(119)
    expect(await fromCron()).toEqual([])
    pass(2)
    expect(await run(0, 10)).toEqual([])
    vi.mocked(currentBuild).mockResolvedValueOnce(undefined)
    expect(await fromCron()).toEqual(['stale_pipeline 10'])
    expect(await fromCron()).toEqual([])
    await run(0, 20)
    expect(await fromCron()).toEqual([])
    pass(121)
    expect(await fromCron()).toEqual(['stale_pipeline 20'])
  })
})
