/** The schemas that Metabase's own CLI prints. These commands need no server, and it has no telemetry. */
import { Ajv2020 } from 'ajv/dist/2020.js'
import { execa } from 'execa'
import { packagePath } from '../../src/support/paths.js'
import { tempFolder } from './workspace.js'

export const mb = (args, input = '') =>
  execa(process.execPath, [packagePath('node_modules/@metabase/cli/dist/cli.mjs'), ...args.split(' ')], {
    env: { HOME: tempFolder(), MB_CLI_DISABLE_KEYRING: '1' },
    extendEnv: false,
    reject: false,
    input,
  })

const COMMANDS = {
  'POST setup': 'setup',
  'POST collection': 'collection create',
  'POST card': 'card create',
  'PUT card': 'card update',
  'POST dashboard': 'dashboard create',
  'PUT dashboard': 'dashboard update',
  'POST notification': 'alert create',
  'PUT notification': 'alert update',
}

/** Gives a function that lists a request's faults, or gives undefined where the CLI has no schema for it. */
export async function loadSchemas() {
  const ajv = new Ajv2020({ strict: false, validateFormats: false, allErrors: true })
  const printed = async (args) => JSON.parse((await mb(args)).stdout)
  const { schema, defs } = await printed('query --print-schema')
  for (const [name, each] of Object.entries({ ...defs, 'query.yaml': schema })) ajv.addSchema(each, name)
  const declared = {}
  for (const [request, command] of Object.entries(COMMANDS)) {
    const { inputSchema } = await printed(`${command} --help --json`)
    ajv.addSchema(inputSchema, command)
    declared[request] = Object.keys(inputSchema.properties)
  }
  const faultsBy = (name, value) => (ajv.validate(name, value) ? [] : [ajv.errorsText()])

  return ({ method, path, body }) => {
    const request = `${method} ${path.split('/')[0]}`
    if (!COMMANDS[request]) return undefined
    // The schemas let unknown keys through, and the server does not. A notification is sent back whole.
    const unknown =
      request === 'PUT notification'
        ? []
        : Object.keys(body).filter((key) => !declared[request].includes(key))
    return [
      ...faultsBy(COMMANDS[request], body),
      ...(body.dataset_query ? faultsBy('query.yaml', body.dataset_query) : []),
      ...unknown.map((key) => `unknown key ${key}`),
    ]
  }
}
