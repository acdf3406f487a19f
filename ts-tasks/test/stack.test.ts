/** What the init step writes, and that the files which describe the stack agree with it and with each other. */
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'dotenv'
import { beforeAll, describe, expect, test } from 'vitest'
import { SERVICES } from '../src/deploy/stack-settings.js'
import { packagePath } from '../src/support/paths.js'
import { compose, instructions } from './support/images.js'
import { workspace } from './support/workspace.js'

const RPC = 'RPC_URL=https://node.example/key\n'
const text = (...path) => readFileSync(packagePath(...path), 'utf8')
const services = Object.entries(compose.services)
const mountsOf = ({ volumes = [] }) => volumes.map((volume) => volume.split(':'))
const sourcesIn = (folder, kind) =>
  readdirSync(packagePath(folder), { recursive: true })
    .filter((name) => name.endsWith(kind))
    .map((name) => text(folder, name))
    .join('\n')

async function init(dotEnv, space = workspace()) {
  space.write('.env', dotEnv)
  const result = await space.attempt('stack-init volumes')
  const read = (name) => readFileSync(join(space.folder, name), 'utf8')
  return { ...result, space, read, settings: result.exitCode === 0 && parse(read('volumes/tasks/.env')) }
}

describe('init', () => {
  test('makes the passwords that .env leaves empty, keeps them, and prints none', async () => {
    const [first, other] = [await init(text('.env.example') + RPC), await init(RPC)]
    const logins = first.read('.ethlake/stack/logins.txt')
    const passwords = logins.match(/(?<=password: ).*/g)
    expect(
      new Set([...passwords, ...other.read('.ethlake/stack/logins.txt').match(/(?<=password: ).*/g)]).size,
    ).toBe(8)
    for (const password of passwords) expect(first.stderr + first.stdout).not.toContain(password)
    expect(statSync(join(first.space.folder, '.ethlake/stack/logins.txt')).mode & 0o777).toBe(0o600)
    const { CLICKHOUSE_CREDS, METABASE_PASSWORD, AWS_SECRET_ACCESS_KEY } = first.settings
    const airflow = JSON.parse(first.read('volumes/airflow/passwords.json')).admin
    expect(passwords).toEqual([
      airflow,
      METABASE_PASSWORD,
      CLICKHOUSE_CREDS.split(':')[1],
      AWS_SECRET_ACCESS_KEY,
    ])
    expect(first.read('volumes/s3/identities.json')).toContain(AWS_SECRET_ACCESS_KEY)
    expect((await init(RPC, first.space)).read('.ethlake/stack/logins.txt')).toBe(logins)
  })

  test("takes a saved .env's values as they are, and localhost as the host", async () => {
    const password = `a$b #c "d" \\n <e>%`
    const lines = [
      '\ufeffrpc_url=http://localhost:8545/key, https://node.example/',
      `CLICKHOUSE_CREDS='me:${password}'`,
      'CLICKHOUSE_URL=http://localhost:8123',
      `METABASE_PASSWORD="it's"`,
      'S3_PATH=s3://ours/eth',
      'AWS_ACCESS_KEY_ID=our-key',
      'RPC_REQUESTS_PER_SECOND=25',
    ]
    const { settings, read } = await init(lines.join('\r\n'))
    expect(settings).toEqual({
      RPC_URL: 'http://host.docker.internal:8545/key,https://node.example/',
      RPC_REQUESTS_PER_SECOND: '25',
      S3_PATH: 's3://ours/eth',
      AWS_ACCESS_KEY_ID: 'our-key',
      AWS_EC2_METADATA_DISABLED: 'true',
      CLICKHOUSE_URL: SERVICES.clickhouse,
      CLICKHOUSE_CREDS: `me:${password}`,
      METABASE_URL: SERVICES.metabase,
      METABASE_EMAIL: 'admin@ethlake.localhost',
      METABASE_PASSWORD: "it's",
    })
    expect(read('volumes/clickhouse/ethlake.xml')).toMatch(/<me>\s*<password_sha256_hex>\w{64}</)
  })

  test('with no RPC_URL, the demo gets nothing that could reach real data or people', async () => {
    const { settings } = await init(
      'S3_PATH=s3://ours/eth\nCLICKHOUSE_URL=https://ours.example\nALERT_WEBHOOK_URL=https://ours.example/',
    )
    expect(JSON.stringify(settings)).not.toContain('ours')
    expect(settings.S3_PATH).toMatch(/^s3:\/\/ethlake\/demo\/\w{8}$/)
  })

  test.each([
    ['S3_PATH=data/lake', 'S3_PATH is the folder "data/lake"'],
    ['CLICKHOUSE_CREDS=a><b:secret', 'names the user "a><b"'],
    ['ETHLAKE_SCHEDULE=hourly', 'ETHLAKE_SCHEDULE is "hourly"'],
    ['ETHLAKE_ONLY=tokens', 'ETHLAKE_ONLY is "tokens"'],
    ['RPC_REQUESTS_PER_SECOND=fast', 'RPC_REQUESTS_PER_SECOND is "fast"'],
  ])('refuses %s', async (line, message) => {
    expect(await init(RPC + line)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) })
  })
})

describe('the compose file', () => {
  let written
  beforeAll(async () => {
    written = await init(RPC)
  })

  test('pins every image that it does not build', () => {
    const built = services.flatMap(([, { build, image }]) => (build ? image : []))
    const bases = instructions.flatMap(({ keyword, text }) =>
      keyword === 'FROM' && text.includes(':') ? text.split(' ')[0] : [],
    )
    for (const image of [...services.map(([, each]) => each.image), ...bases])
      if (!built.includes(image)) expect(image).toMatch(/:v?\d+\.\d+/)
    expect(bases).toEqual([
      expect.stringMatching(`^node:${JSON.parse(text('package.json')).engines.node.slice(2)}\\.`),
      expect.stringMatching(`^python:${text('.python-version').trim()}\\.`),
    ])
    expect(text('docker/Dockerfile')).toContain(
      `uv==${/UV_VERSION = '(.*)'/.exec(text('ts-tasks/src/support/python.ts'))[1]}`,
    )
  })

  test('publishes on loopback the ports that the logins name', () => {
    const ports = services.flatMap(([, each]) => each.ports ?? [])
    const named = written.read('.ethlake/stack/logins.txt').match(/(?<=localhost:)\d+/g)
    expect(ports.map((port) => port.replace(/:\d+$/, '')).sort()).toEqual(
      named.map((port) => `127.0.0.1:${port}`).sort(),
    )
  })

  test('has a service at each address that the settings name', () => {
    const { airflowDatabase, ...web } = SERVICES
    for (const { hostname, port } of Object.values(web).map((url) => new URL(url))) {
      expect(compose.services[hostname].ports[0]).toMatch(new RegExp(`:${port}$`))
      expect(compose.services[hostname].healthcheck.test.at(-1)).toContain(`127.0.0.1:${port}/`)
    }
    const airflow = new URL(/sql_alchemy_conn = (.*)/.exec(written.read('volumes/airflow/airflow.cfg'))[1])
    const { MB_DB_HOST, MB_DB_USER, MB_DB_DBNAME } = compose.services.metabase.environment
    // The image names the database after its user.
    for (const [host, user, name] of [
      [airflow.hostname, airflow.username, airflow.pathname.slice(1)],
      [MB_DB_HOST, MB_DB_USER, MB_DB_DBNAME],
    ])
      expect([user, name]).toEqual(Array(2).fill(compose.services[host].environment.POSTGRES_USER))
    expect(airflow.password).toBe(written.read('volumes/airflow/database-password'))
  })

  test('mounts each file that a service is told to read, from where init writes it', () => {
    const folders = new Map(
      mountsOf(compose.services.init).map(([volume, path]) => [volume, path.replace('/stack', 'volumes')]),
    )
    const read = services.flatMap(([, service]) => {
      const volume = mountsOf(service).find(([, path]) => path === '/config')?.[0]
      const told =
        JSON.stringify(service) +
        (service.image.includes('airflow')
          ? text('docker/Dockerfile') + written.read('volumes/airflow/airflow.cfg')
          : '')
      return (told.match(/(?<=\/config\/)[\w.-]+/g) ?? []).map((name) => `${folders.get(volume)}/${name}`)
    })
    const rest = ['volumes/clickhouse/ethlake.xml', 'volumes/tasks/.env']
    const all = written.space
      .files(/^(?!secrets).*\//, join(written.space.folder, 'volumes'))
      .map((name) => `volumes/${name}`)
    expect([...new Set([...read, ...rest])].sort()).toEqual(all)
    expect(compose.services.clickhouse.volumes).toContain(
      'clickhouse-config:/etc/clickhouse-server/users.d:ro',
    )
  })

  test('starts everything after init, and waits only for what can say that it is ready', () => {
    const follows = (name) => name === 'init' || Object.keys(compose.services[name].depends_on).some(follows)
    for (const [name, service] of services) {
      expect(follows(name), name).toBe(true)
      expect(Boolean(service.healthcheck), name).toBe(service.restart === 'unless-stopped')
      for (const [other, { condition }] of Object.entries(service.depends_on ?? {}))
        expect(condition).toBe(
          compose.services[other].healthcheck ? 'service_healthy' : 'service_completed_successfully',
        )
    }
  })

  test('gives the socket to the scheduler alone, and keeps the lake in a host folder', () => {
    const bound = services.flatMap(([name, each]) =>
      mountsOf(each).flatMap(([source]) => (source in compose.volumes ? [] : `${name} ${source}`)),
    )
    expect(bound).toEqual(['init .', 's3 ./.ethlake/stack/s3', 'airflow-scheduler /var/run/docker.sock'])
  })
})

test('every variable that one file sets, another reads', () => {
  const names = (source, pattern) => [...new Set(source.match(pattern))].sort()
  const [cli, dags] = [sourcesIn('ts-tasks/src', '.ts'), sourcesIn('dags', '.py')]
  const read = names(dags, /ETHLAKE_(?!RESULT)\w+/g)
  const forWorkers = ['ETHLAKE_CLI', 'ETHLAKE_FOLDER']
  expect([...Object.keys(compose.services['airflow-scheduler'].environment), ...forWorkers].sort()).toEqual(
    read,
  )
  const example = Object.keys(parse(text('.env.example')))
  expect(example).toEqual(expect.arrayContaining(names(text('docker-compose.yml'), /(?<=\$\{)\w+/g)))
  for (const name of [...example, ...read])
    expect(sourcesIn('docs', '.md'), name).toContain(name.replace(/^AWS_.*/, 'AWS_'))
  for (const name of example.filter((each) => !each.startsWith('AWS_'))) expect(cli, name).toContain(name)
  for (const name of names(text('dbt/profiles.yml'), /(?<=env_var\(')\w+/g))
    expect(text('ts-tasks/src/warehouse/dbt.ts')).toContain(`${name}: `)
})
