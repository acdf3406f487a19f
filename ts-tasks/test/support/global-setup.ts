import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { pythonEnvironment } from '../../src/support/python.js'
import { makeFlowsOnlyPackage } from './flows-only.js'
import { hasMainnet } from './mainnet.js'
import { startWarmDbt } from './warm-dbt.js'

export default async function setup() {
  await Promise.all(['runtime', 'dev', 'airflow'].map((name) => pythonEnvironment(name)))
  if (!hasMainnet) console.warn('Skipping the tests on real blocks, because ../shared/mainnet is absent')
  const root = await mkdtemp(join(tmpdir(), 'ethlake-test-'))
  process.env.ETHLAKE_TEST_ROOT = root
  makeFlowsOnlyPackage()
  const dbt = await startWarmDbt()
  return async () => {
    await dbt[Symbol.asyncDispose]()
    // The last embedded servers linger for a moment.
    await sleep(5000)
    await rm(root, { recursive: true, force: true, maxRetries: 5 })
  }
}
