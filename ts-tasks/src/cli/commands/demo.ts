import { readFile, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { startDemoChain } from '../../devnet/demo-chain.js'
import { ifMissing } from '../../support/errors.js'
import { lock } from '../../support/lock.js'
import { log } from '../../support/log.js'
import { demoContext } from '../context.js'
import { CHUNK_SIZE } from '../options.js'
import { type RunFlags, runProject } from './run.js'

/** A lake from another scenario is dropped, and the warehouse follows. */
export async function keepOnlyScenario(home: string, scenario: string): Promise<void> {
  const path = join(home, 'scenario')
  await using _ = await lock(`${path}.lock`)
  if ((await readFile(path, 'utf8').catch(ifMissing)) === scenario) return
  await rm(join(home, 'lake'), { recursive: true, force: true })
  await writeFile(path, scenario)
}

export async function demoCommand(flags: RunFlags = { chunkSize: CHUNK_SIZE }): Promise<void> {
  const context = await demoContext()
  log(
    `DEMO: starting a local chain with made-up WBTC activity. Its data is kept apart, in ${context.settings.home}`,
  )
  await using chain = await startDemoChain()
  await keepOnlyScenario(context.settings.home, chain.scenario)
  await runProject({ ...context, settings: { ...context.settings, rpcUrls: [chain.url] } }, flags)
  log('That was the demo. For mainnet, set RPC_URL in .env and run again.')
}
