/** cryo's flags: those that `extract` takes, and those that it refuses by name. */
import { type Command, Option } from 'commander'
import type { LayoutFlags } from '../datasets/layout.js'
import { UsageError } from '../support/errors.js'
import { blocksOption, dryOption, listOption, type PacingFlags, proveOption, withPacing } from './options.js'

export interface ExtractFlags extends PacingFlags, Omit<LayoutFlags, 'u256Types'> {
  blocks?: string[]
  timestamps?: string[]
  align?: boolean
  contract?: string[]
  address?: string[]
  event?: string[]
  topic0?: string[]
  topic1?: string[]
  topic2?: string[]
  topic3?: string[]
  u256Types?: string[]
  outputDir?: string
  output?: string
  overwrite?: boolean
  raw?: boolean
  prove?: boolean
  dry?: boolean
  verbose?: boolean
}

const ADDRESS = { pattern: /^(0x)?[0-9a-f]{40}$/i, remedy: 'an address: 0x and 40 hex digits' }
const TOPIC = {
  pattern: /^(0x)?([0-9a-f]{64}|[0-9a-f]{40})$/i,
  remedy: '0x and 64 hex digits, or an address',
}

const REFUSED: Record<string, string> = {
  '-t, --txs': 'Select blocks with --blocks',
  '--exclude-failed': 'Filter on the success or error column',
  '--network-name': 'Leave it out: files are named after the chain id',
  '--max-retries --initial-backoff': 'Leave it out: retries adapt to the failure',
  '--compute-units-per-second': 'Use --requests-per-second',
  '--max-concurrent-chunks': 'Use --max-concurrent-requests',
  '--chunk-order': 'Leave it out: chunks are fetched oldest first',
  '--remember': 'Keep settings in .env and ethlake.yaml',
  '--no-verbose': 'Redirect stderr, where the progress goes',
  '--n-chunks': 'Use --chunk-size',
  '--partition-by --subdirs --label': 'Leave it out: each dataset and filter has its own folder',
  '--row-group-size --n-row-groups --no-stats --compression':
    "Leave it out: the lake's Parquet settings are fixed",
  '--report-dir --no-report': 'Use "ethlake status" to see what was written',
  '--from-address': 'For erc20_transfers, use --topic1',
  '--to-address': 'For erc20_transfers, use --topic2',
  '--event-signature': "Filter with --topic0 and the signature's hash",
  '--call-data --function --inputs --slot --js-tracer': 'It belongs to a dataset that only cryo has',
}

function refuseOtherFlags(command: Command): void {
  for (const [names, remedy] of Object.entries(REFUSED)) {
    for (const flags of names.split(/(?<!,) /)) {
      const option = new Option(`${flags} [values...]`).hideHelp()
      command.addOption(option).on(`option:${option.name()}`, () => {
        throw new UsageError(
          `${flags.replace(', ', ' or ')} is a flag of cryo that ethlake does not take. ${remedy}.`,
        )
      })
    }
  }
}

export function withExtractOptions(command: Command): Command {
  command
    .optionsGroup('Content:')
    .addOption(blocksOption().conflicts('timestamps'))
    .option('--timestamps <ranges...>', 'the same in Unix seconds, such as 1700000000:+1d or -12h:latest')
    .option('-a, --align', 'keep only whole chunks that start at a multiple of the chunk size')
    .addOption(listOption('--contract <addresses...>', 'only logs of these contracts', ADDRESS))
    .addOption(listOption('--address <addresses...>', '', ADDRESS).hideHelp())
    .addOption(listOption('--event <topics...>', '', TOPIC).hideHelp())
  for (const i of [0, 1, 2, 3])
    command.addOption(
      listOption(`--topic${i} <topics...>`, `only logs with one of these as topic ${i}`, TOPIC),
    )
  command
    .addOption(listOption('-i, --include-columns <names...>', 'columns to add to the defaults, or "all"'))
    .addOption(listOption('-e, --exclude-columns <names...>', 'columns to leave out'))
    .addOption(listOption('--columns <names...>', 'columns to write in place of the defaults, or "all"'))
    .addOption(
      listOption('--u256-types <types...>', 'forms of 256-bit integers (default: binary string f64)'),
    )
    .addOption(
      listOption('-s, --sort <names...>', "columns to sort each file by (default: the chain's order)"),
    )
  withPacing(command)
    .option('-o, --output-dir <path>', 'the lake: a folder or s3://bucket/prefix (default: S3_PATH)')
    .addOption(new Option('--output <path>').hideHelp().conflicts('outputDir'))
    .addOption(new Option('--csv', 'export as CSV').conflicts('json'))
    .option('--json', 'export as JSON')
    .option('--hex', 'export with bytes as 0x text')
    .option('--raw', "also keep the node's replies, compressed, beside each file")
    .option('--overwrite', 'fetch again what is already there')
    .addOption(proveOption())
    .addOption(dryOption())
    .option('-v, --verbose', 'also show the plan with its columns')
  refuseOtherFlags(command)
  return command
}
