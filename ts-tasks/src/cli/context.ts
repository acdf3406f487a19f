import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { DEFAULT_PROJECT, loadProject, type Project } from '../config/project.js'
import { loadHome, loadSettings, localSettings, type Settings, taskSettings } from '../config/settings.js'
import { datasetsNamed } from '../datasets/index.js'
import { messageOf, UsageError } from '../support/errors.js'
import { log } from '../support/log.js'

export interface Context {
  settings: Settings
  project: Project
  isDemo: boolean
}

/** The demo takes nothing from the settings but the data folder, so it can never reach real data. */
export const demoContext = async (): Promise<Context> => ({
  settings: localSettings(join(await loadHome(), 'demo')),
  project: DEFAULT_PROJECT,
  isDemo: true,
})

export async function realContext(flags: Parameters<typeof loadSettings>[0] = {}): Promise<Context> {
  const [settings, project] = [await loadSettings(flags), await loadProject()]
  try {
    datasetsNamed(project.datasets)
  } catch (error) {
    throw new UsageError(`ethlake.yaml: datasets: ${messageOf(error)}`)
  }
  return { settings, project, isDemo: settings.rpcUrls.length === 0 && taskSettings().usesDemoChain }
}

export const pointsAtRealData = ({ rpcUrls, clickhouse, home }: Settings): boolean =>
  Boolean(rpcUrls.length > 0 || clickhouse || process.env.S3_PATH || existsSync(join(home, 'lake')))

/** For commands that work on stored data: the demo's when asked for, or when it is all that there is. */
export async function storedContext(flags: { demo?: boolean; rpc?: string }): Promise<Context> {
  const demo = await demoContext()
  const hasDemo = existsSync(join(demo.settings.home, 'lake'))
  if (flags.demo && !hasDemo) throw new UsageError('There is no demo data. Use "ethlake demo" first.')
  if (!flags.demo) {
    const real = await realContext({ rpc: flags.rpc })
    if (pointsAtRealData(real.settings) || !hasDemo) return real
  }
  log('DEMO: this is made-up data from a local chain')
  return demo
}
