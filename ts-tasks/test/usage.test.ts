import { expect, test } from 'vitest'
import { makeChain, TRANSFER, WBTC } from './support/chain.js'
import { replayNode } from './support/replay-node.js'
import { workspace } from './support/workspace.js'

test.concurrent.for([
  [
    'extract balances',
    {},
    '"balances" is a dataset of cryo that ethlake does not extract. Choose from blocks,',
  ],
  ['extract lgos', {}, '"lgos" is not a dataset'],
  [
    'extract logs -t 0x12',
    {},
    '-t or --txs is a flag of cryo that ethlake does not take. Select blocks with --blocks.',
  ],
  ['extract logs --event-signature Transfer()', {}, '--event-signature is a flag of cryo'],
  ['extract logs --no-report', {}, '--no-report is a flag of cryo'],
  ['extract logs --chunksize 5', {}, "unknown option '--chunksize'"],
  ['extract logs -b 20:10', {}, '--blocks "20:10" is empty, because its end is exclusive'],
  ['extract logs -b 1,000', {}, '--blocks "1,000" is not a number or a range'],
  ['extract logs -b 1 --timestamps 1', {}, 'cannot be used with'],
  ['extract logs -b none.parquet', {}, '--blocks "none.parquet" cannot be read'],
  ['extract logs -b 0:4B:2', {}, 'and the limit is 1000000'],
  ['extract logs --timestamps 5:10', {}, 'ends before the chain begins'],
  ['extract logs -c 0', {}, '--chunk-size is "0". Give a whole number from 1'],
  ['extract logs -l fast', {}, '--requests-per-second is "fast"'],
  ['extract logs --contract 0x1234', {}, '--contract is "0x1234". Give an address'],
  [`extract blocks --contract ${WBTC}`, {}, 'apply to logs and erc20_transfers, not to blocks'],
  [`extract erc20_transfers --topic3 ${TRANSFER}`, {}, 'No row of erc20_transfers can match that --topic3'],
  ['extract logs -e gas', {}, '"gas" is not a column here'],
  ['extract logs -e all', {}, 'leave logs with no column'],
  ['extract logs -s gas', {}, '--sort names "gas"'],
  ['extract logs --csv --json', {}, 'cannot be used with'],
  ['extract txs --u256-types d128', {}, '--u256-types is "d128"'],
  ['extract --align', {}, '--align needs a range'],
  ['extract --csv', {}, 'need a dataset'],
  ['run --from 01/02/2024', {}, '--from is "01/02/2024". Give a date such as 2024-01-31'],
  ['run --from 2024-02-30', {}, '--from is "2024-02-30"'],
  ['run', { RPC_URL: '' }, 'RPC_URL is not set'],
  ['run', { RPC_URL: 'wss://127.0.0.1/key' }, 'RPC_URL is a wss:// URL'],
  ['run', { S3_PATH: 'gs://bucket' }, 'S3_PATH is neither s3://bucket/prefix nor a folder'],
  ['run', { ETHLAKE_HOME: process.execPath }, 'is not a folder'],
  ['run', { CLICKHOUSE_URL: '127.0.0.1:8123' }, 'CLICKHOUSE_URL is not a URL'],
  ['run', { CLICKHOUSE_CREDS: 'onlyapassword' }, 'CLICKHOUSE_CREDS has no user name and colon'],
  ['status --demo', {}, 'There is no demo data'],
  ['frobnicate', {}, "unknown command 'frobnicate'"],
])('%s %o is refused in one line, and changes nothing', async ([args, settings, message], { expect }) => {
  using node = await replayNode(makeChain({ count: 30 }))
  const space = workspace({ RPC_URL: node.url, ...settings })
  const { exitCode, stdout, stderr } = await space.attempt(args)
  expect(stderr).toContain(message)
  expect({ exitCode, stdout, lines: stderr.split('\n').length }).toEqual({
    exitCode: 2,
    stdout: '',
    lines: 1,
  })
  expect(space.files(/./, space.folder)).toEqual([])
})

test.concurrent.for([
  ['plain', 'S3_PATH=here\n'],
  ['with a BOM and CRLF', '\ufeffS3_PATH=here\r\n\r\nRPC_URL=\r\n'],
  ['with CR', '# note\rS3_PATH=here\r'],
  ['as a shell script', 'export S3_PATH = "here" # note'],
  ['in lower case', "s3_path='here/'"],
])('.env %s reads the same', async ([, text], { expect }) => {
  const space = workspace()
  space.write('.env', text)
  expect((await space.status()).lake).toBe(`${space.folder}/here`)
})

test.concurrent.for([
  [Buffer.from('\ufeffS3_PATH=here', 'utf16le'), 'Error: .env is UTF-16 or not text. Save it as UTF-8.'],
  ['\nset S3_PATH=here', 'Error: .env line 2 is not a setting. Write S3_PATH=value.'],
  ['S3_PATH here', 'Error: .env line 1 is not a setting. Write S3_PATH=value.'],
])('an unreadable .env says why (%#)', async ([text, stderr], { expect }) => {
  const space = workspace()
  space.write('.env', text)
  expect(await space.attempt('status')).toMatchObject({ exitCode: 2, stderr })
})

test('a flag beats the environment, which beats .env', async () => {
  using node = await replayNode(makeChain({ count: 3 }))
  const space = workspace({ S3_PATH: 'environment' })
  space.write('.env', `S3_PATH=file\nETH_RPC_URL=${node.url}`)
  expect((await space.run('extract blocks')).stdout).toBe(`${space.folder}/environment/blocks/all/`)
  expect((await space.run('extract blocks -o flag')).stdout).toBe(`${space.folder}/flag/blocks/all/`)
  expect((await space.run('extract blocks', { S3_PATH: '' })).stdout).toBe(`${space.folder}/file/blocks/all/`)
})

test('load and transform say what has to come first', async () => {
  const space = workspace()
  expect(await space.attempt('load')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('There is no lake at'),
  })
  expect(await space.attempt('transform')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('has not been loaded'),
  })
})
