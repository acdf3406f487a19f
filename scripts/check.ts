// `lint` checks all TypeScript, Python and SQL. `types` checks the source alone.
import { join } from 'node:path'
import { execa } from 'execa'
import { pythonEnvironment } from '../ts-tasks/src/support/python.js'

const python = await pythonEnvironment('dev')
const PYTHON_FOLDERS = ['dags', 'python', 'ts-tasks/bench']

const MYPY_FLAGS = ['--strict', '--ignore-missing-imports', '--cache-dir=/dev/null']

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
      ...MYPY_FLAGS,
      `--python-executable=${join(await pythonEnvironment('airflow'), 'python')}`,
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
