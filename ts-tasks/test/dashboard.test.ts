import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { get } from 'node:http'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest'
import { cardSql, DASHBOARDS, fillIn } from '../src/dashboard/definitions/index.js'
import { writeDashboard } from '../src/dashboard/index.js'
import { takeSnapshot } from '../src/dashboard/take-snapshot.js'
import { packagePath } from '../src/support/paths.js'
import { quoted, Warehouse } from '../src/warehouse/warehouse.js'
import { chromiumPath, launchChromium, visit } from './support/browser.js'
import { demoWorkspace } from './support/demo.js'
import { workspace } from './support/workspace.js'

const CARDS = new Map(DASHBOARDS.flatMap(({ cards }) => cards).map((card) => [card.id, card]))
const HOSTILE = `</script><img src=x onerror=alert(1)>'"\\ $& [[{{token}}]] ${'W'.repeat(200)}`

let space
let warehouse
let browser
/** The columns of each mart that a card reads. */
const marts = new Map()
const altered = new Set()

const ask = (id, filters) => warehouse.rows(fillIn(cardSql(CARDS.get(id)), filters))
const total = (rows, name) => rows.reduce((sum, row) => sum + Number(row[name]), 0)

/** Puts other rows in a mart's place until the test ends. `built` is the mart as the demo left it. */
async function alter(mart, query) {
  altered.add(mart)
  await warehouse.execute(
    `CREATE OR REPLACE VIEW analytics.${mart} AS WITH built AS (SELECT * FROM demo_marts.${mart}) ${query}`,
  )
}

async function openPage(isDemo, options = {}) {
  const path = join(space.folder, 'page.html')
  await writeDashboard(warehouse, { path, isDemo })
  return visit(browser, pathToFileURL(path).href, options)
}

beforeAll(async () => {
  space = await demoWorkspace()
  warehouse = await Warehouse.open(space)
  await warehouse.execute('CREATE DATABASE demo_marts')
  const allSql = [...CARDS.values()].map(cardSql).join('\n')
  for (const mart of new Set(['stg_tokens', ...allSql.match(/(?<=analytics\.)\w+/g)])) {
    await warehouse.execute(
      `CREATE TABLE demo_marts.${mart} ENGINE = Memory AS SELECT * FROM analytics.${mart}`,
    )
    marts.set(
      mart,
      (await warehouse.rows(`DESCRIBE demo_marts.${mart}`)).map(({ name }) => name),
    )
  }
})
afterEach(async () => {
  for (const mart of [...altered]) await alter(mart, 'SELECT * FROM built')
  altered.clear()
})
afterAll(() => warehouse?.[Symbol.asyncDispose]())

describe('the cards', () => {
  test('each has one SQL file, and declares just the filters that its SQL takes', () => {
    const files = readdirSync(packagePath('dbt/cards')).filter((name) => name.endsWith('.sql'))
    expect(files.sort()).toEqual([...CARDS.keys()].map((id) => `${id}.sql`).sort())
    for (const card of CARDS.values())
      expect(new Set(cardSql(card).match(/(?<=\{\{)\w+/g)), card.id).toEqual(new Set(card.filters))
  })

  test("Metabase's SQL fills the columns that each chart names, and the rows that the page shows", async () => {
    const { views, results } = await takeSnapshot(warehouse, true)
    const { answers } = views.find(({ token, window }) => token === 'WBTC' && ['30', 'all'].includes(window))
    const rounded = (rows) => JSON.stringify(rows, (_, v) => (typeof v === 'number' ? v.toPrecision(9) : v))
    for (const { id, chart } of CARDS.values()) {
      const rows = await ask(id)
      const columns = [chart.value, chart.detail, chart.x, chart.y, chart.columns].flat().filter(Boolean)
      const names = [...columns.flatMap(({ name, namedBy }) => [name, namedBy]), chart.unit, chart.series]
      const filled = rows.flatMap((row) => Object.keys(row).filter((name) => row[name] !== null))
      expect(filled, id).toEqual(expect.arrayContaining(names.filter(Boolean)))
      if (id !== 'lag') expect(rounded(results[answers[id].result]), id).toBe(rounded(rows))
    }
  })

  test('the date filters take whole days, and the hours add up to them', async () => {
    const [{ day, transfers, volume }] = await warehouse.rows(`
      SELECT toDate(block_timestamp) AS day, count() AS transfers, sum(amount) AS volume FROM analytics.token_transfers
      WHERE token = 'WBTC' AND kind = 'transfer' AND amount > 0 GROUP BY day ORDER BY day LIMIT 1 OFFSET 1`)
    const filters = { token: 'WBTC', start_date: day, end_date: day }
    expect(await ask('transfers', filters)).toEqual([{ total_transfers: transfers }])
    const hours = await ask('volume_over_time', filters)
    expect(new Set(hours.map(({ period, per }) => `${per} of ${period.slice(0, 10)}`))).toEqual(
      new Set([`hour of ${day}`]),
    )
    expect(total(hours, 'moved')).toBeCloseTo(Number(volume), 6)
  })

  test('a window with nothing loaded gives no figure, not zero', async () => {
    const filters = { start_date: '2001-01-01', end_date: '2001-01-31' }
    for (const { id, chart, filters: taken } of CARDS.values()) {
      if (chart.type !== 'number' || !taken.includes('start_date')) continue
      expect((await ask(id, filters))[0]?.[chart.value.name] ?? null, id).toBeNull()
    }
    expect(await ask('window_notes', filters)).toEqual([
      { remark: 'Nothing is loaded for this token in this window.' },
    ])
  })

  test('a long history goes by weeks or months, and those that are cut short say so', async () => {
    await alter(
      'daily_activity',
      `SELECT * EXCEPT number REPLACE (toDate('2020-01-15') + number AS day, 1 AS volume, false AS is_partial_day)
       FROM (SELECT * FROM built WHERE token = 'WBTC' LIMIT 1) AS one, numbers(1000) AS days`,
    )
    const moved = async (filters) =>
      (await ask('volume_over_time', filters)).map(({ period, moved, note }) =>
        `${period.slice(0, 10)} ${moved} ${note}`.trim(),
      )
    const months = await moved({ start_date: '2019-01-01' })
    expect([...months.slice(0, 2), months.at(-1)]).toEqual([
      '2020-01-01 17 Partial month',
      '2020-02-01 29',
      '2022-10-01 10 Partial month',
    ])
    const weeks = await moved({ start_date: '2021-01-04', end_date: '2021-06-01' })
    expect([weeks[0], weeks.at(-1)]).toEqual(['2021-01-04 7', '2021-05-31 2 Partial week'])
    const days = await moved({})
    expect([days.length, days.at(-1)]).toEqual([30, '2022-10-10 1'])
  })
})

describe('the command', () => {
  test('prints where it wrote the page', async () => {
    const { stdout } = await space.run('dashboard -o pages/demo.html')
    expect(stdout).toBe(join(space.folder, 'pages/demo.html'))
    expect(readFileSync(stdout, 'utf8')).toContain('"isDemo":true')
    expect(await space.attempt('dashboard -o pages')).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('"pages" is not a file'),
    })
  })

  test('says what to do when there are no marts', async () => {
    const failure = { exitCode: 1, stdout: '', stderr: expect.stringContaining('Use "ethlake run" first') }
    expect(await workspace().attempt('dashboard')).toMatchObject(failure)
    altered.add('pipeline_health')
    await warehouse.execute('DROP TABLE analytics.pipeline_health')
    expect(await space.attempt('dashboard --serve --port 0')).toMatchObject(failure)
  })
})

if (!chromiumPath)
  process.stderr.write('Skipping the tests of the dashboard page, because chromium is not on PATH\n')

describe.skipIf(!chromiumPath)('the page, in Chromium', () => {
  beforeAll(async () => {
    browser = await launchChromium()
  })
  afterAll(() => browser?.close())

  test('on the demo every card shows something and states its window, with no request and no error', async () => {
    await using shown = await openPage(true)
    const { page, card } = shown
    for (const { id, cards } of DASHBOARDS) {
      await shown.show(id)
      for (const { id, chart } of cards) {
        expect(await card(id).locator('.value, canvas, tbody tr, li').count(), id).toBeGreaterThan(0)
        if (chart.type !== 'notes')
          expect(await card(id).locator('.window').innerText()).toMatch(/20\d\d|At block \d/)
      }
      expect(await page.innerText('body')).toContain('DEMO: made-up data')
      expect(await page.innerText('body')).not.toMatch(/NaN|undefined|\bnull\b|Invalid/)
      expect(await page.locator('a[href^="http"]').count()).toBe(0)
      await page.setViewportSize({ width: 340, height: 700 })
      expect(await shown.overflow(), id).toBe(0)
      await page.setViewportSize({ width: 1360, height: 900 })
    }
    await shown.show('overview')
    await page.click('#window-all')
    await page.waitForSelector('#window-all[aria-current="true"]')
    expect(await shown.textOf('active_addresses')).toContain('Faded bar: partial day')
    const [{ total_transfers }] = await ask('transfers', { start_date: '2000-01-01' })
    expect(await card('transfers').locator('.value').innerText()).toBe(
      Number(total_transfers).toLocaleString('en-US'),
    )

    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor)
    const light = await background()
    await page.emulateMedia({ colorScheme: 'dark' })
    await expect.poll(background).not.toBe(light)
    await page.click('#theme')
    expect(await background()).toBe(light)
    expect(shown.problems).toEqual([])
    expect(shown.requests).toEqual([expect.stringMatching(/^file:/)])
  })

  test('a hostile symbol, label and pool name stay text', async () => {
    const text = quoted(HOSTILE)
    for (const [mart, columns] of marts) {
      const changes = [
        ...['token', 'symbol'].map((name) => [name, `if(${name} = 'WBTC', ${text}, ${name})`]),
        ...['name', 'entity', 'category', 'route'].map((name) => [name, `concat(${text}, ${name})`]),
      ].filter(([name]) => columns.includes(name))
      const replaced = changes.map(([name, sql]) => `${sql} AS ${name}`).join(', ')
      if (replaced) await alter(mart, `SELECT * REPLACE (${replaced}) FROM built`)
    }
    await using shown = await openPage(false, { viewport: { width: 375, height: 800 } })
    const { page, card } = shown
    await page.evaluate((token) => location.assign(`#${new URLSearchParams({ token })}`), HOSTILE)
    for (const [tab, plot, ...others] of [
      ['overview', 'volume_over_time', 'supply', 'window_notes'],
      ['flows', 'flows_by_entity', 'top_holders', 'flows_over_time'],
      ['trading', 'pool_prices', 'pools', 'arbitrages'],
    ]) {
      await shown.show(tab)
      for (const id of others) expect(await shown.textOf(id), id).toContain(HOSTILE)
      await card(plot).locator('canvas').hover()
      const tip = await card(plot).locator('.tip').innerText()
      if (tab === 'flows') expect(tip).toContain(HOSTILE)
      expect(await page.locator('img').count()).toBe(0)
      expect(await shown.overflow(), tab).toBe(0)
    }
    await shown.show('reserves')
    expect([await card('minted').count(), await card('peg').count()]).toEqual([1, 0])
    expect(shown.problems).toEqual([])
  })

  test('on mainnet, well-formed values link to explorers, and pending receipts are never shown as no arbitrage', async () => {
    await alter('pipeline_health', 'SELECT * REPLACE (1 AS chain_id) FROM built')
    await alter(
      'wbtc_requests',
      `SELECT * REPLACE (if(kind = 'mint', '${'ab'.repeat(32)}', '../x') AS btc_txid) FROM built`,
    )
    await alter(
      'pipeline_coverage',
      "SELECT * REPLACE (is_covered AND subject != 'receipts' AS is_covered) FROM built",
    )
    await alter('dex_trades', 'SELECT * REPLACE (if(true, NULL, tx_from) AS tx_from) FROM built')
    for (const mart of ['dex_arbitrages', 'whale_moves']) await alter(mart, 'SELECT * FROM built LIMIT 0')
    await using shown = await openPage(false)
    const links = (id) =>
      shown
        .card(id)
        .locator('a')
        .evaluateAll((all) => all.map(({ href }) => href))
    const [{ from_address, transaction_hash }] = await ask('largest_transfers')
    expect(await links('largest_transfers')).toEqual(
      expect.arrayContaining([
        `https://etherscan.io/address/${from_address}`,
        `https://etherscan.io/tx/${transaction_hash}`,
      ]),
    )
    await shown.show('reserves')
    expect(await shown.textOf('requests')).toContain('../x')
    expect(new Set((await links('requests')).filter((href) => !href.includes('/address/')))).toEqual(
      new Set([`https://mempool.space/tx/${'ab'.repeat(32)}`]),
    )
    await shown.show('flows')
    expect(await shown.textOf('whale_moves')).toContain('No transfer reached the whale threshold')
    await shown.show('trading')
    for (const { id, needs, empty } of DASHBOARDS.find(({ id }) => id === 'trading').cards) {
      if (needs) expect((await shown.textOf(id)).includes('Pending'), id).toBe(needs === 'receipts')
      expect(await shown.textOf(id)).not.toContain(empty)
    }
    expect(await ask('arbitrage_count')).toEqual([{ cycles: null, note: expect.stringMatching(/^Pending/) }])
    expect(await ask('traders')).toMatchObject([{ note: expect.stringMatching(/^Pending/) }])
  })

  test('--serve follows the marts without losing the tab, answers only to loopback names, and stops cleanly', async () => {
    const server = space.attempt('dashboard --serve --port 0')
    try {
      const url = new URL(String((await once(server.stdout, 'data'))[0]))
      expect(url.hostname).toBe('127.0.0.1')
      const statusFor = async (host) =>
        (await once(get(url, { headers: { host } }), 'response'))[0].resume().statusCode
      expect([await statusFor(`localhost:${url.port}`), await statusFor('localhost.example')]).toEqual([
        200, 403,
      ])
      expect(await space.attempt(`dashboard --serve --port ${url.port}`)).toMatchObject({
        exitCode: 2,
        stderr: expect.stringContaining(`Port ${url.port} is in use`),
      })

      await using shown = await visit(browser, url.href)
      await shown.show('trading')
      expect(await shown.page.innerText('main')).not.toContain('skipped')
      for (const mart of marts.keys())
        if (mart.startsWith('dex_')) await alter(mart, 'SELECT * FROM built LIMIT 0')
      await alter('pipeline_coverage', "SELECT * FROM built WHERE subject NOT IN ('trades', 'receipts')")
      await shown.card('window_notes').getByText('DEX data was skipped').waitFor()
      for (const { id } of DASHBOARDS.find(({ id }) => id === 'trading').cards)
        expect(await shown.textOf(id), id).toContain('DEX data was skipped')
      expect(shown.problems).toEqual([])

      server.kill('SIGTERM')
      expect((await server).exitCode).toBe(0)
      await shown.page.getByText('This page has stopped refreshing').waitFor()
    } finally {
      server.kill()
    }
  })
})
