import type { Login } from '../config/settings.js'
import { UsageError } from '../support/errors.js'
import { log } from '../support/log.js'
import { isRefusal, type Metabase } from './api.js'
import { Keeper, type Kind, type Stored } from './keeper.js'
import { hasMarks, Marks } from './marks.js'
import { finishSetUp } from './sign-in.js'

const NAME = 'ethlake'
const ENGINE = 'clickhouse'

interface Connection {
  name: string
  engine: string
  details: { host: string; port: number; user: string; dbname: string }
}

/** Metabase hides the password, and turns TLS on by itself where it can. */
const CONNECTION: Kind<Connection> = {
  path: 'database',
  essence: ({ details: { host, port, user, dbname } }) => [host, Number(port), user, dbname],
}

function connectionTo({ protocol, hostname, port }: URL, { username, password }: Login) {
  const ssl = protocol === 'https:'
  const details = {
    host: hostname,
    port: Number(port) || (ssl ? 443 : 80),
    ssl,
    user: username,
    password,
    'enable-multiple-db': false,
    dbname: 'analytics',
  }
  // A full sync would scan every column for filter values each day, and no card needs them.
  return { name: NAME, engine: ENGINE, details, is_full_sync: false }
}

async function findOrCreate(metabase: Metabase, body: Connection): Promise<Stored<Connection>> {
  const { data } = await metabase.get<{ data: Stored<Connection>[] }>('database')
  const marked = data.find(hasMarks)
  if (marked) return marked
  // Only before the first mark, so that the admin may change those settings later.
  await finishSetUp(metabase)
  const namesake = data.find(({ name, engine }) => name === NAME && engine === ENGINE)
  if (!namesake) return metabase.send('POST', 'database', body)
  if (namesake.details.user === body.details.user) return namesake
  throw new UsageError(
    `Metabase already has a database "${NAME}", which logs in as "${namesake.details.user}" and not as the read-only "${body.details.user}". Rename it.`,
  )
}

async function keepConnection(metabase: Metabase, body: Connection) {
  const holder = await findOrCreate(metabase, body)
  const keeper = new Keeper(metabase, new Marks(metabase, holder))
  const toUpdate = () => ({ details: body.details })
  const lookalikes = async () => [holder]
  const { id, isSpared } = await keeper.keep(CONNECTION, {
    key: NAME,
    title: NAME,
    body,
    lookalikes,
    toUpdate,
  })
  const health = await metabase.get<{ status: string; message?: string }>(`database/${id}/healthcheck`)
  if (health.status !== 'ok') {
    if (isSpared)
      throw new UsageError(
        `The database "${holder.name}" was changed in Metabase and does not connect: ${health.message}. Mend it there.`,
      )
    await metabase.send('PUT', `database/${id}`, toUpdate())
    log("Gave Metabase the read-only user's current password")
  }
  return { keeper, databaseId: id }
}

/** Gives Metabase a working connection to ClickHouse, and reads the marks that it holds. */
export async function connect(
  metabase: Metabase,
  clickhouseUrl: URL,
  reader: Login,
): Promise<{ keeper: Keeper; databaseId: number }> {
  try {
    return await keepConnection(metabase, connectionTo(clickhouseUrl, reader))
  } catch (error) {
    if (!isRefusal(error, 400)) throw error
    throw new UsageError(
      `Metabase cannot connect to ClickHouse at ${clickhouseUrl.origin}: ${error.reason}. Set METABASE_CLICKHOUSE_URL to the address at which Metabase reaches it.`,
    )
  }
}
