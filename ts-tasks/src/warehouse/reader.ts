/** The ClickHouse user that Metabase gets, which can read the models and do nothing else. */
import { hash, scryptSync } from 'node:crypto'
import type { Login } from '../config/settings.js'
import { UsageError } from '../support/errors.js'
import { log } from '../support/log.js'
import { keepSecret } from '../support/secrets.js'
import { QueryError, Warehouse } from './warehouse.js'

const USERNAME = 'ethlake_metabase'
/** A view runs with the rights of whoever queries it, and those in `analytics` read `eth_raw`. */
const DATABASES = ['analytics', 'eth_raw']
const READING_RIGHT = /^(SELECT|SHOW( (DATABASES|TABLES|COLUMNS|DICTIONARIES))?|dictGet)$/

const grantsTo = (user: string) => DATABASES.map((database) => `GRANT SELECT ON ${database}.* TO ${user}`)

/** What the user may do, roles included, or undefined if it cannot log in. */
async function grantsOf({ server }: Warehouse, login: Login): Promise<string[] | undefined> {
  try {
    await using asUser = await Warehouse.open({ clickhouse: { ...server, ...login }, home: '' })
    const rows = await asUser.rows<Record<string, string>>('SHOW GRANTS FINAL')
    return rows.flatMap((row) => Object.values(row))
  } catch (error) {
    if (error instanceof UsageError) return undefined
    if (!(error instanceof QueryError) || error.cause.type !== 'READONLY') throw error
    throw new UsageError(
      `The ClickHouse user "${login.username}" has readonly = 1, which refuses the settings that Metabase's driver sends. Give it readonly = 2.`,
    )
  }
}

const rightsIn = (grant: string): string[] =>
  (/^GRANT (.*?)(?: ON .*)? TO /.exec(grant.replace(/\(.*?\)/g, ''))?.[1] ?? '').split(', ').filter(Boolean)

const readsAll = (grants: string[], database: string) =>
  grants.some((grant) => new RegExp(`^GRANT .*\\bSELECT\\b(?!\\().* ON (${database}|\\*)\\.\\* `).test(grant))

/** Refuses a user that cannot read the models, or that can do more than read. */
export async function checkReader(warehouse: Warehouse, login: Login): Promise<Login> {
  const user = `The ClickHouse user "${login.username}"`
  const grants = await grantsOf(warehouse, login)
  if (!grants) throw new UsageError(`${user} cannot log in. Check METABASE_CLICKHOUSE_CREDS.`)
  const excess = grants.flatMap(rightsIn).filter((right) => !READING_RIGHT.test(right))
  const remedy = `It needs only: ${grantsTo(login.username).join('; ')}`
  if (excess.length > 0)
    throw new UsageError(
      `${user} is not read-only: its rights include ${excess.slice(0, 5).join(', ')}. ${remedy}`,
    )
  const unread = DATABASES.find((database) => !readsAll(grants, database))
  if (unread) throw new UsageError(`${user} cannot read ${unread}. ${remedy}`)
  return login
}

/** Creates the user unless it is as it should be. Its password follows from `secret`, so it is stored nowhere. */
export async function ensureReader(warehouse: Warehouse, secret: string): Promise<Login> {
  const login = { username: USERNAME, password: scryptSync(secret, USERNAME, 24).toString('hex') }
  const passwordHash = hash('sha256', login.password)
  keepSecret(login.password)
  keepSecret(passwordHash)
  const wanted = grantsTo(USERNAME)
  if ((await grantsOf(warehouse, login))?.toSorted().join() === wanted.join()) return login
  try {
    // Level 1 would also forbid settings, and the driver sends some with every query.
    await warehouse.execute(
      `CREATE USER OR REPLACE ${USERNAME} IDENTIFIED WITH sha256_hash BY '${passwordHash}' SETTINGS readonly = 2`,
    )
    for (const grant of wanted) await warehouse.execute(grant)
  } catch (error) {
    if (!(error instanceof QueryError)) throw error
    throw new UsageError(
      `Could not create the read-only user for Metabase. Give "${warehouse.server.username}" access management, or make one yourself and set METABASE_CLICKHOUSE_CREDS. ${error.message}`,
    )
  }
  log(`Set up the read-only ClickHouse user ${USERNAME}`)
  return checkReader(warehouse, login)
}
