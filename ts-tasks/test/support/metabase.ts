/** A stand-in for the part of Metabase's API that ethlake uses. Like Metabase, it does not return what it was sent. */
import { randomUUID } from 'node:crypto'
import { serve } from './servers.js'

const refuse = (status, body) => {
  throw Object.assign(new Error('refused'), { status, body })
}

const reversedKeys = (_, value) =>
  value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value

const DEFAULTS = {
  database: { caveats: null, is_on_demand: false },
  collection: { archived: false, parent_id: null },
  card: { archived: false, parameters: [], dashboard_id: null },
  dashboard: { archived: false, dashcards: [], tabs: [], width: 'fixed' },
  channel: { active: true },
  notification: { active: true },
}

/** `canConnect` is given a database's details. `meddle` may answer a request with a status, or 'lose the reply'. */
export async function startMetabase({ canConnect = async (_details) => true } = {}) {
  const tables = Object.fromEntries(Object.keys(DEFAULTS).map((kind) => [kind, new Map()]))
  const settings = { 'setup-token': randomUUID(), 'has-user-setup': false, 'report-timezone': null }
  const sessions = new Map()
  let lastId = 0
  const all = (kind) => [...tables[kind].values()]
  const isShown = ({ card_id }) => !tables.card.get(card_id)?.archived

  const normalise = {
    async database({ details }, old) {
      if (!details) return {}
      if (!(await canConnect(details))) refuse(400, { message: 'Connection refused' })
      return { details: { ...old?.details, ...details } }
    },
    card({ dataset_query: query, collection_id, archived }, old) {
      if (tables.collection.get(collection_id)?.archived) refuse(400, 'The collection is archived')
      for (const { id, payload } of archived ? all('notification') : [])
        if (payload.card_id === old.id) tables.notification.delete(id)
      const stages = query?.stages.map((stage) => ({
        ...stage,
        'lib/uuid': randomUUID(),
        'template-tags': Object.values(stage['template-tags']).reverse(),
      }))
      return query ? { dataset_query: { ...query, stages } } : {}
    },
    dashboard({ dashcards }, old) {
      if (!old || !dashcards) return old ? {} : { dashcards: [] }
      if (old.archived || !dashcards.every(isShown)) refuse(404, { message: 'The object has been archived.' })
      const defaults = { visualization_settings: {}, series: [], inline_parameters: [] }
      const kept = dashcards.map((each) => ({ ...defaults, ...each, id: each.id < 0 ? ++lastId : each.id }))
      return { dashcards: kept.reverse() }
    },
    channel({ name }, old) {
      if (!old && all('channel').some((each) => each.name === name)) refuse(409, 'That name exists')
    },
  }

  function shown(kind, row) {
    if (kind === 'database') return { ...row, details: { ...row.details, password: '**MetabasePass**' } }
    if (kind === 'dashboard') return { ...row, dashcards: row.dashcards.filter(isShown) }
    if (kind !== 'card') return row
    const users = all('dashboard').filter(
      ({ archived, dashcards }) => !archived && dashcards.some(({ card_id }) => card_id === row.id),
    )
    return { ...row, dashboard_count: users.length }
  }

  async function save(kind, body, old = undefined) {
    const row = { ...DEFAULTS[kind], ...old, ...body, ...(await normalise[kind]?.(body, old)) }
    row.id = old?.id ?? ++lastId
    tables[kind].set(row.id, row)
    return shown(kind, row)
  }

  function signIn(user) {
    const id = randomUUID()
    sessions.set(id, user)
    return { id }
  }

  function setUp({ token, user, prefs }) {
    if (settings['has-user-setup'] || token !== settings['setup-token']) refuse(403, 'Already set up')
    if (!/\d/.test(user.password))
      refuse(400, {
        errors: { password: 'password is too common.' },
        'specific-errors': { received: user.password },
      })
    stub.users.push({ ...user, is_superuser: true })
    Object.assign(settings, { 'setup-token': null, 'has-user-setup': true })
    Object.assign(settings, { 'site-name': prefs.site_name, 'anon-tracking-enabled': true })
    return signIn(stub.users[0])
  }

  async function answer(method, url, body, session) {
    const [kind, id, verb] = url.pathname.split('/').slice(2)
    const route = `${method} ${url.pathname.slice('/api/'.length)}`
    if (route === 'GET health') return { status: 'ok' }
    if (route === 'GET session/properties') return settings
    if (route === 'POST setup') return setUp(body)
    if (route === 'POST session')
      return signIn(
        stub.users.find(({ email, password }) => email === body.username && password === body.password) ??
          refuse(401, { errors: { password: 'did not match stored password' } }),
      )
    if (!sessions.has(session)) refuse(401, 'Unauthenticated')
    if (route === 'DELETE session') return void sessions.delete(session)
    if (route === 'GET user/current') return sessions.get(session)
    if (method === 'PUT' && kind === 'setting') return void Object.assign(settings, { [id]: body.value })
    if (route === 'GET database') return { data: all(kind).map((row) => shown(kind, row)) }
    if (route === 'GET channel') return all(kind).filter(({ active }) => active)
    if (route === 'GET notification')
      return all(kind).filter(
        ({ payload, active }) =>
          payload.card_id === Number(url.searchParams.get('card_id')) &&
          (active || url.searchParams.has('include_inactive')),
      )
    if (verb === 'items') {
      const isInside = (row) => (row.collection_id ?? row.parent_id ?? 'root').toString() === id
      return { data: all(url.searchParams.get('models')).filter((row) => isInside(row) && !row.archived) }
    }
    if (method === 'POST' && !id) return save(kind, body)
    const row = tables[kind]?.get(Number(id)) ?? refuse(404, 'Not found.')
    if (verb === 'healthcheck')
      return (await canConnect(row.details)) ? { status: 'ok' } : { status: 'error', message: 'Login failed' }
    return method === 'PUT' ? save(kind, body, row) : shown(kind, row)
  }

  const server = await serve(async (incoming, bytes, response) => {
    const url = new URL(incoming.url, server.url)
    const body = bytes.length > 0 ? JSON.parse(bytes) : undefined
    const call = { method: incoming.method, path: url.pathname.slice('/api/'.length), body }
    const isWrite = call.method !== 'GET' && call.path !== 'session'
    if (isWrite) stub.writes.push(structuredClone(call))
    const fate = stub.meddle({ ...call, isWrite })
    try {
      if (typeof fate === 'number') refuse(fate, { status: 'initializing' })
      const reply = await answer(call.method, url, body, incoming.headers['x-metabase-session'])
      if (fate === 'lose the reply') response.destroy()
      else response.writeHead(reply ? 200 : 204).end(JSON.stringify(reply, reversedKeys))
    } catch ({ status = 500, body, stack }) {
      response.writeHead(status).end(typeof body === 'object' ? JSON.stringify(body) : (body ?? stack))
    }
  })

  const stub = {
    ...server,
    settings,
    sessions,
    users: [],
    /** Every request that could change something, apart from signing in and out. */
    writes: [],
    meddle: (_call) => undefined,
    all,
    named: (kind, name) => all(kind).find((row) => row.name === name),
    /** As somebody would in Metabase itself. */
    edit: (kind, row, changes) => save(kind, changes, tables[kind].get(row.id)),
    add: (kind, body) => save(kind, body),
    remove: (kind, row) => tables[kind].delete(row.id),
  }
  return stub
}
