/** The package as others install it. */
import { cpSync, existsSync, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import { packagePath } from '../src/support/paths.js'
import { npmEnvironment, tempFolder, workspace } from './support/workspace.js'

const npm = (cwd, ...args) =>
  execa('npm', [...args, '--no-audit', '--no-fund', '--prefer-offline'], {
    cwd,
    env: npmEnvironment(),
    extendEnv: false,
  })

const listing = (folder) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true }).map((name) => [name, statSync(join(folder, name)).mtimeMs]),
  )

async function installAndDemo(source) {
  const { folder, env } = workspace({ ETHLAKE_PYTHON: '' })
  await npm(folder, 'install', '--prefix', folder, source)
  const before = listing(join(folder, 'node_modules'))
  const { stdout } = await execa('npx', ['--no', '--offline', 'ethlake', 'demo'], {
    cwd: folder,
    env,
    extendEnv: false,
  })
  expect(listing(join(folder, 'node_modules'))).toEqual(before)
  expect(stdout).toMatch(/^Top WBTC senders on the DEMO chain/)
  for (const name of ['dags/eth_to_s3.py', 'dags/.airflowignore', 'python/airflow.txt'])
    expect(before).toHaveProperty([`ethlake/${name}`])
  expect(existsSync(join(folder, '.ethlake/demo/dashboard.html'))).toBe(true)
}

async function gitRepository() {
  const cwd = tempFolder()
  const { stdout } = await execa('git', ['ls-files', '--cached', '--others', '--exclude-standard'], {
    cwd: packagePath(),
    lines: true,
  })
  for (const name of stdout.filter((each) => existsSync(packagePath(each))))
    cpSync(packagePath(name), join(cwd, name))
  for (const args of [
    'init',
    'add .',
    '-c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -m test',
  ])
    await execa('git', args.split(' '), { cwd })
  return `git+file://${cwd}`
}

async function packed() {
  const packs = tempFolder()
  await npm(packagePath(), 'pack', '--pack-destination', packs)
  return join(packs, readdirSync(packs)[0])
}

test('installed from npm pack, it runs the demo and writes nothing into its own folder', async () => {
  await installAndDemo(await packed())
})

test('so it does when installed from a git URL', { tags: ['extended'] }, async () => {
  await installAndDemo(await gitRepository())
})
