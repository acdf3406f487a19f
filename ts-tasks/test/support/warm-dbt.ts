/** An environment for ETHLAKE_PYTHON whose dbt starts at once. The tests of the package and the images start it cold. */
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { pythonEnvironment } from '../../src/support/python.js'
import { startTethered } from '../../src/support/tether.js'

export const warmPython = () => join(process.env.ETHLAKE_TEST_ROOT, 'python')

export async function startWarmDbt() {
  const python = join(await pythonEnvironment('runtime'), 'python')
  const [script, socket] = [join(import.meta.dirname, 'warm_dbt.py'), join(warmPython(), 'dbt.sock')]
  mkdirSync(join(warmPython(), 'bin'), { recursive: true })
  for (const [name, args] of Object.entries({ python: '', dbt: `-S "${script}" call "${socket}"` }))
    writeFileSync(join(warmPython(), 'bin', name), `#!/bin/sh\nexec "${python}" ${args} "$@"\n`, {
      mode: 0o755,
    })
  const server = startTethered(python, [script, 'serve', socket], {
    env: { DO_NOT_TRACK: '1' },
    outputs: [1, 2],
  })
  while (!existsSync(socket) && server.process.exitCode === null) await sleep(50)
  return server
}
