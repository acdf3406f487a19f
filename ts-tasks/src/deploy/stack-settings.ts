/** From the user's `.env` to the settings of the containers in `docker-compose.yml`. */
import { parse } from 'dotenv'
import type { Login, Settings } from '../config/settings.js'
import { UsageError } from '../support/errors.js'
import type { Secrets } from './secrets.js'

/** The stack's services, as its other containers reach them. */
export const SERVICES = {
  airflow: 'http://airflow-webserver:8080',
  airflowDatabase: 'airflow-db:5432/airflow',
  clickhouse: 'http://clickhouse:8123',
  metabase: 'http://metabase:3000',
  s3: 'http://s3:8333',
}
export const OWN_BUCKET = 'ethlake'
export const S3_KEY_ID = 'ethlake'

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/
const PASSED_ON = /^(AWS_\w+|RPC_REQUESTS_PER_SECOND|ETHLAKE_ONLY|METABASE_CLICKHOUSE_CREDS)$/

export interface Logins {
  airflowPassword: string
  metabase: Login
  clickhouse: Login
}

/** `.env` serves commands on the host too, where `localhost` means another machine than in a container. */
export function fromContainer(address: URL | string): string {
  const url = new URL(address)
  if (!LOOPBACK.test(url.hostname)) return url.href
  const own = [SERVICES.clickhouse, SERVICES.s3]
    .map((each) => new URL(each))
    .find(({ port }) => port === url.port)
  url.hostname = own?.hostname ?? 'host.docker.internal'
  return url.href
}

export function loginsOf(clickhouseLogin: Login | undefined, secrets: Secrets): Logins {
  const { AIRFLOW_PASSWORD, METABASE_EMAIL, METABASE_PASSWORD } = process.env
  return {
    airflowPassword: AIRFLOW_PASSWORD || secrets.airflowPassword,
    metabase: {
      username: METABASE_EMAIL || 'admin@ethlake.localhost',
      password: METABASE_PASSWORD || secrets.metabasePassword,
    },
    clickhouse: {
      username: clickhouseLogin?.username ?? 'ethlake',
      password: clickhouseLogin?.password || secrets.clickhousePassword,
    },
  }
}

const ownLake = (prefix: string, secrets: Secrets) => ({
  S3_PATH: `s3://${OWN_BUCKET}/${prefix}`,
  AWS_ENDPOINT_URL: SERVICES.s3,
  AWS_ACCESS_KEY_ID: S3_KEY_ID,
  AWS_SECRET_ACCESS_KEY: secrets.s3Secret,
})

const ownServices = ({ clickhouse, metabase }: Logins) => ({
  CLICKHOUSE_URL: SERVICES.clickhouse,
  CLICKHOUSE_CREDS: `${clickhouse.username}:${clickhouse.password}`,
  METABASE_URL: SERVICES.metabase,
  METABASE_EMAIL: metabase.username,
  METABASE_PASSWORD: metabase.password,
})

/** It takes nothing from `.env` but the logins, so it can never reach real data or send an alert. */
export const demoSettings = (scenario: string, logins: Logins, secrets: Secrets): Record<string, string> => ({
  ETHLAKE_DEMO: 'true',
  ...ownLake(`demo/${scenario.slice(2, 10)}`, secrets),
  ...ownServices(logins),
})

export function realSettings(settings: Settings, logins: Logins, secrets: Secrets): Record<string, string> {
  const { S3_PATH, AWS_ENDPOINT_URL } = process.env
  if (S3_PATH && settings.lake.kind === 'folder')
    throw new UsageError(
      `S3_PATH is the folder "${S3_PATH}", which the stack's containers cannot share. Give s3://bucket/prefix, or leave it empty for the stack's own S3 service.`,
    )
  const passed = Object.entries(process.env).filter(
    ([name]) => PASSED_ON.test(name) && (S3_PATH || !name.startsWith('AWS_')),
  )
  const { clickhouse, alertWebhook } = settings
  const clickhouseUrl = clickhouse && new URL(fromContainer(clickhouse.url)).origin
  return {
    ...Object.fromEntries(passed),
    RPC_URL: settings.rpcUrls.map(fromContainer).join(),
    ...(S3_PATH ? { S3_PATH } : ownLake('lake', secrets)),
    ...(S3_PATH && AWS_ENDPOINT_URL && { AWS_ENDPOINT_URL: fromContainer(AWS_ENDPOINT_URL) }),
    ...ownServices(logins),
    ...(clickhouse &&
      clickhouseUrl !== SERVICES.clickhouse && {
        CLICKHOUSE_URL: clickhouseUrl,
        CLICKHOUSE_CREDS: `${clickhouse.username}:${clickhouse.password}`,
      }),
    ...(alertWebhook && { ALERT_WEBHOOK_URL: fromContainer(alertWebhook) }),
  }
}

/** The format has no escapes, so each value gets whichever quotes bring it back unchanged. */
export function dotEnvOf(values: Record<string, string>): string {
  const lines = Object.entries(values).map(([name, value]) => {
    const line = ["'", '`', '"']
      .filter((quote) => !value.includes(quote))
      .map((quote) => `${name}=${quote}${value}${quote}\n`)
      .find((each) => parse(each)[name] === value)
    if (line) return line
    throw new UsageError(`${name} holds every kind of quote. Choose a value that does not.`)
  })
  return lines.join('')
}
