// Installs and builds whatever is out of date. Plain JavaScript with no packages, since it runs before any exist.
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

/** @param {string[]} paths */
function fingerprint(paths) {
  const hash = createHash('sha256')
  for (const path of paths) hash.update(path).update(readFileSync(path))
  return hash.digest('hex')
}

/** @param {string} stamp @param {string} value */
const isCurrent = (stamp, value) => existsSync(stamp) && readFileSync(stamp, 'utf8') === value

/** Its output goes to stderr, because stdout is for results. @param {string[]} args */
function npm(...args) {
  const { status } = spawnSync('npm', args, { stdio: ['ignore', 2, 2] })
  if (status === 0) return
  console.error(
    `Set-up failed at "npm ${args.join(' ')}". Fix the cause shown above and run the command again.`,
  )
  process.exit(1)
}

const installStamp = 'node_modules/.ethlake-installed'
const packages = existsSync('package-lock.json') ? fingerprint(['package-lock.json']) : 'unlocked'
// npm calls this script as "prepare" at the end of an install of its own.
const justInstalled = process.env.npm_lifecycle_event === 'prepare'
if (!justInstalled && !isCurrent(installStamp, packages)) {
  console.error('Installing npm packages')
  npm('ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund')
}
if (!isCurrent(installStamp, packages)) writeFileSync(installStamp, packages)

const buildStamp = 'dist/.ethlake-built'
const sources = readdirSync('ts-tasks/src', { recursive: true, encoding: 'utf8' })
  .map((name) => join('ts-tasks/src', name))
  .filter((path) => statSync(path).isFile())
  .sort()
const build =
  packages + fingerprint([...sources, 'tsconfig.json', 'scripts/bundle.ts', 'scripts/compile-contracts.ts'])
if (!isCurrent(buildStamp, build)) {
  console.error('Building ethlake')
  rmSync('dist', { recursive: true, force: true })
  npm('run', '--silent', 'build')
  writeFileSync(buildStamp, build)
}
