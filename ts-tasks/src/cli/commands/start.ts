import { log } from '../../support/log.js'
import { realContext } from '../context.js'
import { type RunFlags, runProject } from './run.js'

export async function startCommand(flags: RunFlags): Promise<void> {
  const context = await realContext(flags)
  if (context.settings.rpcUrls.length > 0) return runProject(context, flags)
  log('RPC_URL is not set, so this is the demo')
  return (await import('./demo.js')).demoCommand(flags)
}
