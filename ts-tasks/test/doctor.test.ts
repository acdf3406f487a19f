import { existsSync } from 'node:fs'
import { expect, test } from 'vitest'
import { makeChain } from './support/chain.js'
import { notFound, replayNode } from './support/replay-node.js'
import { serve, startProxy, startS3 } from './support/servers.js'
import { workspace } from './support/workspace.js'

const refusal = (message) => ({ error: { code: -32000, message } })

test('says what each endpoint can do, and leaves no lake behind', async () => {
  const blocks = makeChain({ count: 300, logsOf: () => [] })
  using archive = await replayNode(blocks, {
    intercept: ({ method }) => ({ eth_getBalance: { result: '0x0' }, trace_block: { result: [] } })[method],
  })
  using small = await replayNode(blocks.slice(100), {
    intercept({ method, params, range, batch }) {
      if (batch) return { body: JSON.stringify(refusal('batch requests are disabled')) }
      if (method === 'eth_getBalance')
        return Number(params[1]) < 172 ? refusal('missing trie node') : { result: '0x0' }
      if (range && range[1] - range[0] >= 10) return refusal('up to a 10 block range')
      return /trace|Receipts/.test(method) ? notFound(method) : undefined
    },
  })
  const space = workspace({ RPC_URL: `${archive.url}/Secret0Key,${small.url}` })
  const { stdout } = await space.run('doctor')
  const [lake, first, second, warehouse, dbt] = stdout.split(/\n(?=\S)/)
  expect(lake).toMatch(/^Lake +ok .*\n +is writable\n +nothing is extracted yet/)
  expect(first).toMatch(
    /history: every block.*state: every block.*receipts: a block in one call.*by trace_block.*logs: 300 blocks.*batches: yes/s,
  )
  expect(second).toMatch(
    /history: from block 100,.*state: from block 172, the last 128 final blocks.*no eth_getBlockReceipts.*traces: none.*logs: 10 blocks.*batches: no/s,
  )
  expect(warehouse).toMatch(/^Warehouse +ok +ClickHouse \d+\..*embedded/)
  expect(dbt).toMatch(/^dbt +ok .*\n +the models are not built yet/)
  expect(stdout).not.toContain('Secret0Key')
  expect(existsSync(space.lake)).toBe(false)
})

test('names every part that is wrong, and exits with 1', async () => {
  await using s3 = await startS3()
  using denied = await serve((_, __, response) => response.writeHead(401).end('invalid api key Secret0Key'))
  const space = workspace({
    ...s3.settings('doctor'),
    RPC_URL: `${denied.url}/Secret0Key`,
    CLICKHOUSE_URL: denied.url,
  })
  const { exitCode, stdout, stderr } = await space.attempt('doctor')
  expect([exitCode, stderr]).toEqual([1, 'Error: 2 checks failed. Each names its cause above.'])
  expect(stdout).toMatch(
    /^Lake +ok .*takes conditional writes.*\nNode +FAILED .*Check RPC_URL.*\nWarehouse +FAILED .*Check CLICKHOUSE_URL.*\ndbt +not run/s,
  )
  expect(stdout).not.toContain('Secret0Key')

  for (const header of ['If-None-Match', 'If-Match']) {
    using careless = await startProxy(s3.endpoint, ({ headers }) => delete headers[header.toLowerCase()])
    const result = await space.attempt('doctor', { AWS_ENDPOINT_URL: careless.url })
    expect(result.stdout).toMatch(new RegExp(`^Lake +FAILED +The S3 server ignores ${header} on PUT`))
  }
  expect(await s3.keys('doctor')).toEqual([])
})
