/** The files that carry the passwords to each service. A service sees only its own folder, which is a volume. */
import { hash } from 'node:crypto'
import type { Login } from '../config/settings.js'
import { UsageError } from '../support/errors.js'
import { AIRFLOW_USER, airflowConfig, airflowPasswords } from './airflow-config.js'
import type { Secrets } from './secrets.js'
import { type Logins, OWN_BUCKET, S3_KEY_ID, SERVICES } from './stack-settings.js'

/** It may create users, since `ethlake metabase` makes the one that only reads. */
function clickhouseUsers({ username, password }: Login): string {
  if (!/^[a-z_][\w-]*$/i.test(username))
    throw new UsageError(
      `CLICKHOUSE_CREDS names the user "${username}". Give letters, digits, _ and - only, with a letter first.`,
    )
  return `<clickhouse>
  <users replace="replace">
    <${username}>
      <password_sha256_hex>${hash('sha256', password)}</password_sha256_hex>
      <networks><ip>::/0</ip></networks>
      <profile>default</profile>
      <quota>default</quota>
      <access_management>1</access_management>
    </${username}>
  </users>
</clickhouse>
`
}

const s3Identities = (secretKey: string) =>
  JSON.stringify({
    identities: [
      {
        name: S3_KEY_ID,
        credentials: [{ accessKey: S3_KEY_ID, secretKey }],
        actions: ['Admin', 'Read', 'Write', 'List'],
      },
    ],
  })

export const serviceFiles = (logins: Logins, secrets: Secrets): Record<string, string> => ({
  'airflow/airflow.cfg': airflowConfig(secrets, {
    apiUrl: SERVICES.airflow,
    database: `postgresql+psycopg://airflow:${secrets.airflowDatabase}@${SERVICES.airflowDatabase}`,
    passwordsFile: '/config/passwords.json',
  }),
  'airflow/passwords.json': airflowPasswords(logins.airflowPassword),
  'airflow/database-password': secrets.airflowDatabase,
  'metabase/database-password': secrets.metabaseDatabase,
  'clickhouse/ethlake.xml': clickhouseUsers(logins.clickhouse),
  's3/identities.json': s3Identities(secrets.s3Secret),
})

export function describeLogins({ airflowPassword, metabase, clickhouse }: Logins, secrets: Secrets): string {
  const logins = [
    ['Airflow', 8081, AIRFLOW_USER, airflowPassword],
    ['Metabase', 3000, metabase.username, metabase.password],
    ['ClickHouse', 8123, clickhouse.username, clickhouse.password],
    [`S3, bucket ${OWN_BUCKET}`, 8333, S3_KEY_ID, secrets.s3Secret],
  ]
  return logins
    .map(
      ([name, port, user, password]) =>
        `${name}: http://localhost:${port}\n  user: ${user}\n  password: ${password}\n`,
    )
    .join('\n')
}
