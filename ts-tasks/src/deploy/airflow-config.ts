/** Airflow's configuration, which is the same on one machine and in containers but for where things are. */
import type { Secrets } from './secrets.js'

export const AIRFLOW_USER = 'admin'
/** Airflow's own name for it, in its home. */
export const PASSWORDS_FILE = 'simple_auth_manager_passwords.json.generated'

type Sections = Record<string, Record<string, string | number | boolean>>

export interface AirflowPlace {
  /** As the tasks reach it. */
  apiUrl: string
  /** Unset for SQLite in Airflow's home. */
  database?: string
  passwordsFile?: string
}

export function airflowConfig(secrets: Secrets, { apiUrl, database, passwordsFile }: AirflowPlace): string {
  const sections: Sections = {
    core: {
      executor: 'LocalExecutor',
      // Four extracts, and room for the other DAGs. Each is a process that stays.
      parallelism: 6,
      load_examples: false,
      dags_are_paused_at_creation: false,
      execution_api_server_url: `${apiUrl}/execution/`,
      fernet_key: Buffer.from(secrets.airflowFernet, 'hex').toString('base64url').padEnd(44, '='),
      simple_auth_manager_users: `${AIRFLOW_USER}:admin`,
      ...(passwordsFile && { simple_auth_manager_passwords_file: passwordsFile }),
    },
    api: { secret_key: secrets.airflowApi },
    api_auth: { jwt_secret: secrets.airflowTokens + secrets.airflowApi },
    database: database ? { sql_alchemy_conn: database } : {},
  }
  return Object.entries(sections)
    .flatMap(([name, options]) => [
      `[${name}]`,
      ...Object.entries(options).map((pair) => pair.join(' = ')),
      '',
    ])
    .join('\n')
}

export const airflowPasswords = (password: string): string => JSON.stringify({ [AIRFLOW_USER]: password })
