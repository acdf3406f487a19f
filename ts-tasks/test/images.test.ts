/** The images' build steps and the stack's commands, run outside Docker on only the files that each image copies. */
import {
  chownSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { parse } from 'dotenv'
import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import { packagePath } from '../src/support/paths.js'
import { flowsIn, holder, logsIn, makeChain, sentTotals } from './support/chain.js'
import { startDockerEngine } from './support/docker-engine.js'
import { flowsOnlyPackage } from './support/flows-only.js'
import { buildImages, compose } from './support/images.js'
import { replayNode } from './support/replay-node.js'
import { serve, startClickHouse, startS3 } from './support/servers.js'
import { tempFolder, workspace } from './support/workspace.js'

vi.setConfig({ testTimeout: 600_000, hookTimeout: 600_000 })
const held = new AsyncDisposableStack()
const project = tempFolder()
let [tasks, airflow, warehouse, reachable] = []

async function run(image, command, options = undefined) {
  const result = await image.start(typeof command === 'string' ? command.split(' ') : command, options)
  expect(result.exitCode, result.all).toBe(0)
  return result.all
}
/** The services' names mean nothing here, so their addresses and logins are replaced. */
const inTasks = (command) => run(tasks, command, { env: reachable })
const up = async () => {
  await run(tasks, compose.services.init.command, { cwd: project })
  await inTasks(compose.services['s3-init'].command)
}

beforeAll(async () => {
  ;({ tasks, airflow } = await buildImages())
  mkdirSync(join(tasks.root, 'stack'))
  symlinkSync(join(tasks.root, 'config'), join(tasks.root, 'stack/tasks'))
  symlinkSync(join(airflow.root, 'config'), join(tasks.root, 'stack/airflow'))
  const [s3, clickhouse] = [held.use(await startS3()), held.use(await startClickHouse())]
  warehouse = workspace(clickhouse.settings)
  reachable = { ...clickhouse.settings, AWS_ENDPOINT_URL: s3.endpoint }
  cpSync(packagePath('.env.example'), join(project, '.env'))
  await up()
})
afterAll(() => held.disposeAsync())

test("DockerOperator starts the task image with the compose file's network and volumes, and reads its result", async () => {
  using engine = await startDockerEngine((command) => tasks.start(command, { env: reachable }))
  const { environment } = compose.services['airflow-scheduler']
  const env = {
    ...environment,
    ETHLAKE_SCHEDULE: '',
    DOCKER_HOST: engine.host,
    AIRFLOW__DATABASE__SQL_ALCHEMY_CONN: `sqlite:///${airflow.root}/airflow.db`,
  }
  await run(airflow, compose.services['airflow-init'].command, { env })
  const testTask = async (...args) =>
    (await airflow.start(['airflow', 'tasks', 'test', ...args], { env })).all

  expect(await testTask('eth_to_s3', 'plan', '--task-params', '{"blocks": "1900:2171"}')).toMatch(
    /ETHLAKE_RESULT \{"windows":\["1871:2171",.*Pushing xcom.*new_state=success/s,
  )
  expect(await testTask('eth_to_s3', 'plan', '--task-params', '{"blocks": "x"}')).toMatch(
    /AirflowFailException: Error: --blocks "x"/,
  )
  const [{ created }] = engine.containers
  expect(created).toMatchObject({
    Image: compose.services.dbt.image,
    Cmd: ['ethlake', 'task', 'plan', '--share=0.9', '--blocks=1900:2171'],
    HostConfig: { NetworkMode: compose.networks.default.name, ExtraHosts: compose.services.dbt.extra_hosts },
  })
  expect(created.Env).toBeUndefined()
  expect(created.HostConfig.Mounts).toMatchObject(
    compose.services.dbt.volumes
      .map((volume) => volume.split(':'))
      .map(([name, Target, mode]) => ({
        Type: 'volume',
        Source: compose.volumes[name].name,
        Target,
        ReadOnly: mode === 'ro',
      })),
  )
  expect(engine.containers.map(({ isRemoved }) => isRemoved)).toEqual([true, true])

  // The scheduler's entry script clears away what a crash has left, and what is running when it is stopped.
  const leaveBehind = (Labels) => engine.containers[engine.containers.push({ created: { Labels } }) - 1]
  const [crashed, foreign] = [leaveBehind(created.Labels), leaveBehind({})]
  const entry = compose.services['airflow-scheduler'].command.slice(1, 3)
  const scheduler = airflow.start([...entry, 'sh', '-c', 'sleep 1; touch up; exec sleep 600'], {
    env,
    cwd: project,
  })
  await vi.waitUntil(() => existsSync(join(project, 'up')), 60_000)
  expect(crashed.isRemoved).toBe(true)
  const running = leaveBehind(created.Labels)
  process.kill(scheduler.pid)
  await scheduler
  expect([running.isRemoved, foreign.isRemoved]).toEqual([true, undefined])
})

test.runIf(process.getuid() === 0)(
  "the scheduler's entry script drops root, and keeps the socket's group",
  async () => {
    const socket = join(project, 'socket')
    writeFileSync(socket, '')
    chownSync(socket, 0, 987)
    const command = [compose.services['airflow-scheduler'].command[0], 'id']
    expect(await run(airflow, command, { env: { DOCKER_HOST: `unix://${socket}` }, cwd: '/' })).toMatch(
      /^uid=50000\S* gid=50000\S* groups=50000[^,]*,987[^,]*$/,
    )
  },
)

test('both dbt commands build the models, and the log that the dbt container follows shows them', async () => {
  // Other tests build all of the project, so once the image is seen to hold it, the small one takes its place.
  const inImage = join(tasks.root, 'opt/ethlake/dbt')
  const listing = (folder) =>
    readdirSync(folder, { recursive: true })
      .filter((name) => !/^(target|logs)/.test(name))
      .sort()
  expect(listing(inImage)).toEqual(listing(packagePath('dbt')))
  rmSync(inImage, { recursive: true })
  cpSync(join(flowsOnlyPackage(), 'dbt'), inImage, { recursive: true })

  await inTasks('ethlake task extract --blocks=1900:2171')
  await inTasks('ethlake task load')
  await inTasks(compose.services.dbt.healthcheck.test.slice(1))
  expect(await inTasks('dbt run')).toMatch(/Done\. PASS=[1-9]\d* WARN=0 ERROR=0/)
  const flows = await flowsIn(warehouse)
  expect(Object.keys(flows).length).toBeGreaterThan(5)

  await warehouse.run(['query', 'DROP TABLE analytics.wbtc_flows'])
  await inTasks('run-operation run_clickhouse_transforms')
  expect(await flowsIn(warehouse)).toEqual(flows)
  const log = readFileSync(join(tasks.root, compose.services.dbt.command.at(-1)), 'utf8')
  expect(log.match(/Completed successfully/g)).toHaveLength(2)
})

test('once RPC_URL is set, real data replaces the demo, and the demo can never replace it', async () => {
  const blocks = makeChain()
  using node = await replayNode(blocks)
  writeFileSync(join(project, '.env'), 'RPC_URL=https://node.example/key')
  writeFileSync(join(project, 'ethlake.yaml'), 'labels: own/labels.csv')
  mkdirSync(join(project, 'own'))
  writeFileSync(join(project, 'own/labels.csv'), `address,name,category\n${holder(1)},Ours,exchange`)
  await up()
  using hook = await serve((_, __, response) => response.writeHead(500).end())
  const env = { ...reachable, RPC_URL: node.url, ALERT_WEBHOOK_URL: hook.url }
  await run(tasks, 'ethlake task plan', { env })
  for (const step of ['extract --blocks=0:', 'load']) {
    expect(await run(tasks, 'ethlake task watch', { env })).toContain('The models hold the demo')
    await run(tasks, `ethlake task ${step}`, { env })
  }
  await run(tasks, 'dbt run --select +wbtc_flows', { env })
  expect(await flowsIn(warehouse)).toEqual(sentTotals(logsIn(blocks)))
  expect(await warehouse.value(`SELECT name FROM eth_raw.labels WHERE address = '${holder(1)}'`)).toBe('Ours')

  rmSync(join(project, '.env'))
  await up()
  expect(parse(readFileSync(join(tasks.root, 'config/.env'))).ETHLAKE_DEMO).toBe('true')
  expect(existsSync(join(tasks.root, 'config/ethlake.yaml'))).toBe(false)
  expect((await tasks.start(['ethlake', 'task', 'load'], { env: reachable })).stderr).toContain(
    'was loaded from another lake',
  )
})
