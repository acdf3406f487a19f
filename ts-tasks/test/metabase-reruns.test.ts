/** What later runs do to a Metabase that people use, with small definitions and no ClickHouse. */
import { beforeAll, expect, test } from 'vitest'
import { BY_TOKEN_AND_DATES, column } from '../src/dashboard/definitions/index.js'
import { provision } from '../src/metabase/provision.js'
import { signIn } from '../src/metabase/sign-in.js'
import { startMetabase } from './support/metabase.js'
import { loadSchemas } from './support/metabase-schemas.js'

let faultsOf
beforeAll(async () => {
  faultsOf = await loadSchemas()
})

const tile = (id, version) => ({
  id,
  title: id,
  description: 'A card.',
  chart: { type: 'number', value: column('n', 'N', 'count') },
  size: { width: 12, height: 3 },
  filters: BY_TOKEN_AND_DATES,
  sql: `select ${version} as n\n[[where {{token}} != '' and {{start_date}} < {{end_date}}]]`,
})

const plan = (version = 1, pages = { First: ['a', 'b'], Second: ['b', 'c'] }) => ({
  clickhouseUrl: new URL('http://127.0.0.1:8123'),
  reader: { username: 'reader', password: 'reader-password' },
  pages: Object.entries(pages).map(([id, ids]) => ({
    id,
    title: id,
    description: `Version ${version}`,
    tiles: ids.map((each) => tile(each, version)),
  })),
  digests: [{ ...tile('digest', version), filters: [] }],
  webhook: new URL(`http://127.0.0.1/hook-${version}`),
  symbols: ['WBTC'],
  isMainnet: true,
})

/** Gives the writes that the run made. */
async function run(stub, wanted = plan()) {
  stub.writes.length = 0
  await using metabase = await signIn({ url: stub.url, email: 'admin@example.com', password: 'password-1' })
  await provision(metabase, wanted)
  expect(stub.writes.flatMap((write) => faultsOf(write) ?? [])).toEqual([])
  return stub.writes.map(({ method, path }) => `${method} ${path}`)
}

async function provisioned(options = undefined) {
  const stub = await startMetabase(options)
  await run(stub)
  return stub
}

const sqlOf = (card) => card.dataset_query.stages[0].native.split('\n')[0]
const cardsOn = (stub, name) =>
  stub
    .named('dashboard', name)
    .dashcards.map(({ card_id }) => stub.all('card').find(({ id }) => id === card_id).name)
    .sort()

const contents = (stub) => ({
  settings: stub.settings,
  databases: stub.all('database').length,
  collections: stub.all('collection').map(({ name }) => name),
  cards: stub.all('card').map((card) => [card.name, sqlOf(card), card.archived]),
  dashboards: stub.all('dashboard').map(({ name, description }) => [name, description, cardsOn(stub, name)]),
  channels: stub.all('channel').map(({ details }) => details.url),
  notifications: stub.all('notification').length,
})

test('untouched objects follow a newer definition in place, and dropped ones go to the trash', async () => {
  using stub = await provisioned()
  const dashcardIds = () => stub.named('dashboard', 'First').dashcards.map(({ id }) => id)
  const [idOfB] = dashcardIds()
  const newer = plan(2, { First: ['b', 'd'] })
  await run(stub, newer)
  expect(contents(stub)).toMatchObject({
    cards: [
      ['a', 'select 1 as n', true],
      ['b', 'select 2 as n', false],
      ['c', 'select 1 as n', true],
      ['digest', 'select 2 as n', false],
      ['d', 'select 2 as n', false],
    ],
    dashboards: [['First', 'Version 2', ['b', 'd']], expect.anything()],
    channels: ['http://127.0.0.1/hook-2'],
    notifications: 1,
  })
  expect(stub.named('dashboard', 'Second').archived).toBe(true)
  expect(dashcardIds()).toContain(idOfB)
  expect(await run(stub, newer)).toEqual([])
})

const withSql = ({ dataset_query: query }, native) => ({
  dataset_query: { ...query, stages: [{ ...query.stages[0], native }] },
})
const TEXT = { id: -1, card_id: null, row: 9, col: 0, size_x: 4, size_y: 1, parameter_mappings: [] }

test.each([
  ['card', 'new SQL', (card) => withSql(card, 'select 42')],
  ['card', 'a new name', () => ({ name: 'Mine' })],
  ['card', 'no description', () => ({ description: null })],
  ['card', 'another chart', () => ({ display: 'gauge' })],
  ['card', 'other chart settings', () => ({ visualization_settings: {} })],
  ['card', 'another collection', () => ({ collection_id: null })],
  ['card', 'a place in the trash', () => ({ archived: true })],
  ['dashboard', 'a new name', () => ({ name: 'Mine' })],
  ['dashboard', 'another collection', () => ({ collection_id: null })],
  ['dashboard', 'a place in the trash', () => ({ archived: true })],
  ['dashboard', 'one more dashcard', ({ dashcards }) => ({ dashcards: [...dashcards, TEXT] })],
  ['dashboard', 'no dashcards', () => ({ dashcards: [] })],
  ['dashboard', 'a taller card', ({ dashcards: [a, b] }) => ({ dashcards: [a, { ...b, size_y: 5 }] })],
  [
    'dashboard',
    'a default token',
    ({ parameters: [a, ...b] }) => ({ parameters: [{ ...a, default: 'X' }, ...b] }),
  ],
  ['channel', 'another URL', () => ({ details: { url: 'http://127.0.0.1/mine', 'auth-method': 'none' } })],
  ['channel', 'no more use', ({ name }) => ({ active: false, name: `DEACTIVATED_1 ${name}` })],
  ['notification', 'no more use', () => ({ active: false })],
  ['notification', 'another hour', () => ({ subscriptions: [{ cron_schedule: '0 0 9 * * ? *' }] })],
  ['collection', 'a new name', () => ({ name: 'Mine' })],
  ['database', 'a new name', () => ({ name: 'Mine' })],
])('a %s that was given %s stays so, and the rest still follows', async (kind, _, change) => {
  using stub = await provisioned()
  await stub.edit(kind, stub.all(kind)[0], change(stub.all(kind)[0]))
  const withoutMarks = () => structuredClone({ ...stub.all(kind)[0], caveats: null })
  const [edited, count] = [withoutMarks(), stub.all(kind).length]
  expect(await run(stub)).toEqual([])

  await run(stub, plan(2))
  expect([withoutMarks(), stub.all(kind).length]).toEqual([edited, count])
  expect(sqlOf(stub.named('card', 'c'))).toBe('select 2 as n')
  expect(stub.named('dashboard', 'Second').description).toBe('Version 2')
  expect(await run(stub, plan(2))).toEqual([])
})

test('a copy is not taken for the original, and a dropped card that is in use stays', async () => {
  using stub = await provisioned()
  const copy = await stub.add('card', stub.named('card', 'b'))
  const own = await stub.add('dashboard', { name: 'Own' })
  await stub.edit('dashboard', own, { dashcards: [{ ...TEXT, card_id: stub.named('card', 'a').id }] })
  await run(stub, plan(2, { First: ['b'] }))
  const namesakes = stub.all('card').filter(({ name }) => name === 'b')
  expect(namesakes.map((card) => [card.id === copy.id, sqlOf(card)])).toEqual([
    [false, 'select 2 as n'],
    [true, 'select 1 as n'],
  ])
  expect(['a', 'c'].map((name) => stub.named('card', name).archived)).toEqual([false, true])
})

test('what was deleted for good comes back, without the cards that are in the trash', async () => {
  using stub = await provisioned()
  stub.remove('card', stub.named('card', 'c'))
  stub.remove('dashboard', stub.named('dashboard', 'Second'))
  for (const name of ['b', 'digest']) await stub.edit('card', stub.named('card', name), { archived: true })
  await run(stub)
  expect(cardsOn(stub, 'Second')).toEqual(['c'])
  expect(stub.all('notification')).toEqual([])
  expect(await run(stub)).toEqual([])
})

test('nothing is put into a collection that is in the trash', async () => {
  using stub = await provisioned()
  await stub.edit('collection', stub.named('collection', 'ethlake'), { archived: true })
  expect(await run(stub, plan(2, { Third: ['e'] }))).toEqual([])
})

test.each([
  ['a first run', [], plan()],
  ['an upgrade', [plan()], plan(2, { First: ['b', 'd'], Third: ['d'] })],
])('%s that is cut off at any write is finished by the next', async (_, earlier, wanted) => {
  async function start() {
    const stub = await startMetabase()
    for (const each of earlier) await run(stub, each)
    return stub
  }
  using whole = await start()
  const { length } = await run(whole, wanted)
  expect(length).toBeGreaterThan(15)
  const expected = structuredClone(contents(whole))

  // A lost reply to one write is also what a kill just before the next one leaves.
  for (let cut = 1; cut <= length; cut++) {
    using stub = await start()
    stub.meddle = ({ isWrite }) => (isWrite && stub.writes.length === cut ? 'lose the reply' : undefined)
    await expect(run(stub, wanted)).rejects.toThrow('did not answer')
    stub.meddle = () => undefined
    await run(stub, wanted)
    expect(contents(stub), `cut at write ${cut}`).toEqual(expected)
    expect(await run(stub, wanted)).toEqual([])
    await run(stub, plan(3, { First: ['b'] }))
    expect(sqlOf(stub.named('card', 'b'))).toBe('select 3 as n')
    expect(stub.named('dashboard', 'First').description).toBe('Version 3')
  }
})

test('lost marks are rebuilt by name, damaged ones are refused, and notes beside them stay', async () => {
  using stub = await provisioned()
  const [database] = stub.all('database')
  await stub.edit('database', database, { caveats: database.caveats.slice(0, -5) })
  await expect(run(stub)).rejects.toThrow('is damaged. Delete it')

  await stub.edit('database', database, { caveats: 'Our own note' })
  await stub.edit('card', stub.named('card', 'a'), withSql(stub.named('card', 'a'), 'select 42'))
  expect(new Set(await run(stub))).toEqual(new Set([`PUT database/${database.id}`]))
  await run(stub, plan(2))
  expect(stub.all('card').map(sqlOf)).toEqual(['select 42', ...Array(3).fill('select 2 as n')])
  expect(stub.all('database')[0].caveats).toMatch(/^Our own note\n/)
})

test('the connection follows the settings, unless it was changed in Metabase', async () => {
  let password = 'reader-password'
  using stub = await provisioned({ canConnect: async (details) => details.password === password })
  const details = () => stub.all('database')[0].details
  password = 'another-password'
  const renewed = { ...plan(), reader: { username: 'reader', password } }
  await run(stub, renewed)
  expect(details().password).toBe(password)
  await run(stub, { ...renewed, clickhouseUrl: new URL('https://127.0.0.1') })
  expect(details()).toMatchObject({ port: 443, ssl: true })

  await stub.edit('database', stub.all('database')[0], { details: { ...details(), port: 8443 } })
  expect(await run(stub, renewed)).toEqual([])
  password = 'yet-another'
  await expect(run(stub, renewed)).rejects.toThrow('was changed in Metabase and does not connect')
})

test("somebody else's Metabase keeps its settings and its connections", async () => {
  using stub = await startMetabase()
  Object.assign(stub.settings, { 'has-user-setup': true, 'site-name': 'Ours', 'anon-tracking-enabled': true })
  stub.users.push({ email: 'admin@example.com', password: 'password-1', is_superuser: false })
  await expect(run(stub)).rejects.toThrow('admin@example.com is not an admin')

  stub.users[0].is_superuser = true
  const theirs = await stub.add('database', {
    name: 'ethlake',
    engine: 'clickhouse',
    details: { user: 'root' },
  })
  await expect(run(stub)).rejects.toThrow('logs in as "root" and not as the read-only "reader"')
  await stub.edit('database', theirs, { name: 'theirs' })
  await run(stub)
  expect(stub.all('database').map(({ details }) => details.user)).toEqual(['root', 'reader'])
  expect(stub.settings).toMatchObject({ 'anon-tracking-enabled': true, 'report-timezone': null })
  expect(stub.sessions.size).toBe(0)
})

test('tracking that the admin turns on again stays on', async () => {
  using stub = await provisioned()
  stub.settings['anon-tracking-enabled'] = true
  expect(await run(stub)).toEqual([])
})
