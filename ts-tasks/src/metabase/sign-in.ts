import pRetry from 'p-retry'
import type { MetabaseSettings } from '../config/settings.js'
import { UsageError } from '../support/errors.js'
import { log } from '../support/log.js'
import { keepSecret } from '../support/secrets.js'
import { isRefusal, Metabase } from './api.js'

const SITE_NAME = 'ethlake'
const LONGEST_WAIT_MINUTES = 5

interface Properties {
  'has-user-setup'?: boolean
  'setup-token'?: string | null
  'site-name'?: string
  'anon-tracking-enabled'?: boolean
  'report-timezone'?: string | null
}

async function propertiesIfUp(metabase: Metabase): Promise<Properties> {
  try {
    await metabase.get('health')
    // The health check passes before the rest of the API does.
    return await metabase.get('session/properties')
  } catch (error) {
    if (!isRefusal(error, 400, 401, 403, 404, 405)) throw error
    throw new UsageError(
      `The server at ${metabase.url} answers with status ${error.status}. Check METABASE_URL.`,
    )
  }
}

const waitUntilUp = (metabase: Metabase): Promise<Properties> =>
  pRetry(() => propertiesIfUp(metabase), {
    retries: Number.POSITIVE_INFINITY,
    minTimeout: 250,
    maxTimeout: 3000,
    maxRetryTime: LONGEST_WAIT_MINUTES * 60_000,
    shouldRetry({ error, attemptNumber }) {
      if (error instanceof UsageError) return false
      if (attemptNumber === 1)
        log(`Waiting up to ${LONGEST_WAIT_MINUTES} minutes for Metabase at ${metabase.url}`)
      return true
    },
  })

async function openSession({ url, email, password }: MetabaseSettings): Promise<{ id: string }> {
  const stranger = new Metabase(url)
  const { 'setup-token': token, 'has-user-setup': hasAdmin } = await waitUntilUp(stranger)
  const isNew = token && !hasAdmin
  try {
    return await (isNew
      ? stranger.send('POST', 'setup', { token, user: { email, password }, prefs: { site_name: SITE_NAME } })
      : stranger.send('POST', 'session', { username: email, password }))
  } catch (error) {
    if (!isRefusal(error, 400, 401)) throw error
    throw new UsageError(
      `Metabase would not ${isNew ? 'create the admin' : 'sign in'} ${email}: ${error.reason}. Check METABASE_EMAIL and METABASE_PASSWORD.`,
    )
  }
}

/** Waits for Metabase and signs in as its admin, whom a new one gets first. Disposing of the result signs out. */
export async function signIn(settings: MetabaseSettings): Promise<Metabase & AsyncDisposable> {
  const { id } = await openSession(settings)
  keepSecret(id)
  const metabase = new Metabase(settings.url, id)
  const signOut = () => metabase.send<void>('DELETE', 'session').catch(() => {})
  if (!(await metabase.get<{ is_superuser: boolean }>('user/current')).is_superuser) {
    await signOut()
    throw new UsageError(`${settings.email} is not an admin of this Metabase. Set METABASE_EMAIL to one.`)
  }
  return Object.assign(metabase, { [Symbol.asyncDispose]: signOut })
}

/** Set-up turns tracking on, and leaves times in the machine's zone. A Metabase that others set up keeps their choices. */
export async function finishSetUp(metabase: Metabase): Promise<void> {
  const properties = await metabase.get<Properties>('session/properties')
  if (properties['site-name'] !== SITE_NAME) return
  if (properties['anon-tracking-enabled'])
    await metabase.send('PUT', 'setting/anon-tracking-enabled', { value: false })
  if (!properties['report-timezone']) await metabase.send('PUT', 'setting/report-timezone', { value: 'UTC' })
}
