import { createHash, randomBytes } from 'node:crypto'
import { mkdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import pMap from 'p-map'
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest'
import { S3Store } from '../src/lake/s3-store.js'
import { BOTH, idsOf, logsIn, makeChain, WBTC } from './support/chain.js'
import { replayNode } from './support/replay-node.js'
import { serve, startProxy, startS3 } from './support/servers.js'
import { duck, rangesOf, tempFolder, workspace } from './support/workspace.js'

const blocks = makeChain({ count: 100 })
const allIds = idsOf(logsIn(blocks)).sort()
let node
let s3
beforeAll(async () => {
  node = await replayNode(blocks)
  s3 = await startS3()
})
afterAll(async () => {
  node[Symbol.dispose]()
  await s3[Symbol.asyncDispose]()
})

/** A workspace whose lake's Parquet files can be copied out, wherever they are. */
function lakeIn(kind, more = {}) {
  const prefix = randomBytes(4).toString('hex')
  const space = workspace({ RPC_URL: node.url, ...(kind === 'S3' && s3.settings(prefix)), ...more })
  async function snapshot() {
    if (kind === 'a folder') return space.lake
    const copy = tempFolder()
    await pMap(
      await s3.keys(`${prefix}/`),
      async (Key) => {
        const path = join(copy, Key.slice(prefix.length))
        mkdirSync(dirname(path), { recursive: true })
        writeFileSync(
          path,
          await (await s3.client.getObject({ Bucket: 'lakes', Key })).Body.transformToByteArray(),
        )
      },
      { concurrency: 4 },
    )
    return copy
  }
  /** Checks that the files are just those that the index names, and gives their rows' ids and their ranges. */
  async function audit() {
    const root = await snapshot()
    const { manifests } = JSON.parse(readFileSync(join(root, '_index/logs/00000000.json'), 'utf8'))
    const files = space.files(/\.parquet$/, root)
    expect(manifests.map(({ file }) => file.key).sort()).toEqual(files)
    for (const { file, rows, blocks: held, lastBlockHash } of manifests) {
      expect(
        createHash('sha256')
          .update(readFileSync(join(root, file.key)))
          .digest('hex'),
      ).toBe(file.sha256)
      expect(rows).toBe(held.flatMap(([first, last]) => logsIn(blocks, first, last)).length)
      expect(lastBlockHash).toBe(blocks[held.at(-1)[1]].block.hash)
    }
    return {
      ids: idsOf(await duck(`FROM '${root}/logs/*/*.parquet'`)).sort(),
      ranges: rangesOf(files),
      staged: space.files(/\.tmp$/, root),
    }
  }
  return { ...space, prefix, audit }
}

describe.each(['a folder', 'S3'])('a lake in %s', (kind) => {
  test('fetches only what it lacks', async () => {
    const space = lakeIn(kind)
    await space.run(`extract logs -b 20:30 60:70 ${BOTH}`)
    node.calls = []
    await space.run(`extract logs -b 0:100 -c 50 --inner-request-size 100 ${BOTH}`)
    expect(
      node
        .callsOf('eth_getLogs')
        .map(({ range }) => range)
        .sort(),
    ).toEqual([
      [0, 19],
      [30, 59],
      [70, 99],
    ])
    expect(await space.audit()).toEqual({
      ids: allIds,
      ranges: [
        [0, 19],
        [20, 29],
        [30, 49],
        [50, 59],
        [60, 69],
        [70, 99],
      ],
      staged: [],
    })
  })

  test('--overwrite with other boundaries neither loses nor repeats a row', async () => {
    const space = lakeIn(kind)
    await space.run('extract logs -c 40')
    await space.run('extract logs -b 30:90 -c 30 --overwrite')
    expect(await space.audit()).toEqual({
      ids: allIds,
      ranges: [
        [0, 29],
        [30, 59],
        [60, 89],
        [90, 99],
      ],
      staged: [],
    })
    await space.run('extract logs -b 1:100:9 --overwrite')
    expect((await space.audit()).ids).toEqual(allIds)
    await space.run('extract logs --overwrite')
    expect(await space.audit()).toEqual({ ids: allIds, ranges: [[0, 99]], staged: [] })
  })

  test('takes several writers at once over the same blocks', async () => {
    const space = lakeIn(kind)
    // Each writer plans against an empty lake, since none gets its logs until all have asked.
    const everyoneAsked = vi.waitFor(
      () => expect(new Set(slow.callsOf('eth_getLogs').map(({ path }) => path)).size).toBe(4),
      120_000,
    )
    using slow = await replayNode(blocks, {
      intercept: async ({ method }) => void (method === 'eth_getLogs' && (await everyoneAsked)),
    })
    await Promise.all(
      [7, 10, 10, 33].map((size, i) => space.run(`extract logs ${BOTH} -c ${size} -r ${slow.url}/${i}`)),
    )
    expect(await space.audit()).toMatchObject({ ids: allIds, staged: [] })
  })
})

describe('on S3', () => {
  const isWrite = ({ method }) => method === 'PUT' || method === 'DELETE'

  test('a writer killed at any write of an overwrite leaves what the next run completes', {
    tags: ['extended'],
  }, async () => {
    let writesLeft
    let writer
    using proxy = await startProxy(s3.endpoint, (call) => {
      if (isWrite(call) && writesLeft-- === 0) writer.kill('SIGKILL')
      return writesLeft < 0 ? 'refuse' : undefined
    })
    for (let writes = 0; ; writes++) {
      const space = lakeIn('S3')
      await space.run('extract logs -c 50')
      writesLeft = writes
      writer = space.attempt('extract logs --overwrite', { AWS_ENDPOINT_URL: proxy.url })
      const { exitCode } = await writer
      await space.run('extract logs -c 30')
      expect((await space.audit()).ids).toEqual(allIds)
      if (exitCode !== 0) continue
      expect(writes).toBeGreaterThan(5)
      break
    }
  })

  test('a lost reply to any write does no harm', async () => {
    let writes = 0
    using proxy = await startProxy(s3.endpoint, (call) =>
      isWrite(call) && writes++ % 2 === 0 ? 'lose the reply' : undefined,
    )
    const space = lakeIn('S3', { AWS_ENDPOINT_URL: proxy.url })
    await space.run('extract logs')
    expect(await space.audit()).toEqual({ ids: allIds, ranges: [[0, 99]], staged: [] })
  })

  test('a move that is repeated does nothing, whatever the server says of its source', async () => {
    const space = lakeIn('S3')
    // As SeaweedFS answers.
    using server = await serve((request, _, response) => {
      if (request.method === 'PUT')
        return response.writeHead(400).end('<Error><Code>InvalidArgument</Code></Error>')
      const listed = request.url.includes('prefix=there') ? '<Contents><Key>there</Key></Contents>' : ''
      return response.end(`<ListBucketResult>${listed}</ListBucketResult>`)
    })
    for (const [name, value] of Object.entries({ ...s3.settings(''), AWS_ENDPOINT_URL: server.url }))
      vi.stubEnv(name, value)
    const store = new S3Store('lakes', '', space.folder)
    await expect(store.move('gone', 'to')).resolves.toBeUndefined()
    await expect(store.move('there', 'to')).rejects.toThrow('Could not write to')
    vi.unstubAllEnvs()
  })

  test('a repair that loses a race for the index still puts the file back', async () => {
    const space = lakeIn('S3')
    await space.run('extract logs -b 0:80 -c 40')
    await s3.client.deleteObject({ Bucket: 'lakes', Key: (await s3.keys(`${space.prefix}/logs/`))[0] })
    let races = 0
    using proxy = await startProxy(s3.endpoint, async (call) => {
      if (isWrite(call) && call.path.includes('_index') && races++ === 0)
        await space.run('extract logs -b 80:100')
    })
    await space.run('extract logs -b 0:80', { AWS_ENDPOINT_URL: proxy.url })
    expect(races).toBeGreaterThan(2)
    expect(await space.audit()).toMatchObject({ ids: allIds, staged: [] })
  })

  test('listings are followed past their first page', async () => {
    let pages = 0
    using proxy = await startProxy(s3.endpoint, (call) => {
      if (call.path.includes('continuation-token')) pages++
      if (call.path.includes('list-type=2')) call.path += '&max-keys=2'
    })
    const space = lakeIn('S3', { AWS_ENDPOINT_URL: proxy.url })
    await space.run('extract logs -c 20')
    expect(await space.status()).toMatchObject({ damaged: [], folders: [{ files: 5, blocks: [[0, 99]] }] })
    expect(pages).toBeGreaterThan(0)
  })

  test('a large file goes up in parts', async () => {
    const heavy = makeChain({
      count: 10,
      logsOf: () => [{ address: WBTC, topics: [], data: `0x${randomBytes(1 << 20).toString('hex')}` }],
    })
    using big = await replayNode(heavy)
    let parts = 0
    using proxy = await startProxy(s3.endpoint, ({ path }) => {
      if (path.includes('partNumber=')) parts++
    })
    const space = lakeIn('S3', { AWS_ENDPOINT_URL: proxy.url, RPC_URL: big.url })
    await space.run('extract logs')
    expect(parts).toBe(2)
    await space.run('load')
    const digests = logsIn(heavy).map(({ data }) => ({
      md5: createHash('md5').update(data.slice(2), 'hex').digest('hex'),
    }))
    expect(
      await space.query('SELECT lower(hex(MD5(data))) AS md5 FROM eth_raw.logs ORDER BY block_number'),
    ).toEqual(digests)
  })

  test('a missing bucket is a configuration error', async () => {
    const result = await lakeIn('S3', { S3_PATH: 's3://absent/x' }).attempt('extract logs')
    expect(result).toMatchObject({
      exitCode: 2,
      stderr: expect.stringMatching(/^Error: .*s3:\/\/absent\/x.*Check S3_PATH/),
    })
  })
})

test('a deleted or truncated file is fetched again', async () => {
  const space = lakeIn('a folder')
  await space.run('extract logs -c 40')
  const [first, second] = space.files()
  rmSync(join(space.lake, first))
  truncateSync(join(space.lake, second), 100)
  await space.run('extract logs -b 30:100 -c 7')
  expect(await space.audit()).toEqual({
    ids: allIds,
    ranges: [
      [0, 39],
      [40, 79],
      [80, 99],
    ],
    staged: [],
  })
})

test('no file crosses an index', async () => {
  using far = await replayNode(makeChain({ first: 999_995, count: 10 }))
  const space = workspace({ RPC_URL: far.url })
  await space.run('extract logs -b 999995:+10')
  expect(rangesOf(space.files())).toEqual([
    [999_995, 999_999],
    [1_000_000, 1_000_004],
  ])
})

describe('a lake refuses', () => {
  test.each([
    ['another chain id', blocks, { chainId: 5 }, 'holds chain 1337, but the node serves chain 5'],
    [
      'a fork with the same id',
      makeChain({ count: 100, fork: (block) => (block > 40 ? 'b' : '') }),
      {},
      'its block 49 is',
    ],
    ['a young chain with the same id', makeChain({ count: 5, fork: () => 'b' }), {}, 'its block 0 is'],
  ])('%s', async (_, otherBlocks, options, message) => {
    const space = lakeIn('a folder')
    await space.run('extract logs -b 10:50')
    const before = space.files(/./)
    using other = await replayNode(otherBlocks, options)
    expect(await space.attempt(`extract blocks -r ${other.url}`)).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining(message),
    })
    expect(space.files(/./)).toEqual(before)
  })

  test('to be read by an older ethlake, or with a damaged index', async () => {
    const space = lakeIn('a folder')
    await space.run('extract logs')
    const index = join(space.lake, '_index/logs/00000000.json')
    const text = readFileSync(index, 'utf8')
    writeFileSync(index, text.replace('"format":1', '"format":2'))
    expect(await space.attempt('extract logs')).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('Upgrade ethlake'),
    })
    writeFileSync(index, text.replace('"key":"logs', '"key":"../logs'))
    expect(await space.attempt('extract logs')).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('is damaged'),
    })
  })
})

test('a pruned node of the same chain is accepted', async () => {
  const space = lakeIn('a folder')
  await space.run('extract logs -b 0:50')
  using pruned = await replayNode(blocks.slice(50))
  await space.run(`extract logs -r ${pruned.url}`)
  expect((await space.audit()).ids).toEqual(allIds)
})
