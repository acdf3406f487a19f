/** Builds and runs the images with no Docker. Each stage is a folder that stands for its root. */
import { cpSync, existsSync, mkdirSync, readFileSync, statSync, symlinkSync } from 'node:fs'
import { basename, dirname, join, relative } from 'node:path'
import { DockerfileParser } from 'dockerfile-ast'
import { execa } from 'execa'
import { parse } from 'yaml'
import { packagePath } from '../../src/support/paths.js'
import { findUv, pythonEnvironment } from '../../src/support/python.js'
import { npmEnvironment, tempFolder } from './workspace.js'

export const compose = parse(readFileSync(packagePath('docker-compose.yml'), 'utf8'), { merge: true })
export const instructions = DockerfileParser.parse(readFileSync(packagePath('docker/Dockerfile'), 'utf8'))
  .getInstructions()
  .map((each) => ({
    keyword: each.getKeyword(),
    text: each.getArgumentsContent(),
    from: each
      .getFlags?.()
      .find((flag) => flag.getName() === 'from')
      ?.getValue(),
  }))

/** These would change this machine. It has what they install. */
const SYSTEM_STEP = /^(apt-get|useradd|pip install)/
/** It would only cost time here. */
const LEFT_OUT = ['UV_COMPILE_BYTECODE', 'UV_NO_CACHE', 'HOME']

const rules = readFileSync(packagePath('.dockerignore'), 'utf8')
  .split('\n')
  .filter((line) => /^[^#]/.test(line))
/** The last rule that matches the path, or a folder above it, decides. */
function isInContext(path) {
  const pattern = (rule) =>
    new RegExp(`^${rule.replace(/^!/, '').replace('**/', '(.+/)?').replace('*', '[^/]+')}(/|$)`)
  return rules.findLast((rule) => pattern(rule).test(path))?.startsWith('!')
}

const rooted = (root, text) =>
  text.replace(/(?<=^|[\s=:])\/(opt|config|data|stack|usr\/local)\b/g, `${root}$&`)

function copy(stage, stages, { text, from }) {
  const sources = text.split(/\s+/).filter((word) => !word.startsWith('--'))
  const target = sources.pop()
  const to = join(stage.root, target.startsWith('/') ? '' : stage.workdir, target)
  for (const source of sources) {
    const path = from ? join(stages[from].root, source) : packagePath(source)
    const filter = (each) => Boolean(from) || isInContext(relative(packagePath(), each))
    if (!filter(path)) throw new Error(`.dockerignore keeps ${source} out of the build`)
    const isIntoFolder = statSync(path).isFile() && target.endsWith('/')
    cpSync(path, isIntoFolder ? join(to, basename(path)) : to, {
      recursive: true,
      verbatimSymlinks: true,
      filter,
    })
  }
}

/** Gives each stage by name, with the means to run a command in it. */
export async function buildImages() {
  const [tools, python] = [tempFolder(), join(await pythonEnvironment('runtime'), 'python')]
  const uv = await findUv()
  const PATH = [tools, ...(existsSync(uv) ? [dirname(uv)] : []), process.env.PATH].join(':')
  const stages = {}
  let stage
  for (const instruction of instructions) {
    const { keyword, text } = instruction
    if (keyword === 'FROM') {
      const [base, , name] = text.split(/\s+/)
      stage = stages[name] = {
        workdir: '/',
        ...stages[base],
        env: { ...stages[base]?.env },
        root: tempFolder(),
      }
      mkdirSync(join(stage.root, stage.workdir), { recursive: true })
      if (base.startsWith('node:')) {
        mkdirSync(join(stage.root, 'usr/local/bin'), { recursive: true })
        symlinkSync(process.execPath, join(stage.root, 'usr/local/bin/node'))
      }
    }
    if (keyword === 'WORKDIR') {
      stage.workdir = text
      mkdirSync(join(stage.root, text), { recursive: true })
    }
    if (keyword === 'COPY') copy(stage, stages, instruction)
    if (keyword === 'ENV')
      for (const [name, value] of text.split(/\s+/).map((pair) => pair.split('=')))
        if (!LEFT_OUT.includes(name)) stage.env[name] = value
    if (keyword === 'RUN' && !SYSTEM_STEP.test(text)) {
      const script = rooted(stage.root, text.replace(/ && chown .*/, ''))
      const env = { ...npmEnvironment(), PATH, UV_PYTHON: python, npm_config_prefer_offline: 'true' }
      await execa('sh', ['-c', script], { cwd: join(stage.root, stage.workdir), env, extendEnv: false })
    }
  }
  for (const each of Object.values(stages)) {
    const env = Object.entries(each.env).map(([name, value]) => [
      name,
      rooted(each.root, value).replace('$PATH', process.env.PATH),
    ])
    each.start = (command, { env: more, cwd = join(each.root, each.workdir) } = {}) =>
      execa(
        command[0],
        command.slice(1).map((word) => rooted(each.root, word)),
        {
          cwd,
          // No cache of this machine's may stand in for what the image lacks.
          env: { ...Object.fromEntries(env), HOME: each.root, AWS_EC2_METADATA_DISABLED: 'true', ...more },
          extendEnv: false,
          reject: false,
          all: true,
        },
      )
  }
  return stages
}
