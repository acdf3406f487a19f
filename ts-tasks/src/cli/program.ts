/** Each command's code is loaded only when it runs, which keeps `--help` quick. */
import { readFileSync } from 'node:fs'
import { Command, Option } from 'commander'
import { log } from '../support/log.js'
import { packagePath } from '../support/paths.js'
import { withExtractOptions } from './extract-options.js'
import {
  blocksOption,
  demoOption,
  dryOption,
  numberOption,
  onlyOption,
  parseDate,
  proveOption,
  withPacing,
} from './options.js'

const { version, description } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8'))

export const program = new Command('ethlake')
  .description(description)
  .version(version)
  .enablePositionalOptions()
  .exitOverride()
  .configureOutput({ outputError: (text) => log(`${text.trim().replace(/^error/, 'Error')}. See --help.`) })

const withRunOptions = (command: Command) =>
  withPacing(
    command
      .addOption(blocksOption().conflicts('from'))
      .addOption(
        new Option('--from <date>', 'start at this UTC date, such as 2024-01-31').argParser((text) =>
          parseDate(text),
        ),
      )
      .addOption(proveOption())
      .addOption(onlyOption()),
  )

withRunOptions(program.command('run'))
  .description('extract, load and transform the project, up to the last final block')
  .addOption(dryOption().helpGroup('Options:'))
  .action(async (flags) => (await import('./commands/run.js')).runCommand(flags))

program
  .command('demo')
  .description('run against a local chain with made-up WBTC activity, in a data folder of its own')
  .action(async () => (await import('./commands/demo.js')).demoCommand())

withRunOptions(program.command('start', { hidden: true }))
  .description('what "npm start" does: run, or the demo when there is no RPC_URL')
  .action(async (flags) => (await import('./commands/start.js')).startCommand(flags))

withExtractOptions(program.command('extract'))
  .description('copy datasets to the lake, with the flags of cryo')
  .argument(
    '[datasets...]',
    "blocks, transactions, receipts, logs, erc20_transfers, traces (default: the project's)",
  )
  .action(async (names, flags) => (await import('./commands/extract.js')).extractCommand(names, flags))

program
  .command('unwant')
  .description('stop keeping blocks complete, such as a backfill that was a mistake. No data is deleted')
  .addOption(blocksOption().makeOptionMandatory())
  .action(async (flags) => (await import('./commands/unwant.js')).unwantCommand(flags))

program
  .command('load')
  .description('make the eth_raw database equal to the lake')
  .addOption(demoOption())
  .action(async (flags) => (await import('./commands/load.js')).loadCommand(flags))

program
  .command('transform')
  .description('build and test the dbt models')
  .argument('[dbt arguments...]', 'flags for "dbt build", or another dbt command')
  .addOption(demoOption())
  .allowUnknownOption()
  .passThroughOptions()
  .action(async (args, flags) => (await import('./commands/transform.js')).transformCommand(args, flags))

program
  .command('query')
  .description('run SQL on the warehouse')
  .argument('<sql>', 'one statement')
  .option('--format <name>', 'a ClickHouse format (default: PrettyCompact on a terminal, else TabSeparated)')
  .addOption(demoOption())
  .action(async (sql, flags) => (await import('./commands/query.js')).queryCommand(sql, flags))

program
  .command('dashboard')
  .description('write the dashboards as one HTML file, or serve them')
  .addOption(
    new Option(
      '-o, --output <file>',
      'where to write it (default: dashboard.html in the data folder)',
    ).conflicts('serve'),
  )
  .option('--serve', 'serve it on loopback, and keep it fresh')
  .addOption(
    numberOption('--port <n>', 'the port for --serve, or 0 for any free one', 0, 65_535).default(8082),
  )
  .addOption(demoOption())
  .action(async (flags) => (await import('./commands/dashboard.js')).dashboardCommand(flags))

program
  .command('metabase')
  .description('set up a Metabase server with the dashboards and alerts')
  .action(async () => (await import('./commands/metabase.js')).metabaseCommand())

program
  .command('alerts')
  .description('send the alerts that are due to ALERT_WEBHOOK_URL')
  .option('-d, --dry', 'only print them')
  .addOption(demoOption())
  .action(async (flags) => (await import('./commands/alerts.js')).alertsCommand(flags))

program
  .command('export')
  .description('write transfers, mints, burns and balances as of a block, with their evidence')
  .option('-b, --block <number>', 'the block (default: the newest that is covered)')
  .option('--token <symbol>', 'one token (default: all of the project)')
  .addOption(new Option('--format <name>', 'the kind of files').choices(['csv', 'parquet']).default('csv'))
  .option('-o, --output <folder>', 'where to write them (default: a new folder named after the block)')
  .addOption(demoOption())
  .action(async (flags) => (await import('./commands/export.js')).exportCommand(flags))

withPacing(
  program
    .command('verify')
    .description('audit the lake against its manifests and the chain, and the warehouse against the lake')
    .addOption(blocksOption())
    .option('--full', 'also prove every block of filtered logs against its receipts root')
    .option('--repair', 'mend what is found')
    .option('-d, --dry', 'only estimate the cost of --full')
    .addOption(demoOption()),
).action(async (flags) => (await import('./commands/verify.js')).verifyCommand(flags))

program
  .command('status')
  .description('show coverage, gaps, checks passed and lag')
  .option('--json', 'print it as JSON')
  .addOption(demoOption())
  .action(async (flags) => (await import('./commands/status.js')).statusCommand(flags))

program
  .command('doctor')
  .description('check the node, the lake, the warehouse and dbt, and say what each endpoint can do')
  .option('-r, --rpc <urls>', 'one or more endpoints, with commas between (default: RPC_URL)')
  .action(async (flags) => (await import('./commands/doctor.js')).doctorCommand(flags))

program
  .command('airflow')
  .description('run Airflow with the DAGs on this machine, with no Docker')
  .argument('[airflow arguments...]', 'a command for that Airflow instead, such as "dags list"')
  .addOption(numberOption('--port <n>', 'the port of its UI, on loopback', 1, 65_535).default(8081))
  .passThroughOptions()
  .action(async (args, flags) => (await import('./commands/airflow.js')).airflowCommand(args, flags))

program
  .command('task', { hidden: true })
  .description('one step of a DAG')
  .argument('<step>')
  .option('-b, --blocks <ranges...>')
  .option('--first-day <date>')
  .option('--last-day <date>')
  .option('--about <text>', 'what has failed')
  .addOption(
    numberOption('--share <fraction>', "its part of the provider's budget", 0.001, 1, {
      whole: false,
    }).default(1),
  )
  .action(async (step, flags) => (await import('./commands/task.js')).taskCommand(step, flags))

program
  .command('stack-init', { hidden: true })
  .description("write the settings and passwords of docker compose's services")
  .argument('<folder>', 'where their volumes are')
  .action(async (folder) => (await import('./commands/stack.js')).stackInitCommand(folder))

program
  .command('stack-bucket', { hidden: true })
  .description("create the bucket of docker compose's S3 service")
  .action(async () => (await import('./commands/stack.js')).stackBucketCommand())
