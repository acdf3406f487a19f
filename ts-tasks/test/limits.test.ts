/** Nodes that limit, stall, flood or charge. */
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, test } from 'vitest'
import { Node } from '../src/rpc/node.js'
import { PROVIDERS } from '../src/rpc/providers.js'
import { Transport } from '../src/rpc/transport.js'
import { BlockCalls } from '../src/sources/rpc/block-calls.js'
import { holder, makeChain, transfer, WBTC } from './support/chain.js'
import { atFirst, onLogs, refusal } from './support/faults.js'
import { chainLogs, localLake } from './support/in-process.js'
import { replayNode } from './support/replay-node.js'
import { serve } from './support/servers.js'

const blocks = makeChain({ count: 600 })
const ALL = [0, 599]
const widths = (node) => node.callsOf('eth_getLogs').map(({ range }) => range[1] - range[0] + 1)
const capped = (most) =>
  onLogs(([from, to]) => (to - from >= most ? refusal(`max block range ${most}`) : undefined))

function endlessly(response) {
  const piece = Buffer.alloc(1 << 20, ' ')
  const more = () => response.write(piece, (error) => error || more())
  response.writeHead(200).write('{"result":[')
  more()
}

describe.concurrent('with no tuning', () => {
  test.for([
    ['HTTP 429', { status: 429, body: 'no' }],
    ['Retry-After', { status: 429, headers: { 'retry-after': '1' }, body: 'no' }],
    ['words of its own', refusal('steady on')],
  ])('the rate falls to what a node takes, when it says so with %s', async ([, reply], { expect }) => {
    const taken = []
    const intercept = () => {
      if (taken.filter((at) => at > Date.now() - 1000).length >= 60) return reply
      taken.push(Date.now())
      return undefined
    }
    using node = await replayNode(blocks, { intercept })
    const space = localLake(node)
    await space.extract([0, 199], { filter: {} })
    expect(await space.logs()).toEqual(chainLogs(blocks, [0, 199]))
    expect(node.calls.length).toBeLessThan(2 * taken.length)
  })

  test('a dear call gets its turn while cheap ones use up the allowance', async ({ expect }) => {
    using node = await replayNode(blocks)
    await using endpoint = await Node.connect([new URL(node.url)], { requestsPerSecond: 20 })
    let lastTaken = 0
    node.intercept = ({ method }) => {
      if (method === 'eth_getBlockReceipts' && Date.now() - lastTaken < 500)
        return { status: 429, body: 'no' }
      lastTaken = Date.now()
      return undefined
    }
    const send = (method, ...params) => endpoint.at(5).send({ method, params })
    await send('eth_chainId')
    let isWaiting = true
    const dear = send('eth_getBlockReceipts', '0x5').finally(() => {
      isWaiting = false
    })
    while (isWaiting) await send('eth_chainId')
    expect(`${await dear}`).toContain(blocks[5].block.hash)
  })

  test('a node that takes one request at a time gives everything', async ({ expect }) => {
    let isBusy = false
    const intercept = async ({ batch }) => {
      if (isBusy || batch) return { status: 429, body: 'Too many connections. Please try again later.' }
      isBusy = true
      await sleep(10)
      isBusy = false
      return undefined
    }
    using node = await replayNode(blocks, { intercept })
    const space = localLake(node)
    await space.extract([0, 59], { filter: {} })
    await space.extract([60, 599], { chunkSize: 200 })
    expect(await space.ranges()).toHaveLength(6)
  })

  test('ranges and batches shrink to one, and grow back once the limits lift', async ({ expect }) => {
    const intercept = ({ batch, range }) =>
      node.callsOf('eth_getLogs').length < 40 && (batch || range?.[1] > range?.[0])
        ? refusal('nope')
        : undefined
    using node = await replayNode(blocks, { intercept })
    const space = localLake(node)
    await space.extract(ALL, { chunkSize: 5 })
    expect(await space.logs()).toEqual(chainLogs(blocks, ALL, WBTC))
    expect(widths(node).slice(20, 39)).toContain(1)
    expect(Math.max(...widths(node).slice(40))).toBeGreaterThan(15)
    expect(node.calls.slice(-50).some(({ batch }) => batch)).toBe(true)
  })

  test('endpoints share the work, each at its own range', async ({ expect }) => {
    using narrow = await replayNode(blocks, { intercept: capped(5) })
    using wide = await replayNode(blocks, { intercept: capped(20) })
    const space = localLake([narrow, wide])
    await space.extract(ALL)
    expect(await space.logs()).toEqual(chainLogs(blocks, ALL, WBTC))
    expect(widths(narrow).filter((width) => width === 5).length).toBeGreaterThan(3)
    expect(widths(wide).filter((width) => width === 20).length).toBeGreaterThan(3)
  })

  test('an endpoint that dies in the middle is stood in for', async ({ expect }) => {
    using dying = await replayNode(blocks, {
      intercept: ({ method }) => void (method === 'eth_getBlockReceipts' && dying[Symbol.dispose]()),
    })
    using sound = await replayNode(blocks)
    const space = localLake([dying, sound])
    await space.extract([0, 199], { filter: {} })
    expect(await space.logs()).toEqual(chainLogs(blocks, [0, 199]))
  })

  test('an overload of a quarter of a minute is waited out', async ({ expect }) => {
    let until
    const intercept = ({ method }) => {
      if (method === 'eth_getLogs') until ??= Date.now() + 15_000
      return Date.now() < until ? refusal('server overloaded, retry later', 503) : undefined
    }
    using node = await replayNode(blocks, { intercept })
    const space = localLake(node)
    await space.extract(ALL)
    expect(await space.logs()).toEqual(chainLogs(blocks, ALL, WBTC))
  })

  test('an outage that lasts is given up on', async ({ expect }) => {
    const intercept = () =>
      node.callsOf('eth_getLogs').length > 0 ? { status: 502, body: 'Bad Gateway' } : undefined
    using node = await replayNode(blocks, { intercept })
    await expect(localLake(node).extract(ALL)).rejects.toThrow(
      /Blocks 0 to 599 .*Bad Gateway.*Check that the node is up/,
    )
    expect(node.calls.length).toBeLessThan(300)
  })

  test('a wait of a day is taken for a spent quota', async ({ expect }) => {
    const intercept = onLogs(() => ({
      status: 429,
      headers: { 'retry-after': '86400' },
      body: 'error code: 1015',
    }))
    using node = await replayNode(blocks, { intercept })
    await expect(localLake(node).extract(ALL)).rejects.toThrow(/Retry-After: 86400.*quota/)
  })

  test('an endless reply is cut off, and the range is asked for in pieces', async ({ expect }) => {
    using node = await replayNode(blocks, {
      intercept: atFirst(
        1,
        onLogs(() => ({ send: endlessly })),
      ),
    })
    const space = localLake(node)
    await space.extract(ALL)
    expect(await space.logs()).toEqual(chainLogs(blocks, ALL, WBTC))
  })

  test.for([
    ['never comes', () => {}, 'Headers Timeout'],
    ['stops', (response) => response.writeHead(200).write('{'), 'Body Timeout'],
    [
      'trickles',
      (response) => {
        const drip = setInterval(() => response.write(' '), 50)
        response.on('close', () => clearInterval(drip))
      },
      'was still answering',
    ],
    ['never ends', endlessly, 'with more than 4 MiB'],
  ])('a reply that %s is given up on', async ([, send, message], { expect }) => {
    using server = await serve((_, __, response) => send(response))
    const transport = new Transport(new URL(server.url), 'the node')
    await expect(transport.post({}, 'eth_getLogs', { bytes: 4 << 20, silenceMs: 3000 })).rejects.toThrow(
      message,
    )
    await transport.close()
  })

  test.for([
    ['Infura', 12, { eth_getTransactionReceipt: 12 }],
    ['Infura', 13, { eth_getBlockReceipts: 1 }],
    ['Alchemy', 2, { eth_getBlockReceipts: 1 }],
    ['Alchemy', 0, {}],
  ])(
    'on %s, the receipts of %i transactions come the cheapest way',
    async ([name, count, expected], { expect }) => {
      const [{ block }] = makeChain({ count: 1, logsOf: () => [transfer(WBTC, holder(1), holder(2), 1)] })
      const calls = {}
      async function send({ method }) {
        calls[method] = (calls[method] ?? 0) + 1
        return Buffer.from(
          JSON.stringify({ result: { ...block, transactions: Array(count).fill(block.hash) } }),
        )
      }
      const channel = { provider: PROVIDERS.find((provider) => provider.name === name) }
      await new BlockCalls({ endpoint: { channel } }, {}).fetch({ send }, 0, { parts: ['receipts'] })
      expect(calls).toEqual({ eth_getBlockByNumber: 1, ...expected })
    },
  )
})
