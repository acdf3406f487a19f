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

/** Gives the installed files and what the demo printed. */
async function installAndDemo(source, home) {
  const { folder, env } = workspace({ ETHLAKE_HOME: home, ETHLAKE_PYTHON: '' })
  await npm(folder, 'install', '--prefix', folder, source)
  const before = listing(join(folder, 'node_modules'))
  const { stdout } = await execa('npx', ['--no', '--offline', 'ethlake', 'demo'], {
    cwd: folder,
    env,
    extendEnv: false,
  })
  expect(listing(join(folder, 'node_modules'))).toEqual(before)
  expect(stdout).toMatch(/^Top WBTC senders on the DEMO chain/)
  return { files: Object.keys(listing(join(folder, 'node_modules/ethlake'))).sort(), stdout }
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

test('installed from npm pack and from a git URL, it runs the demo and writes nothing into its own folder', async () => {
  const [packs, home] = [tempFolder(), tempFolder()]
  await npm(packagePath(), 'pack', '--pack-destination', packs)
  const packed = await installAndDemo(join(packs, readdirSync(packs)[0]), home)
  expect(packed.files).toEqual(
    expect.arrayContaining(['dags/eth_to_s3.py', 'dags/.airflowignore', 'python/airflow.txt']),
  )
  expect(existsSync(join(home, 'demo/dashboard.html'))).toBe(true)
  // The same files and the same data folder, which spares a second build of the models.
  expect(await installAndDemo(await gitRepository(), home)).toEqual(packed)
}, 600_000)
