/** Every reply in ../shared/reference/provider-errors.json, played by a node in the situation that it stands for. */
import { existsSync, readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { failureIn } from '../src/rpc/failure.js'
import { packagePath } from '../src/support/paths.js'
import { makeChain, WBTC } from './support/chain.js'
import { anyOf, atFirst, on, onLogs } from './support/faults.js'
import { chainLogs, localLake } from './support/in-process.js'
import { replayNode } from './support/replay-node.js'

const path = packagePath('../shared/reference/provider-errors.json')
const catalogue = existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : []
const meaning = (...meanings) => catalogue.filter((entry) => meanings.includes(entry.meaning))

const blocks = makeChain()
const RANGE = [0, 49]

/** As recorded, but with the call's own id, unless the record has none. */
function play({ httpStatus: status, body }) {
  if (typeof body === 'string') return { status, body }
  const { id, jsonrpc: _, ...message } = [body].flat().at(-1)
  return id === null || body.length === 1 ? { status, body: JSON.stringify(body) } : { status, ...message }
}

const wordsOf = ({ body }) => (body.error?.message ?? body).slice(0, 20)

async function expectWhole(intercept, { expect }) {
  using node = await replayNode(blocks, { intercept })
  const space = localLake(node)
  await space.extract(RANGE)
  expect(await space.logs()).toEqual(chainLogs(blocks, RANGE, WBTC))
  return node
}

describe.skipIf(catalogue.length === 0).concurrent('provider-errors.json (needs ../shared/reference)', () => {
  const played = new Set()
  const each = (entries, check) => {
    for (const entry of entries) played.add(entry)
    test.for(entries)('$meaning: $provider: $situation', check)
  }

  // The real cap is lower than most of the replies say, so their hints must not be taken on trust.
  each(meaning('range-too-wide', 'timeout'), async (entry, context) => {
    const node = await expectWhole(
      onLogs(([from, to]) => (to - from >= 7 ? play(entry) : undefined)),
      context,
    )
    context.expect(node.callsOf('eth_getLogs').length).toBeLessThan(45)
  })

  each(meaning('too-many-results', 'response-too-large'), (entry, context) =>
    expectWhole(
      onLogs(([from, to], answer) =>
        answer().length > 8 || (from <= 20 && to >= 20) ? play(entry) : undefined,
      ),
      context,
    ),
  )

  each(meaning('batch-too-large'), async (entry, { expect }) => {
    const intercept = ({ batch }) => (batch?.length > 3 ? play(entry) : undefined)
    using node = await replayNode(blocks, { intercept })
    const space = localLake(node)
    await space.extract(RANGE, { chunkSize: 1 })
    expect(await space.logs()).toEqual(chainLogs(blocks, RANGE, WBTC))
    const sizes = [...new Set(node.calls.map(({ batch }) => batch))].map((batch) => batch?.length ?? 1)
    expect(sizes.filter((size) => size > 3).length).toBeGreaterThan(0)
  })

  each(meaning('transient', 'rate-limited', 'block-not-yet-available'), async (entry, context) => {
    const times = []
    const noteTime = ({ method }) => void (method === 'eth_getLogs' && times.push(performance.now()))
    const methods = entry.hint?.waitMs
      ? ['eth_getLogs']
      : ['eth_blockNumber', 'eth_getLogs', 'eth_getBlockReceipts']
    await expectWhole(
      anyOf(
        noteTime,
        ...methods.map((method) =>
          atFirst(
            1,
            on(method, () => play(entry)),
          ),
        ),
      ),
      context,
    )
    context.expect(times[1] - times[0]).toBeGreaterThanOrEqual(entry.hint?.waitMs ?? 0)
  })

  each(meaning('method-unsupported', 'invalid-request'), async (entry, context) => {
    await expectWhole(
      onLogs(() => play(entry)),
      context,
    )
    const node = await expectWhole(
      on('eth_getBlockReceipts', () => play(entry)),
      context,
    )
    context.expect(node.callsOf('eth_getTransactionReceipt').length).toBeGreaterThan(0)
  })

  each(meaning('auth', 'quota-exhausted'), async (entry, { expect }) => {
    using node = await replayNode(blocks, {
      intercept: onLogs(([from]) => (from >= 20 ? play(entry) : undefined)),
    })
    const space = localLake(node)
    const failure = await space
      .extract(RANGE, { innerRequestSize: 20, maxConcurrentRequests: 1 })
      .catch(String)
    expect(failure).toMatch(
      /Blocks 20 to 49 of logs are missing.*Check the key in RPC_URL and the plan's quota/,
    )
    expect(failure).toContain(wordsOf(entry))
    expect(node.callsOf('eth_getLogs')).toHaveLength(2)
    expect(await space.ranges()).toEqual([[0, 19]])
  })

  each(meaning('history-pruned'), async (entry, { expect }) => {
    using pruned = await replayNode(blocks, {
      intercept: onLogs(([from]) => (from < 20 ? play(entry) : undefined)),
    })
    const failure = await localLake(pruned).extract(RANGE).catch(String)
    expect(failure).toMatch(/Blocks 0 to 49 of logs are missing.*use an archive node/)
    expect(failure).toContain(wordsOf(entry))
    expect(pruned.callsOf('eth_getLogs').length).toBeLessThan(4)

    using archive = await replayNode(blocks)
    const space = localLake([pruned, archive])
    await space.extract(RANGE)
    expect(await space.logs()).toEqual(chainLogs(blocks, RANGE, WBTC))
  })

  test('leaves no entry out', () => expect(played.size).toBe(catalogue.length))

  const read = ({ body }, status) =>
    failureIn(status, Buffer.from(typeof body === 'string' ? body : JSON.stringify(body)))

  test('the kinds that decide whether to stop, wait or shrink are read from the words, under any status', () => {
    const kinds = {
      auth: 'denied',
      'quota-exhausted': 'denied',
      'history-pruned': 'pruned',
      'rate-limited': 'throttled',
      'range-too-wide': 'refused',
      'too-many-results': 'refused',
    }
    for (const entry of meaning(...Object.keys(kinds))) {
      for (const status of [200, 400, 403, 429, 503])
        expect(read(entry, status).kind, `${entry.situation}, ${status}`).toBe(kinds[entry.meaning])
    }
  })

  test('hints are read as the catalogue reads them', () => {
    for (const entry of catalogue.filter(({ hint, meaning }) => hint && meaning !== 'quota-exhausted')) {
      const { maxRange, maxResults, maxBatch, fromBlock, toBlock, waitMs, maxPerSecond } = entry.hint
      const limit = maxRange ? 'range' : maxResults ? 'results' : maxBatch && 'batch'
      const most = maxRange ?? maxResults ?? maxBatch
      const expected = {
        limit,
        most,
        blocks: toBlock && toBlock - fromBlock + 1,
        waitMs,
        perSecond: maxPerSecond,
      }
      const stated = Object.fromEntries(Object.entries(expected).filter(([, value]) => value))
      expect(read(entry, entry.httpStatus).hints, entry.situation).toMatchObject(stated)
    }
  })
})
