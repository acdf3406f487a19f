// `lint` checks all code and the deployment's files. `types` checks the source alone.
import { globSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { pythonEnvironment } from '../ts-tasks/src/support/python.js'

const python = await pythonEnvironment('dev')
const PYTHON_SOURCE = ['dags', 'docker/own_task_containers.py', 'python', 'ts-tasks/bench']

const MYPY_FLAGS = ['--strict', '--ignore-missing-imports', '--cache-dir=/dev/null']

/** npm and PyPI do not have these from their makers. */
const OPTIONAL = ['docker-compose', 'shellcheck', 'actionlint']

const CHECKS: Record<string, [string, ...string[]][]> = {
  lint: [
    ['biome', 'ci', '--error-on-warnings'],
    [join(python, 'ruff'), 'check', '--no-cache', '.'],
    [join(python, 'ruff'), 'format', '--check', '--no-cache', '.'],
    [join(python, 'sqlfluff'), 'lint', 'dbt'],
    ['dclint', '--max-warnings=0', 'docker-compose.yml'],
    ['dockerfile-utils', 'lint', 'docker/Dockerfile'],
    ['docker-compose', '--env-file=.env.example', 'config', '--quiet'],
    ['shellcheck', '.ci/run', ...globSync('docker/{bin/*,check-stack,with-docker-socket}')],
    ['actionlint', ...globSync('.github/workflows/*.yml')],
    ['tsx', 'scripts/document-datasets.ts', '--check'],
  ],
  types: [
    ['tsc'],
    ['tsc', '-p', 'ts-tasks/src/dashboard/page'],
    [
      join(python, 'mypy'),
      ...MYPY_FLAGS,
      `--python-executable=${join(await pythonEnvironment('airflow'), 'python')}`,
      ...PYTHON_SOURCE,
    ],
  ],
}

const checks = CHECKS[process.argv[2] ?? '']
if (!checks) throw new Error(`Name one of: ${Object.keys(CHECKS).join(', ')}`)
for (const [command, ...args] of checks) {
  const { failed, code } = await execa(command, args, { stdio: 'inherit', preferLocal: true, reject: false })
  if (code === 'ENOENT' && OPTIONAL.includes(command)) console.error(`Skipped: ${command} is not installed`)
  else if (failed) {
    console.error(`Failed: ${command} ${args.join(' ')}`)
    process.exitCode = 1
  }
}
