/** The built command, with the real definitions and the demo's marts, against a stand-in for Metabase. */
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { ALERTS } from '../src/alerts/definitions.js'
import { DEFAULT_PROJECT } from '../src/config/project.js'
import { DASHBOARDS } from '../src/dashboard/definitions/index.js'
import { startClickHouseWithUsers } from './support/clickhouse-users.js'
import { demoWorkspace } from './support/demo.js'
import { startMetabase } from './support/metabase.js'
import { loadSchemas, mb } from './support/metabase-schemas.js'
import { serve } from './support/servers.js'
import { workspace } from './support/workspace.js'

const PASSWORD = 'admin-password-1'
const HOOK = 'http://127.0.0.1/hooks/Secret0Key'
const READS = ['GRANT SELECT ON analytics.*', 'GRANT SELECT ON eth_raw.*']
const given = (grants, readonly = 0) => ({ password: 'given-password', grants, readonly })
/** Among those that Metabase's driver sends. */
const DRIVER_SETTINGS =
  'database=analytics&session_timezone=UTC&select_sequential_consistency=1&max_result_rows=100000'

let clickhouse
let metabase
let space
let firstRun
let firstWrites

const canConnect = async (details) =>
  `http://${details.host}:${details.port}` === clickhouse.url &&
  clickhouse.ask(details, 'SELECT 1', DRIVER_SETTINGS).then(Boolean, () => false)

const settingsFor = ({ url }) => ({
  ...clickhouse.settings,
  METABASE_URL: `${url}/`,
  METABASE_EMAIL: 'admin@example.com',
  METABASE_PASSWORD: PASSWORD,
  ALERT_WEBHOOK_URL: HOOK,
})

beforeAll(async () => {
  const demo = await demoWorkspace()
  clickhouse = await startClickHouseWithUsers(join(demo.home, 'clickhouse'), {
    modest: given(READS),
    writer: given([...READS, 'GRANT INSERT(key) ON other.table']),
    browser: given([...READS, 'GRANT READ ON URL'], 2),
    blind: given(READS.slice(0, 1)),
    frozen: given(READS, 1),
  })
  metabase = await startMetabase({ canConnect })
  const stillStarting = { health: 1, 'session/properties': 1 }
  metabase.meddle = ({ path }) => (stillStarting[path]-- > 0 ? 503 : undefined)
  space = workspace(settingsFor(metabase))
  firstRun = await space.run('metabase')
  firstWrites = metabase.writes.splice(0)
})
afterAll(async () => {
  metabase[Symbol.dispose]()
  await clickhouse[Symbol.asyncDispose]()
})

const asMetabase = (sql) => clickhouse.ask(metabase.all('database')[0].details, sql, DRIVER_SETTINGS)
const stageOf = (card) => card.dataset_query.stages[0]
const tagsOf = (card) => stageOf(card)['template-tags'].map(({ name }) => name)
const cardWithId = (id) => metabase.all('card').find((card) => card.id === id)

/** Metabase's rule: an optional clause stays only if all of its variables have values. */
function compiled(card, values = {}) {
  const variable = /\{\{\s*(\w+)\s*\}\}/g
  const hasValues = (text) => text.matchAll(variable).every(([, name]) => name in values)
  const sql = stageOf(card).native.replace(/\[\[(.*?)\]\]/gs, (_, clause) =>
    hasValues(clause) ? clause : '',
  )
  return sql.replace(variable, (_, name) => `'${values[name].replace(/['\\]/g, '\\$&')}'`)
}

test('a new Metabase gets an admin, every dashboard and card, and a digest for each alert', () => {
  expect(firstRun.stderr).toContain('Waiting up to 5 minutes for Metabase')
  expect(metabase.users).toMatchObject([{ email: 'admin@example.com', password: PASSWORD }])
  expect(metabase.settings).toMatchObject({ 'anon-tracking-enabled': false, 'report-timezone': 'UTC' })
  for (const { title, cards } of DASHBOARDS) {
    const { id, dashcards } = metabase.named('dashboard', title)
    expect(firstRun.stdout).toContain(`${title}: ${metabase.url}/dashboard/${id}\n`)
    const shown = dashcards.map(({ card_id, parameter_mappings }) => [
      cardWithId(card_id).name,
      parameter_mappings.map(({ parameter_id }) => parameter_id),
    ])
    expect(shown).toEqual(expect.arrayContaining(cards.map((card) => [card.title, card.filters])))
  }
  expect(new Set(metabase.all('card').map((card) => stageOf(card).native)).size).toBe(
    metabase.all('card').length,
  )
  const [channel] = metabase.all('channel')
  expect(channel).toMatchObject({ type: 'channel/http', details: { url: HOOK } })
  expect(
    metabase
      .all('notification')
      .map(({ payload, handlers }) => [cardWithId(payload.card_id).name, handlers[0].channel_id]),
  ).toEqual(ALERTS.map(({ title }) => [`Daily digest: ${title}`, channel.id]))

  const [{ details, caveats }] = metabase.all('database')
  for (const secret of [PASSWORD, details.password, 'owner-password', 'Secret0Key'])
    expect(firstRun.stdout + firstRun.stderr + caveats + clickhouse.statements).not.toContain(secret)
  expect(JSON.stringify(firstWrites)).not.toContain('owner-password')
})

test('a second run, from another folder, writes nothing to either server', async () => {
  const statements = clickhouse.statements.length
  const { stdout } = await workspace(space.env).run('metabase')
  expect(stdout).toMatch(/Objects in Metabase: \d+ unchanged$/)
  expect(metabase.writes).toEqual([])
  expect(clickhouse.statements).toHaveLength(statements)
})

test("every request passes the schemas of Metabase's CLI", async () => {
  const faultsOf = await loadSchemas()
  const unchecked = firstWrites.filter((write) => !faultsOf(write)).map(({ path }) => path.split('/')[0])
  expect(new Set(unchecked)).toEqual(new Set(['setting', 'database', 'channel']))
  expect(firstWrites.flatMap((write) => faultsOf(write) ?? [])).toEqual([])

  const card = firstWrites.find(({ path }) => path === 'card')
  const query = JSON.stringify(card.body.dataset_query)
  expect((await mb('query --dry-run', query)).exitCode).toBe(0)
  const broken = JSON.parse(query.replace('"type":"date"', '"type":"day"'))
  expect(faultsOf({ ...card, body: { ...card.body, dataset_query: broken } })).toHaveLength(1)
})

test('variables, filters and mappings agree, and the grid has no overlap', () => {
  for (const card of metabase.all('card')) {
    const used = [...stageOf(card).native.matchAll(/\{\{(.*?)\}\}/g)].map(([, name]) => name)
    expect(new Set(used), card.name).toEqual(new Set(tagsOf(card)))
    // Metabase would take these for its own syntax, and JDBC a question mark for a value.
    expect(compiled(card), card.name).not.toMatch(/\{\{|\[\[|\]\]|\?|;\s*$/)
  }
  const TYPES = { text: 'string/=', date: 'date/single' }
  for (const { name, parameters, dashcards } of metabase.all('dashboard')) {
    const typeOf = (id) => parameters.find((each) => each.id === id)?.type
    const cells = []
    for (const { card_id, row, col, size_x, size_y, parameter_mappings } of dashcards) {
      const mapped = parameter_mappings.map((each) => [each.card_id, each.target, typeOf(each.parameter_id)])
      const tags = stageOf(cardWithId(card_id))['template-tags']
      const wanted = tags.map((tag) => [card_id, ['variable', ['template-tag', tag.name]], TYPES[tag.type]])
      expect(wanted, name).toEqual(expect.arrayContaining(mapped))
      expect(col + size_x, name).toBeLessThanOrEqual(24)
      for (let i = 0; i < size_x * size_y; i++)
        cells.push(`${col + (i % size_x)},${row + Math.floor(i / size_x)}`)
    }
    expect(new Set(cells).size, name).toBe(cells.length)
    const inUse = dashcards.flatMap((each) => each.parameter_mappings.map(({ parameter_id }) => parameter_id))
    expect(new Set(parameters.map(({ id }) => id)), name).toEqual(new Set(inUse))
  }
  expect(metabase.named('dashboard', 'Overview').parameters).toMatchObject([
    { slug: 'token', values_source_config: { values: expect.arrayContaining(['WBTC']) } },
    { slug: 'start_date' },
    { slug: 'end_date' },
  ])
})

test('every card runs as the read-only user, with and without filters, and has the columns that its chart names', async () => {
  const [{ day }] = (await asMetabase('SELECT max(day) - 2 AS day FROM daily_activity')).data
  for (const card of metabase.all('card')) {
    const ask = (values) =>
      asMetabase(compiled(card, values)).catch((error) => expect.fail(`${card.name}: ${error}`))
    const { meta, data } = await ask({})
    if (!card.name.startsWith('Daily digest')) expect(data.length, card.name).toBeGreaterThan(0)
    expect(data.length, `${card.name}: Metabase shows 2,000 rows`).toBeLessThanOrEqual(2000)
    const shown = card.visualization_settings
    const keys = [...Object.keys(shown.column_settings), ...(shown['graph.tooltip_columns'] ?? [])]
    const named = [...keys.map((key) => JSON.parse(key)[1]), ...(shown['graph.dimensions'] ?? [])]
    expect(
      meta.map(({ name }) => name),
      card.name,
    ).toEqual(expect.arrayContaining(named))
    // The driver has no type for these, so Metabase would neither plot nor format them.
    const unusable = meta.filter(
      ({ name, type }) => named.includes(name) && /Int(128|256)|Nothing|Variant/.test(type),
    )
    expect(unusable, card.name).toEqual([])
    if (tagsOf(card).length > 0) await ask({ token: 'WBTC', start_date: day, end_date: day })
  }

  const transfers = async (values) =>
    (await asMetabase(compiled(metabase.named('card', 'Transfers'), values))).data
  const { data: expected } = await asMetabase(
    `SELECT count() AS total_transfers FROM token_transfers WHERE token = 'WBTC' AND kind = 'transfer' AND amount_raw > 0 AND toDate(block_timestamp) = '${day}'`,
  )
  expect(await transfers({ token: 'WBTC', start_date: day, end_date: day })).toMatchObject(expected)
  expect(await transfers({})).not.toMatchObject(expected)
})

test('the digests of successive days report each event once, and a spell until it ends', async () => {
  for (const alert of ALERTS.filter(({ id }) => id !== 'stale_pipeline')) {
    const { data: events } = await asMetabase(
      `SELECT * FROM (${alert.sql(DEFAULT_PROJECT.alerts)}) ORDER BY time`,
    )
    const sql = compiled(metabase.named('card', `Daily digest: ${alert.title}`))
    const digestAfter = async (day, days) =>
      (
        await asMetabase(
          sql.replaceAll('now()', `(toDateTime('${day} 06:00:00', 'UTC') + INTERVAL ${days} DAY)`),
        )
      ).data
    const messages = (rows) => rows.map(({ message }) => message).sort()
    const stillHolds = ({ ended_at }) => ended_at === null
    if (!alert.isCondition) expect(events.length, alert.title).toBeGreaterThan(0)
    const days = [...new Set(events.map(({ time }) => time.slice(0, 10)))].slice(-2)
    for (const day of days) {
      const due = events.filter((event) => event.time.startsWith(day) || stillHolds(event))
      expect(messages(await digestAfter(day, 1)), alert.title).toEqual(messages(due))
    }
    for (const day of days.slice(-1))
      expect(messages(await digestAfter(day, 2)), alert.title).toEqual(messages(events.filter(stillHolds)))
  }
})

test("Metabase's user can read every model, and can do nothing else", async () => {
  const { data: tables } = await asMetabase("SELECT name FROM system.tables WHERE database = 'analytics'")
  expect(tables.length).toBeGreaterThan(20)
  for (const { name } of tables) await asMetabase(`SELECT * FROM ${name} LIMIT 1`)

  let visits = 0
  using bait = await serve((_, __, response) => response.end(String(++visits)))
  for (const sql of [
    'INSERT INTO eth_raw._commits (bucket) VALUES (1)',
    'TRUNCATE TABLE eth_raw._commits',
    'DROP DATABASE analytics',
    'CREATE TABLE analytics.mine (n UInt8) ENGINE = Memory',
    'CREATE USER another',
    'SELECT 1 SETTINGS readonly = 0',
    'SELECT * FROM system.users',
    "SELECT * FROM file('users.xml', 'LineAsString')",
    `SELECT * FROM url('${bait.url}', 'LineAsString')`,
  ])
    await expect(asMetabase(sql), sql).rejects.toThrow(/ACCESS_DENIED|READONLY/)
  expect(visits).toBe(0)
})

test("the operator's own user is taken only if it reads the models and can do no more", async () => {
  using other = await startMetabase({ canConnect })
  const attempt = (creds) =>
    space.attempt('metabase', { METABASE_URL: other.url, METABASE_CLICKHOUSE_CREDS: creds })
  for (const [creds, message] of [
    ['owner:owner-password', '"owner" is not read-only'],
    ['writer:given-password', 'its rights include INSERT.'],
    ['browser:given-password', 'its rights include READ.'],
    ['blind:given-password', '"blind" cannot read eth_raw'],
    ['frozen:given-password', 'Give it readonly = 2'],
    ['modest:mistyped', '"modest" cannot log in'],
  ])
    expect(await attempt(creds)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) })
  expect(other.writes).toEqual([])
  expect((await attempt('modest:given-password')).exitCode).toBe(0)
  expect(other.all('database')).toMatchObject([{ details: { user: 'modest' } }])
})

test('mistakes are named, and change nothing', async () => {
  using unset = await startMetabase({ canConnect })
  using website = await serve((_, __, response) => response.end('<html>'))
  using redirect = await serve((_, __, response) => response.writeHead(307, { location: unset.url }).end())
  const statements = clickhouse.statements.length
  for (const [settings, message] of [
    [{ CLICKHOUSE_URL: '' }, 'Metabase cannot use the embedded one'],
    [{ METABASE_URL: '' }, 'METABASE_URL is not set'],
    [{ METABASE_PASSWORD: '' }, 'METABASE_PASSWORD is not set'],
    [{ METABASE_EMAIL: 'admin' }, 'METABASE_EMAIL is "admin"'],
    [{ METABASE_URL: 'http://me:mistyped@127.0.0.1' }, 'METABASE_URL has a login'],
    [{ METABASE_URL: website.url }, 'does not answer as Metabase does'],
    [{ METABASE_URL: redirect.url }, 'redirects elsewhere'],
    [{ METABASE_PASSWORD: 'mistyped' }, 'would not sign in admin@example.com'],
    [{ METABASE_URL: unset.url, METABASE_PASSWORD: 'mistyped' }, 'password is too common'],
    [{ METABASE_URL: unset.url, METABASE_CLICKHOUSE_URL: website.url }, 'Set METABASE_CLICKHOUSE_URL'],
  ]) {
    const { exitCode, stderr } = await space.attempt('metabase', settings)
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)])
    expect(stderr).not.toContain('mistyped')
  }
  expect([metabase.writes, unset.all('database')]).toEqual([[], []])
  expect(clickhouse.statements).toHaveLength(statements)
})

test('a server that cannot create users is told apart, and a new admin password renews the reader', async () => {
  metabase.users[0].password = 'admin-password-2'
  const renewed = { METABASE_PASSWORD: 'admin-password-2' }
  const refused = await space.attempt('metabase', { ...renewed, CLICKHOUSE_URL: clickhouse.engineUrl })
  expect(refused).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('set METABASE_CLICKHOUSE_CREDS'),
  })

  const old = metabase.all('database')[0].details
  await space.run('metabase', renewed)
  expect(metabase.writes.map(({ body }) => Object.keys(body))).toEqual([['details']])
  expect([await canConnect(old), await canConnect(metabase.all('database')[0].details)]).toEqual([
    false,
    true,
  ])
})
