import { existsSync } from 'node:fs'
import { readFile, rm, writeFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { fingerprint } from './digest.js'
import { IncompleteError } from './errors.js'
import { lock } from './lock.js'
import { log } from './log.js'
import { packagePath } from './paths.js'

const UV_VERSION = '0.14.0'
/** cryo, the benchmark's peer, has no build for a later one. */
const BENCH_PYTHON = '>=3.11,<3.13'

const cachePath = (name: string) =>
  join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'ethlake', name)

/** Builds a cache folder once. Its marker is written last, so an interrupted build is redone. */
async function cached(name: string, build: (folder: string) => Promise<void>): Promise<string> {
  const folder = cachePath(name)
  const marker = join(folder, '.complete')
  if (existsSync(marker)) return folder
  await using _ = await lock(`${folder}.lock`, {
    onWait: () => log('Waiting for another command to finish the set-up'),
  })
  if (!existsSync(marker)) {
    await rm(folder, { recursive: true, force: true })
    await build(folder)
    await writeFile(marker, '')
  }
  return folder
}

async function runStep(command: string, args: string[], remedy: string): Promise<void> {
  const { execa } = await import('execa')
  const result = await execa(command, args, { reject: false, stdin: 'ignore' })
  if (result.failed) {
    throw new IncompleteError(`Python set-up failed: ${result.stderr || result.originalMessage}. ${remedy}`)
  }
}

export async function findUv(): Promise<string> {
  const { execa } = await import('execa')
  if (!(await execa('uv', ['--version'], { reject: false })).failed) return 'uv'
  const folder = await cached(`uv-${UV_VERSION}`, (target) =>
    runStep(
      'python3',
      ['-m', 'pip', 'install', '--quiet', '--target', target, `uv==${UV_VERSION}`],
      'Install uv, or Python 3 with pip, and run the command again.',
    ),
  )
  return join(folder, 'bin', 'uv')
}

/** The `bin` folder of the per-user environment that holds `python/<name>.txt`, which is made on first use. */
export async function pythonEnvironment(name: 'runtime' | 'airflow' | 'dev' | 'bench'): Promise<string> {
  if (name === 'runtime' && process.env.ETHLAKE_PYTHON) return join(process.env.ETHLAKE_PYTHON, 'bin')
  const requirements = packagePath('python', `${name}.txt`)
  const version =
    name === 'bench' ? BENCH_PYTHON : (await readFile(packagePath('.python-version'), 'utf8')).trim()
  const folder = await cached(
    `${name}-${fingerprint([version, await readFile(requirements, 'utf8')])}`,
    async (target) => {
      log(`Setting up Python (${name}) in ${target}. This happens once.`)
      const uv = await findUv()
      const remedy = 'Check the network and the free disk space, and run the command again.'
      await runStep(uv, ['venv', '--no-project', '--python', version, target], remedy)
      await runStep(uv, ['pip', 'sync', '--python', target, requirements], remedy)
    },
  )
  return join(folder, 'bin')
}
