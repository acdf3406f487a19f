import { statSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { unescape as percentDecoded } from 'node:querystring'
import { parse } from 'dotenv'
import * as z from 'zod'
import { hasCode, UsageError } from '../support/errors.js'
import { keepSecret, keepUrlSecrets } from '../support/secrets.js'
import { readConfigText } from './text-file.js'

export type LakeLocation = { kind: 'folder'; path: string } | { kind: 's3'; bucket: string; prefix: string }

export interface ClickHouseServer {
  url: string
  username: string
  password: string
}

export type Login = Pick<ClickHouseServer, 'username' | 'password'>

export interface MetabaseSettings {
  /** With no slash at the end. */
  url: string
  email: string
  password: string
  /** Where Metabase finds ClickHouse. */
  clickhouseUrl: URL
  /** Set when the operator has made the read-only user. */
  reader?: Login
}

export interface Settings {
  home: string
  rpcUrls: URL[]
  lake: LakeLocation
  /** Unset for embedded ClickHouse. */
  clickhouse?: ClickHouseServer
  alertWebhook?: URL
  /** The provider's budget, which parallel tasks share. */
  requestsPerSecond?: number
}

export interface TaskSettings {
  only?: 'token'
  schedule?: string
  /** The demo chain feeds the lake and the warehouse that are set. */
  usesDemoChain: boolean
}

// No message quotes a value that failed to parse as a URL: nothing shows where its key is.
const httpUrl = z.string().transform((text, context) => {
  const url = URL.canParse(text) ? new URL(text) : undefined
  if (url) keepUrlSecrets(url)
  if (url && /^https?:$/.test(url.protocol)) return url
  const found = url?.host ? `is a ${url.protocol}// URL` : 'is not a URL'
  context.addIssue(`${found}. Give one that starts with http:// or https://.`)
  return z.NEVER
})

const rpcUrls = z
  .string()
  .transform((text) => text.split(/\s*[,;]\s*|\s+/).filter(Boolean))
  .pipe(z.array(httpUrl).min(1, 'is empty. Give the URL of a node.'))

function isFolderOrAbsent(path: string): boolean {
  try {
    return statSync(path).isDirectory()
  } catch (error) {
    return hasCode(error, 'ENOENT')
  }
}

const folder = z
  .string()
  .min(1, 'is empty. Give a folder.')
  .transform((path) => resolve(path.replace(/^~(?=\/|$)/, homedir())))
  .refine(isFolderOrAbsent, {
    error: (issue) => `"${issue.input}" is not a folder. Give one, or a path that is free.`,
  })

const lakeLocation = z.string().transform((text, context): LakeLocation => {
  const [, bucket, prefix] = /^s3:\/\/([\w.-]+)(?:\/+(.*?)\/*)?$/i.exec(text) ?? []
  if (bucket) return { kind: 's3', bucket, prefix: prefix ? `${prefix}/` : '' }
  const path = folder.safeParse(text)
  if (/^\w+:\//.test(text)) context.addIssue('is neither s3://bucket/prefix nor a folder. Give one of those.')
  else if (path.success) return { kind: 'folder', path: path.data }
  else context.addIssue(path.error.issues[0]?.message ?? '')
  return z.NEVER
})

const clickhouseUrl = httpUrl.refine((url) => url.pathname === '/' && url.search === '', {
  error: 'has a path or query. Give only the address, such as http://localhost:8123.',
})

const isBare = (url: URL) => !url.username && !url.password && !url.search && !url.hash

const metabaseUrl = httpUrl
  .refine(isBare, 'has a login, query or fragment. Give only the address, such as http://localhost:3000.')
  .transform((url) => url.href.replace(/\/+$/, ''))

const email = z.email({
  pattern: z.regexes.html5Email,
  error: (issue) => `is "${issue.input}". Give an email address.`,
})

const credentials = z
  .string()
  .regex(/^[^:]+:/, 'has no user name and colon. Write it as user:password.')
  .transform((text) => ({
    username: text.slice(0, text.indexOf(':')),
    password: text.slice(text.indexOf(':') + 1),
  }))

const rate = z
  .string()
  .refine((text) => /^\d+(\.\d+)?$/.test(text) && Number(text) >= 0.01, {
    error: (issue) => `is "${issue.input}". Give a number from 0.01 up, such as 25.`,
  })
  .transform(Number)

const cron = z
  .string()
  .regex(/^(@(hourly|daily|weekly|monthly|yearly)|[\d*/,-]+( +[\d*/,-]+)( +[\w*/,#?-]+){3})$/, {
    error: (issue) => `is "${issue.input}". Give a cron expression, such as */15 * * * * or @daily.`,
  })

const oneOf = <Word extends string>(...words: Word[]) =>
  z
    .string()
    .toLowerCase()
    .pipe(z.enum(words, { error: (issue) => `is "${issue.input}". Give ${words.join(' or ')}, or nothing.` }))

function check<T>(name: string, schema: z.ZodType<T, string>, value: string): T {
  const result = schema.safeParse(value.trim())
  if (result.success) return result.data
  throw new UsageError(`${name} ${result.error.issues[0]?.message}`)
}

const fromEnvironment = <T>(name: string, schema: z.ZodType<T, string>): T | undefined => {
  const value = process.env[name]?.trim()
  return value ? check(name, schema, value) : undefined
}

const SETTING_LINE =
  /^\s*(?:\w+\s+)?((?:ETH_)?RPC_\w+|S3_PATH|CLICKHOUSE_URL|CLICKHOUSE_CREDS|ETHLAKE_\w+|ALERT_WEBHOOK_URL|AIRFLOW_PASSWORD|METABASE_\w+|AWS_\w+)\b/i

/** Adds `.env` to the environment, where the AWS SDK looks too. What is already set wins. */
async function applyDotEnv(): Promise<void> {
  const text = (await readConfigText('.env')) ?? ''
  const values = new Map(Object.entries(parse(text)).map(([name, value]) => [name.toUpperCase(), value]))
  text.split(/\r\n?|\n/).forEach((line, i) => {
    const name = SETTING_LINE.exec(line)?.[1]?.toUpperCase()
    if (name && !values.has(name))
      throw new UsageError(`.env line ${i + 1} is not a setting. Write ${name}=value.`)
  })
  for (const [name, value] of values) if (value) process.env[name] ||= value
}

export const clickhouseLogin = (): Login | undefined => fromEnvironment('CLICKHOUSE_CREDS', credentials)

function clickhouseServer(): ClickHouseServer | undefined {
  const url = fromEnvironment('CLICKHOUSE_URL', clickhouseUrl)
  const login = clickhouseLogin()
  keepSecret(login?.password)
  if (!url) return undefined
  const inUrl = {
    username: percentDecoded(url.username) || 'default',
    password: percentDecoded(url.password),
  }
  return { url: url.origin, ...(login ?? inUrl) }
}

/** The settings of a data folder that holds everything itself. */
export const localSettings = (home: string): Settings => ({
  home,
  rpcUrls: [],
  lake: { kind: 'folder', path: join(home, 'lake') },
})

export async function loadHome(): Promise<string> {
  await applyDotEnv()
  return fromEnvironment('ETHLAKE_HOME', folder) ?? check('the data folder', folder, '.ethlake')
}

export async function loadWebhook(): Promise<URL | undefined> {
  await applyDotEnv()
  return fromEnvironment('ALERT_WEBHOOK_URL', httpUrl)
}

export async function loadSettings(flags: { rpc?: string; outputDir?: string } = {}): Promise<Settings> {
  const home = await loadHome()
  keepSecret(process.env.AWS_SECRET_ACCESS_KEY)
  keepSecret(process.env.AWS_SESSION_TOKEN)
  return {
    home,
    rpcUrls:
      flags.rpc === undefined
        ? (fromEnvironment('RPC_URL', rpcUrls) ?? fromEnvironment('ETH_RPC_URL', rpcUrls) ?? [])
        : check('--rpc', rpcUrls, flags.rpc),
    lake:
      flags.outputDir === undefined
        ? (fromEnvironment('S3_PATH', lakeLocation) ?? localSettings(home).lake)
        : check('--output-dir', lakeLocation, flags.outputDir),
    clickhouse: clickhouseServer(),
    alertWebhook: fromEnvironment('ALERT_WEBHOOK_URL', httpUrl),
    requestsPerSecond: fromEnvironment('RPC_REQUESTS_PER_SECOND', rate),
  }
}

/** Once `.env` has been applied. */
export const taskSettings = (): TaskSettings => ({
  only: fromEnvironment('ETHLAKE_ONLY', oneOf('token')),
  schedule: fromEnvironment('ETHLAKE_SCHEDULE', cron),
  usesDemoChain: fromEnvironment('ETHLAKE_DEMO', oneOf('true')) !== undefined,
})

function missing(name: string, meaning: string): never {
  throw new UsageError(`${name} is not set. Give ${meaning}.`)
}

/** Apart from the others, so that a mistake here stops no other command. */
export function metabaseSettings({ clickhouse }: Settings): MetabaseSettings {
  if (!clickhouse)
    missing(
      'CLICKHOUSE_URL',
      'a ClickHouse server: Metabase cannot use the embedded one, which stops after each command and changes its password. "ethlake dashboard" needs no server',
    )
  const password = process.env.METABASE_PASSWORD
  const reader = fromEnvironment('METABASE_CLICKHOUSE_CREDS', credentials)
  keepSecret(password)
  keepSecret(reader?.password)
  const seenFromMetabase = clickhouseUrl.refine(isBare, 'has a login. Put it in METABASE_CLICKHOUSE_CREDS.')
  return {
    url:
      fromEnvironment('METABASE_URL', metabaseUrl) ??
      missing('METABASE_URL', "Metabase's address, such as http://localhost:3000"),
    email:
      fromEnvironment('METABASE_EMAIL', email) ??
      missing('METABASE_EMAIL', "the admin's email address. A new Metabase gets that admin"),
    password: password || missing('METABASE_PASSWORD', "the admin's password"),
    clickhouseUrl: fromEnvironment('METABASE_CLICKHOUSE_URL', seenFromMetabase) ?? new URL(clickhouse.url),
    reader,
  }
}
