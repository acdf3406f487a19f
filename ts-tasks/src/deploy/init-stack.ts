/** The first step of `docker compose up`. It runs in the project's folder, and again on each `up`. */
import { chmod, chown, mkdir, readFile, rm, stat } from 'node:fs/promises'
import { dirname, isAbsolute, join, normalize } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import { loadLabels } from '../config/labels.js'
import { PROJECT_FILES, type Project } from '../config/project.js'
import { clickhouseLogin, type Settings, taskSettings } from '../config/settings.js'
import { startDemoChain } from '../devnet/demo-chain.js'
import { ifMissing, UsageError } from '../support/errors.js'
import { log } from '../support/log.js'
import { secretsIn } from './secrets.js'
import { describeLogins, serviceFiles } from './stack-files.js'
import { demoSettings, dotEnvOf, loginsOf, realSettings } from './stack-settings.js'

const LOGINS = '.ethlake/stack/logins.txt'

/** Copies, because a task's container is started by Airflow, which does not know where the project's folder is. */
async function projectFiles(project: Project): Promise<Record<string, Buffer>> {
  const { labels } = project
  if (labels && (isAbsolute(labels) || normalize(labels).startsWith('../')))
    throw new UsageError(
      `The labels file "${labels}" is outside the project's folder, where the stack cannot read it. Move it in.`,
    )
  await loadLabels(project)
  const files: Record<string, Buffer> = {}
  for (const name of [...PROJECT_FILES, ...(labels ? [labels] : [])]) {
    const content = await readFile(name).catch(ifMissing)
    if (content) files[join('tasks', name)] = content
  }
  return files
}

async function demoScenario(): Promise<string> {
  await using chain = await startDemoChain()
  return chain.scenario
}

/** As root, so they are handed to whoever owns the project. */
async function writeLogins(text: string): Promise<void> {
  const { uid, gid } = await stat('.')
  await mkdir(dirname(LOGINS), { recursive: true })
  await writeFileAtomic(LOGINS, text, { mode: 0o600 })
  for (let path = LOGINS; path !== '.'; path = dirname(path))
    if ((await stat(path)).uid !== uid) await chown(path, uid, gid)
}

export async function initStack(volumes: string, settings: Settings, project: Project): Promise<void> {
  // A bad value is refused now, rather than by every task.
  taskSettings()
  const secrets = await secretsIn(join(volumes, 'secrets'))
  const logins = loginsOf(clickhouseLogin(), secrets)
  const isDemo = settings.rpcUrls.length === 0
  const files = {
    ...serviceFiles(logins, secrets),
    ...(!isDemo && (await projectFiles(project))),
    'tasks/.env': dotEnvOf(
      isDemo ? demoSettings(await demoScenario(), logins, secrets) : realSettings(settings, logins, secrets),
    ),
  }
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(volumes, name)), { recursive: true })
    // Each service has a user of its own, so the volume is what keeps the others out.
    await writeFileAtomic(join(volumes, name), content, { mode: 0o644 })
  }
  for (const name of PROJECT_FILES)
    if (!(join('tasks', name) in files)) await rm(join(volumes, 'tasks', name), { force: true })
  // Airflow opens it for writing, even with nothing to add.
  await chmod(join(volumes, 'airflow/passwords.json'), 0o666)
  await writeLogins(describeLogins(logins, secrets))
  if (isDemo) log('DEMO: RPC_URL is not set, so a local chain with made-up WBTC activity feeds the stack')
  log(`The logins are in ${LOGINS}`)
}
