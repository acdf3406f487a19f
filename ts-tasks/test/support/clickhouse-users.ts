/**
 * Embedded ClickHouse has nowhere to store a user that SQL creates. So this front has the engine parse each such
 * statement, writes its effect to `users.xml`, and restarts the engine, which then enforces it.
 */
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import getPort from 'get-port'
import { vi } from 'vitest'
import { lock } from '../../src/support/lock.js'
import { packagePath } from '../../src/support/paths.js'
import { pythonEnvironment } from '../../src/support/python.js'
import { startTethered } from '../../src/support/tether.js'
import { answers, embeddedFiles } from '../../src/warehouse/embedded-shared.js'
import { quoted } from '../../src/warehouse/warehouse.js'
import { startProxy } from './servers.js'

const OWNER = { username: 'owner', password: 'owner-password' }

const userXml = ([name, { password, sha256, readonly = 0, grants }]) => `<${name}>
  ${sha256 ? `<password_sha256_hex>${sha256}</password_sha256_hex>` : `<password>${password}</password>`}
  <profile>readonly_${readonly}</profile><networks><ip>127.0.0.1</ip></networks>
  ${grants ? `<grants>${grants.map((grant) => `<query>${grant}</query>`).join('')}</grants>` : ''}
</${name}>`

/** Serves an embedded server's folder, once that server has stopped. */
export async function startClickHouseWithUsers(folder, givenUsers = {}) {
  mkdirSync(folder, { recursive: true })
  const held = await lock(embeddedFiles(folder).serverLock)
  const port = await getPort({ host: '127.0.0.1' })
  const url = `http://127.0.0.1:${port}`
  const startUp = { password: '', grants: ['GRANT SYSTEM LISTEN ON *.*', 'GRANT SELECT ON system.numbers'] }
  const users = { default: startUp, owner: { password: OWNER.password }, ...givenUsers }
  const statements = []
  let engine
  let isStale = false

  async function restart() {
    isStale = false
    await engine?.[Symbol.asyncDispose]()
    const profiles = [0, 1, 2].map(
      (level) => `<readonly_${level}><readonly>${level}</readonly></readonly_${level}>`,
    )
    const files = {
      'clickhouse-local.xml': `<listen_host>127.0.0.1</listen_host><http_port>${port}</http_port><users_config>users.xml</users_config>`,
      'users.xml': `<profiles><default/>${profiles.join('')}</profiles><users>${Object.entries(users).map(userXml).join('')}</users>`,
    }
    for (const [name, xml] of Object.entries(files))
      writeFileSync(join(folder, name), `<clickhouse>${xml}</clickhouse>`)
    const python = join(await pythonEnvironment('runtime'), 'python')
    engine = startTethered(python, [packagePath('python/serve_clickhouse.py')], {
      cwd: folder,
      outputs: ['ignore', 'ignore'],
    })
    await vi.waitUntil(() => answers({ url, ...OWNER }), { timeout: 120_000, interval: 100 })
  }

  function applies(sql) {
    const user =
      /^CREATE USER OR REPLACE (\w+) IDENTIFIED WITH sha256_hash BY '(\w+)' SETTINGS readonly = (\d)$/.exec(
        sql,
      )
    const grant = /^(GRANT .*) TO (\w+)$/.exec(sql)
    if (user) users[user[1]] = { sha256: user[2], readonly: user[3], grants: [] }
    if (grant) users[grant[2]].grants.push(grant[1])
    return user || grant
  }

  await restart()
  const front = await startProxy(url, async (call) => {
    const sql = call.body.toString()
    if (!applies(sql)) return isStale && (await restart())
    statements.push(sql)
    isStale = true
    call.body = `SELECT formatQuery(${quoted(sql)})`
  })

  return {
    url: front.url,
    /** Without the front, where `CREATE USER` fails. */
    engineUrl: url,
    settings: { CLICKHOUSE_URL: front.url, CLICKHOUSE_CREDS: `${OWNER.username}:${OWNER.password}` },
    statements,
    /** Gives ClickHouse's JSON, or throws its error. */
    async ask({ user, password }, sql, settings = '') {
      const headers = { 'x-clickhouse-user': user, 'x-clickhouse-key': password }
      const reply = await fetch(`${url}/?default_format=JSON&wait_end_of_query=1&${settings}`, {
        method: 'POST',
        headers,
        body: sql,
      })
      const text = await reply.text()
      if (!reply.ok) throw new Error(text)
      return text && JSON.parse(text)
    },
    async [Symbol.asyncDispose]() {
      front[Symbol.dispose]()
      await engine[Symbol.asyncDispose]()
      await held[Symbol.asyncDispose]()
    },
  }
}
