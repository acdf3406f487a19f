/** A detached process that runs embedded ClickHouse until its last client has gone. */
import { createHash, randomBytes } from 'node:crypto'
import { fstatSync, statSync } from 'node:fs'
import { readFile, rm } from 'node:fs/promises'
import { setTimeout as sleep } from 'node:timers/promises'
import getPort from 'get-port'
import writeFileAtomic from 'write-file-atomic'
import { ifMissing } from '../support/errors.js'
import { lockIfFree } from '../support/lock.js'
import { packagePath } from '../support/paths.js'
import { startTethered } from '../support/tether.js'
import { answers, embeddedFiles } from './embedded-shared.js'

/** Long enough for the next command of a script to find the server still up. */
const LINGER_MS = 3000
const POLL_MS = 200
const STOP_TIMEOUT_MS = 10_000
const INHERITED_SERVER_LOCK = 3

const [folder = '', python = ''] = process.argv.slice(2)
const files = embeddedFiles(folder)
// dbt parses its whole project again when the port changes, so the last one is tried first.
const lastConfig = await readFile('clickhouse-local.xml', 'utf8').catch(ifMissing)
const port = await getPort({
  host: '127.0.0.1',
  port: lastConfig?.match(/\d+(?=<\/http_port>)/)?.map(Number),
})
const server = {
  url: `http://127.0.0.1:${port}`,
  username: 'ethlake',
  password: randomBytes(24).toString('hex'),
}

const CONFIG = `<clickhouse>
  <listen_host>127.0.0.1</listen_host>
  <http_port>${port}</http_port>
  <users_config>users.xml</users_config>
</clickhouse>
`

// The start-up query logs in as "default" with no password, as any web page could. So that user can do nothing else:
// it has no other grant, and the start-up query takes the only query that it is allowed at a time.
const USERS = `<clickhouse>
  <profiles>
    <default/>
    <startup>
      <max_concurrent_queries_for_user>1</max_concurrent_queries_for_user>
      <constraints>
        <max_concurrent_queries_for_user><readonly/></max_concurrent_queries_for_user>
        <replace_running_query><readonly/></replace_running_query>
      </constraints>
    </startup>
  </profiles>
  <quotas><default/></quotas>
  <users>
    <default>
      <password></password>
      <profile>startup</profile>
      <networks><ip>127.0.0.1</ip></networks>
      <grants><query>GRANT SYSTEM LISTEN ON *.*</query><query>GRANT SELECT ON system.numbers</query></grants>
    </default>
    <ethlake>
      <password_sha256_hex>${createHash('sha256').update(server.password).digest('hex')}</password_sha256_hex>
      <profile>default</profile>
      <networks><ip>127.0.0.1</ip></networks>
    </ethlake>
  </users>
</clickhouse>
`

await writeFileAtomic('clickhouse-local.xml', CONFIG)
await writeFileAtomic('users.xml', USERS)
const clickhouse = startTethered(python, [packagePath('python/serve_clickhouse.py')], {
  outputs: [1, 2, INHERITED_SERVER_LOCK],
})
void clickhouse.exitCode.then((code) => process.exit(code))

while (!(await answers(server))) await sleep(20)
await writeFileAtomic(files.address, JSON.stringify(server), { mode: 0o600 })

for (let idleMs = 0; ; await sleep(POLL_MS)) {
  // Once the folder is deleted, any files at these paths are another server's. Exiting ends ours.
  if (statSync(files.serverLock, { throwIfNoEntry: false })?.ino !== fstatSync(INHERITED_SERVER_LOCK).ino)
    process.exit(0)
  await using noClients = await lockIfFree(files.clientsLock)
  idleMs = noClients ? idleMs + POLL_MS : 0
  if (idleMs < LINGER_MS) continue
  // New clients now wait for the lock, and start a server of their own once this process has gone.
  await rm(files.address, { force: true })
  const headers = { 'x-clickhouse-user': server.username, 'x-clickhouse-key': server.password }
  void fetch(server.url, { method: 'POST', headers, body: "KILL QUERY WHERE user = 'default'" }).catch(
    () => {},
  )
  await sleep(STOP_TIMEOUT_MS)
  await clickhouse[Symbol.asyncDispose]()
}
