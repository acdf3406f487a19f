/** Passwords and keys that are made once, so that none is built in. */
import { randomBytes } from 'node:crypto'
import { mkdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import { ifMissing } from '../support/errors.js'
import { lock } from '../support/lock.js'

const key = () => randomBytes(32).toString('hex')
/** Metabase wants digits and capitals, which chance might leave out. */
const password = () => `${randomBytes(12).toString('hex')}-E1`

const MAKERS = {
  airflowPassword: password,
  airflowApi: key,
  airflowTokens: key,
  airflowFernet: key,
  airflowDatabase: key,
  metabasePassword: password,
  metabaseDatabase: key,
  clickhousePassword: password,
  s3Secret: password,
}

export type Secrets = Record<keyof typeof MAKERS, string>

/** Those in the folder, with any that it lacks made and added. */
export async function secretsIn(folder: string): Promise<Secrets> {
  const path = join(folder, 'secrets.json')
  await mkdir(folder, { recursive: true, mode: 0o700 })
  await using _ = await lock(`${path}.lock`)
  const stored = JSON.parse((await readFile(path, 'utf8').catch(ifMissing)) ?? '{}')
  const made = Object.fromEntries(Object.entries(MAKERS).map(([name, make]) => [name, make()]))
  const secrets = { ...made, ...stored }
  await writeFileAtomic(path, JSON.stringify(secrets), { mode: 0o600 })
  return secrets
}
