// `lint` checks all TypeScript, Python and SQL. `types` checks the source alone.
import { join } from 'node:path'
import { execa } from 'execa'
import { pythonEnvironment } from '../ts-tasks/src/support/python.js'

const python = await pythonEnvironment('dev')
const PYTHON_FOLDERS = ['python', 'ts-tasks/bench']

const CHECKS: Record<string, [string, ...string[]][]> = {
  lint: [
    ['biome', 'ci', '--error-on-warnings'],
    [join(python, 'ruff'), 'check', '--no-cache', ...PYTHON_FOLDERS],
    [join(python, 'ruff'), 'format', '--check', '--no-cache', ...PYTHON_FOLDERS],
    [join(python, 'sqlfluff'), 'lint', 'dbt'],
    ['tsx', 'scripts/document-datasets.ts', '--check'],
  ],
  types: [
    ['tsc'],
    ['tsc', '-p', 'ts-tasks/src/dashboard/page'],
    [
      join(python, 'mypy'),
      '--strict',
      '--ignore-missing-imports',
      '--cache-dir=/dev/null',
      ...PYTHON_FOLDERS,
    ],
  ],
}

const checks = CHECKS[process.argv[2] ?? '']
if (!checks) throw new Error(`Name one of: ${Object.keys(CHECKS).join(', ')}`)
for (const [command, ...args] of checks) {
  const { failed } = await execa(command, args, { stdio: 'inherit', preferLocal: true, reject: false })
  if (failed) {
    console.error(`Failed: ${command} ${args.join(' ')}`)
    process.exitCode = 1
  }
}
