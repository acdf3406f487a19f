/** The real Airflow, started as a user starts it, with a live scheduler. */
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import getPort from 'get-port'
import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import { startDemoChain } from '../src/devnet/demo-chain.js'
import { chromiumPath, launchChromium } from './support/browser.js'
import { demoWorkspace, martsIn } from './support/demo.js'
import { serve, startProxy, startS3 } from './support/servers.js'
import { workspace } from './support/workspace.js'

const [KEY, HOOK_KEY, PASSWORD] = ['Provider0Key0123', 'Hook0Key0123', 'chosen-password']
const PATIENCE = { timeout: 600_000, interval: 2000 }
vi.setConfig({ testTimeout: PATIENCE.timeout })

const held = new AsyncDisposableStack()
const space = workspace()
const home = join(space.folder, '.ethlake')
const alerts = []
const ranges = []
let [s3, url, token] = []
/** Set once a task has been killed. */
let killed

async function api(path, body) {
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' }
  const reply = await fetch(url + path, {
    method: body ? 'POST' : 'GET',
    headers,
    body: JSON.stringify(body),
  })
  expect(reply.status, path).toBeLessThan(300)
  return reply.json()
}
const runsOf = async (dag) => (await api(`/api/v2/dags/${dag}/dagRuns`)).dag_runs
const tasksOf = async ({ dag_id, dag_run_id }) =>
  (await api(`/api/v2/dags/${dag_id}/dagRuns/${encodeURIComponent(dag_run_id)}/taskInstances`)).task_instances
const statesOf = async (run) =>
  Object.fromEntries((await tasksOf(run)).map(({ task_id, state }) => [task_id, state]))
const hasEnded = ({ state }) => ['success', 'failed'].includes(state)

async function trigger(dag, dag_run_id, conf = {}) {
  await api(`/api/v2/dags/${dag}/dagRuns`, { dag_run_id, conf, logical_date: null })
  return vi.waitUntil(
    async () => (await runsOf(dag)).find((run) => run.dag_run_id === dag_run_id && hasEnded(run)),
    PATIENCE,
  )
}

const filesUnder = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))

/** From its log, where the operator names the process that it started. */
function killExtractOf(window) {
  const started = new RegExp(`Process (\\d+) runs: ethlake task extract \\S+ --blocks=${window}`)
  const logs = filesUnder(join(home, 'airflow/logs/dag_id=eth_to_s3')).map((path) =>
    readFileSync(path, 'utf8'),
  )
  process.kill(Number(started.exec(logs.join())[1]), 'SIGKILL')
}

beforeAll(async () => {
  const chain = held.use(await startDemoChain())
  s3 = held.use(await startS3())
  const node = held.use(
    await startProxy(chain.url.origin, (request) => {
      request.path = '/'
      for (const { method, params } of [JSON.parse(request.body)].flat())
        if (method === 'eth_getLogs') ranges.push([Number(params[0].fromBlock), Number(params[0].toBlock)])
    }),
  )
  // The kill comes half way through a commit, with the file in place and the index still calling it pending.
  const store = held.use(
    await startProxy(s3.endpoint, ({ method, path }) => {
      if (killed || method !== 'PUT' || !path.includes('00000000_to_00000970')) return
      killed = true
      killExtractOf('0:971')
    }),
  )
  const hook = held.use(
    await serve((_, body, response) => {
      alerts.push(JSON.parse(body))
      response.end()
    }),
  )
  const settings = {
    ...s3.settings('airflow'),
    AWS_ENDPOINT_URL: store.url,
    RPC_URL: `${node.url}/${KEY}`,
    ALERT_WEBHOOK_URL: `${hook.url}/${HOOK_KEY}`,
    AIRFLOW_PASSWORD: PASSWORD,
    // Its one run comes at once, and no other during the test.
    ETHLAKE_SCHEDULE: '@yearly',
  }
  space.write(
    '.env',
    Object.entries(settings)
      .map((pair) => pair.join('='))
      .join('\n'),
  )

  const port = await getPort({ host: '127.0.0.1' })
  const airflow = space.attempt(`airflow --port ${port}`, {}, { detached: true })
  held.defer(async () => {
    // As Ctrl-C does, to the whole group.
    process.kill(-airflow.pid, 'SIGINT')
    expect(await airflow).toMatchObject({ exitCode: 0, stdout: url })
    const log = readFileSync(join(home, 'airflow/airflow.log'), 'utf8')
    expect(log.match(/receiving signal \d+(?= .*SchedulerJobRunner)/g)).toEqual(['receiving signal 15'])
  })
  url = `http://127.0.0.1:${port}`
  await Promise.race([
    airflow.then(({ stderr }) => Promise.reject(new Error(stderr))),
    vi.waitFor(async () => {
      token = (await api('/auth/token', { username: 'admin', password: PASSWORD })).access_token
      await runsOf('s3_to_clickhouse')
    }, PATIENCE),
  ])
}, PATIENCE.timeout)
afterAll(() => held.disposeAsync())

test('the Asset wakes the second DAG, a killed task is retried, and the marts equal those of one run', async () => {
  const extraction = await vi.waitUntil(async () => (await runsOf('eth_to_s3')).find(hasEnded), PATIENCE)
  expect(await statesOf(extraction)).toMatchObject({
    publish: 'success',
    receipts: 'success',
    failure: 'skipped',
  })
  const extracts = (await tasksOf(extraction)).filter(({ task_id }) => task_id === 'extract')
  expect(Object.fromEntries(extracts.map((task) => [task.rendered_map_index, task.try_number]))).toEqual({
    '1871:2171': 1,
    '1571:1871': 1,
    '1271:1571': 1,
    '971:1271': 1,
    '0:971': 2,
  })

  const wakings = await vi.waitUntil(async () => {
    const runs = await runsOf('s3_to_clickhouse')
    const last = runs.find(({ queued_at }) => queued_at > extracts[0].end_date)
    const { asset_events: events } = await api('/api/v2/assets/events')
    return (
      last &&
      events.every(({ created_dagruns }) => created_dagruns.length > 0) &&
      runs.every(hasEnded) &&
      runs
    )
  }, PATIENCE)
  for (const run of wakings) expect(run).toMatchObject({ run_type: 'asset_triggered', state: 'success' })
  expect(await martsIn({ home })).toEqual(await martsIn(await demoWorkspace()))
  expect(alerts.filter(({ kind }) => kind === 'summary')).toHaveLength(1)
  expect(new Set(alerts.map(({ key }) => key)).size).toBe(alerts.length)
})

test('a backfill of days that the lake has fetches nothing and wakes nobody', async () => {
  ranges.length = 0
  const run = await trigger('eth_to_s3', 'days', { first_day: '2025-06-03', last_day: '2025-06-04' })
  expect(run.state).toBe('success')
  expect(await statesOf(run)).toMatchObject({
    plan: 'success',
    extract: 'skipped',
    publish: 'skipped',
    receipts: 'skipped',
  })
  expect(ranges).toEqual([])
})

test('the audit mends a file that has changed', async () => {
  const [Key] = (await s3.keys('airflow/logs/')).filter((key) => key.endsWith('.parquet'))
  const read = async () =>
    Buffer.from(await (await s3.client.getObject({ Bucket: 'lakes', Key })).Body.transformToByteArray())
  const whole = await read()
  await s3.client.putObject({ Bucket: 'lakes', Key, Body: Buffer.alloc(whole.length) })
  expect((await trigger('eth_audit', 'mend')).state).toBe('success')
  expect(await read()).toEqual(whole)
})

test('a bad form fails at once, stays text, and sends the failure alert', async () => {
  const run = await trigger('eth_to_s3', 'bad', { blocks: '{{ 6 * 7 }};$(touch hit)' })
  expect(run.state).toBe('failed')
  expect((await tasksOf(run)).find(({ task_id }) => task_id === 'plan')).toMatchObject({
    state: 'failed',
    try_number: 1,
  })
  const log = readFileSync(
    join(home, 'airflow/logs/dag_id=eth_to_s3/run_id=bad/task_id=plan/attempt=1.log'),
    'utf8',
  )
  expect(log).toContain('Error: --blocks \\"{{\\"')
  expect(alerts.filter(({ kind }) => kind === 'task_failed')).toMatchObject([
    { message: 'A task of eth_to_s3 failed in the run bad. See its log in Airflow' },
  ])
})

test("no secret is in Airflow's logs or database", () => {
  const files = filesUnder(join(home, 'airflow'))
  expect(files.filter((path) => /airflow\.db$|attempt=2\.log$/.test(path))).toHaveLength(2)
  for (const path of files)
    expect(readFileSync(path, 'latin1'), path).not.toMatch(new RegExp(`${KEY}|${HOOK_KEY}|test-secret-key`))
})

test.skipIf(!chromiumPath)(
  'the UI asks for a login, lists the DAGs and offers the backfill form',
  async () => {
    expect((await fetch(`${url}/api/v2/dags`)).status).toBe(401)
    await using browser = await launchChromium()
    const page = await browser.newPage()
    page.setDefaultTimeout(120_000)
    await page.goto(`${url}/dags`)
    await page.fill('[name=username]', 'admin')
    await page.fill('[name=password]', PASSWORD)
    await page.keyboard.press('Enter')
    for (const dag of ['eth_audit', 's3_to_clickhouse'])
      await page.getByRole('link', { name: dag }).first().waitFor()
    await page.getByRole('link', { name: 'eth_to_s3' }).first().click()
    await page.getByRole('button', { name: 'Trigger' }).first().click()
    await page.getByText('Such as 18M:18.1M').waitFor()
    expect(await page.locator('input[type=date]').count()).toBe(2)
  },
)
