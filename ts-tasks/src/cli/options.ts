/** Flags that several commands share, and the parsers of their values. */
import { type Command, Option } from 'commander'
import { UsageError } from '../support/errors.js'

export interface PacingFlags {
  rpc?: string
  chunkSize: number
  innerRequestSize?: number
  requestsPerSecond?: number
  maxConcurrentRequests?: number
  reorgBuffer?: number
}

export const CHUNK_SIZE = 1000

export const numberOption = (
  flags: string,
  about: string,
  least: number,
  most: number,
  { whole = true } = {},
): Option =>
  new Option(flags, about).argParser((text) => {
    const value = /^\d+(_\d+)*(\.\d+)?$/.test(text) ? Number(text.replaceAll('_', '')) : Number.NaN
    if (value >= least && value <= most && (!whole || Number.isInteger(value))) return value
    const name = /--[\w-]+/.exec(flags)?.[0]
    throw new UsageError(
      `${name} is "${text}". Give a ${whole ? 'whole ' : ''}number from ${least} to ${most}.`,
    )
  })

/** Takes values after one flag, after repeated flags, or with commas between them. */
export function listOption(
  flags: string,
  about: string,
  valid?: { pattern: RegExp; remedy: string },
): Option {
  const name = /--[\w-]+/.exec(flags)?.[0]
  return new Option(flags, about).argParser((text, earlier: string[] = []) => {
    const values = text.trim().split(/\s*,\s*|\s+/)
    const bad = values.find((value) => !(valid?.pattern ?? /./).test(value))
    if (bad !== undefined) throw new UsageError(`${name} is "${bad}". Give ${valid?.remedy ?? 'a value'}.`)
    return [...earlier, ...values]
  })
}

export const blocksOption = (): Option =>
  new Option(
    '-b, --blocks <ranges...>',
    'blocks, such as 18M:18.1M (end exclusive), 18M:+1000 or -1000:latest',
  )

export const proveOption = (): Option =>
  new Option('--prove', 'take filtered logs from proved receipts, at a call or two for each block')

export const onlyOption = (): Option =>
  new Option('--only <part>', "with 'token', skip the pools' logs and the receipts").choices(['token'])

export const dryOption = (): Option =>
  new Option('-d, --dry', 'show the plan and its cost, and write nothing')

export const demoOption = (): Option => new Option('--demo', "use the demo's data")

export const withPacing = (command: Command): Command =>
  command
    .optionsGroup('Node:')
    .option('-r, --rpc <urls>', 'one or more endpoints, with commas between (default: RPC_URL)')
    .addOption(
      numberOption(
        '-l, --requests-per-second <n>',
        'most requests to start each second (default: RPC_REQUESTS_PER_SECOND)',
        0.01,
        1e6,
        {
          whole: false,
        },
      ),
    )
    .addOption(
      numberOption(
        '--max-concurrent-requests <n>',
        'most requests under way at once (default: 16)',
        1,
        10_000,
      ),
    )
    .addOption(
      numberOption('--inner-request-size <blocks>', 'blocks in each eth_getLogs (default: adapts)', 1, 1e9),
    )
    .addOption(
      numberOption(
        '--reorg-buffer <blocks>',
        'stay this far behind the head, and never pass the finalized block',
        0,
        1e9,
      ),
    )
    .optionsGroup('Files:')
    .addOption(numberOption('-c, --chunk-size <blocks>', 'blocks in each file', 1, 1e9).default(CHUNK_SIZE))

/** Only ISO dates, because 01/02/2024 means two different days. */
export function parseDate(text: string, name = '--from'): number {
  const [, day, time = '00:00', zone = 'Z'] =
    /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d)?)(Z|[+-]\d\d:\d\d)?)?$/i.exec(text) ?? []
  const milliseconds = Date.parse(`${day}T${time}${zone}`)
  // Date.parse would read February 30 as a day in March.
  if (milliseconds >= 0 && new Date(`${day}`).toISOString().startsWith(`${day}`)) return milliseconds / 1000
  throw new UsageError(
    `${name} is "${text}". Give a date such as 2024-01-31, or a time such as 2024-01-31T12:00Z.`,
  )
}
