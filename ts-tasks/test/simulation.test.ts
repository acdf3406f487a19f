/** Random faults, kills, chunk sizes and range orders. "npm run simulate" runs 1,000 seeds; FIRST_SEED repeats one. */
import { setTimeout as sleep } from 'node:timers/promises'
import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64'
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus'
import { test } from 'vitest'
import { findDamage, findStrays } from '../src/lake/audit.js'
import { FolderStore } from '../src/lake/folder-store.js'
import { IncompleteError } from '../src/support/errors.js'
import { numbers } from '../src/support/intervals.js'
import {
  flowsIn,
  holder,
  logsIn,
  makeChain,
  STRICT_CHAIN,
  sentTotals,
  TRANSFER,
  transfer,
  usualLogs,
  WBTC,
  word,
} from './support/chain.js'
import { anyOf, dropLogs, editLogs, on, onLogs, refusal } from './support/faults.js'
import { chainLogs, localLake, ONLY_WBTC, storedLogs } from './support/in-process.js'
import { notFound, replayNode } from './support/replay-node.js'
import { duck, tempFolder, workspace } from './support/workspace.js'

const [FIRST_SEED, SEEDS] = [Number(process.env.FIRST_SEED ?? 0), Number(process.env.SEEDS ?? 30)]
/** One seed in this many runs the built command through to the marts, and kills it with a real signal. */
const PROCESS_EVERY = 50
const MOST_RERUNS = 8

const burst = (block) =>
  numbers([1, 12]).map((i) => transfer(WBTC, holder(i % 5), holder(5 + (block % 3)), 1000 * block + i))
const blocks = makeChain({
  count: 90,
  logsOf: (block) => (block % 29 === 5 ? burst(block) : usualLogs(block)),
})
const ALL = [0, 89]

function dice(seed) {
  const generator = xoroshiro128plus(seed)
  // Neighbouring seeds start alike.
  generator.jump()
  const random = () => uniformFloat64(generator)
  const between = (least, most) => least + Math.floor(random() * (most - least + 1))
  return {
    between,
    chance: (share) => random() < share,
    pick: (items) => items[between(0, items.length - 1)],
  }
}

const PASSING_FAULTS = [
  () => ({ status: 502, body: '<html>Bad Gateway</html>' }),
  () => ({ status: 429, body: 'slow down' }),
  () => ({ status: 418, body: 'no' }),
  () => refusal('rate limited, try again in 20ms', 429),
  () => refusal('words that nobody has seen'),
  () => refusal('header not found'),
  () => ({ result: null }),
  () => ({ send: (response) => response.destroy() }),
  (answer) => ({ body: JSON.stringify({ id: 1, result: answer() }).slice(0, -9) }),
]

/** Lies that the checks on each reply must catch. */
const NOISY_LIES = [
  editLogs((logs) => [...logs, ...logs].reverse()),
  editLogs((logs) => [...logs, ...logs.slice(0, 1).map((log) => ({ ...log, data: word(1) }))]),
  editLogs((logs) => logs.map((log) => ({ ...log, removed: true }))),
  editLogs((logs) => [...logs, ...logsIn(blocks, 1, 1)]),
  on('eth_getBlockReceipts', (_, answer) => ({
    result: answer().map((receipt) => ({ ...receipt, logs: receipt.logs.slice(1) })),
  })),
  on('eth_getBlockByNumber', (_, answer) => ({ result: answer() && { ...answer(), timestamp: '0x1' } })),
]

/** A provider with limits of its own, that fails now and then, and leaves out the logs that `mayDrop` allows. */
function provider({ between, chance, pick }, mayDrop) {
  const [widest, mostLogs, longestBatch] = [pick([3, 17, 1000]), pick([5, 30, 1000]), pick([0, 3, 1000])]
  const [faultRate, dropRate] = [pick([0, 0.02, 0.08]), pick([0, 0.02, 0.2])]
  const lost = new Set(numbers([1, between(0, 3)]).map(() => between(...ALL)))
  const [hasBlockReceipts, hasTimes, isWorded] = [chance(0.7), chance(0.7), chance(0.5)]
  const silent = dropLogs((block, log) => mayDrop(log) && (lost.has(block) || chance(dropRate)))
  const intercept = anyOf(
    ({ batch }) =>
      batch?.length > longestBatch ? { body: '{"id":null,"error":{"message":"nope"}}' } : undefined,
    (_, answer) => (chance(faultRate) ? pick(PASSING_FAULTS)(answer) : undefined),
    on('eth_getBlockReceipts', ({ method }) => (hasBlockReceipts ? undefined : notFound(method))),
    onLogs(([from, to]) =>
      to - from >= widest ? refusal(isWorded ? `max block range ${widest}` : 'nope', 400) : undefined,
    ),
    onLogs((_, answer) =>
      answer().length > mostLogs ? refusal(isWorded ? `more than ${mostLogs} results` : 'nay') : undefined,
    ),
    (call, answer) => (chance(faultRate) ? pick(NOISY_LIES)(call, answer) : undefined),
    (call, answer) => {
      const reply = silent(call, answer)
      return (
        reply && {
          result: reply.result.map((log) => (hasTimes ? log : { ...log, blockTimestamp: undefined })),
        }
      )
    },
  )
  return replayNode(blocks, {
    intercept,
    chainId: STRICT_CHAIN,
    multicallFrom: pick([0, 40, 1000]),
    reorder: (replies) => replies.toReversed(),
  })
}

class Killed extends Error {}

/** From its `stepsLeft`-th step on, nothing that the process does reaches the lake, clean-up included. */
function mortalStore(folder, stepsLeft) {
  const store = new FolderStore(folder)
  const step = () => {
    if (--stepsLeft < 0) throw new Killed()
  }
  for (const name of ['update', 'put', 'move', 'remove']) {
    const original = store[name].bind(store)
    store[name] = async (...args) => {
      step()
      await original(...args)
      step()
    }
  }
  return store
}

function expected(error) {
  if (!(error instanceof Killed || error instanceof IncompleteError)) throw error
  return error
}

/** As a scheduler would. A stop is allowed, but a wrong success is not. */
async function untilDone(attempt) {
  for (let reruns = 0; ; reruns++) {
    const failure = await attempt().then(() => undefined, expected)
    if (!failure) return
    if (reruns === MOST_RERUNS) throw failure
  }
}

/** Reconciling sees only transfers that move a balance. */
const movesBalance = ({ topics }) => topics[0] === TRANSFER && topics[1] !== topics[2]

async function simulateInProcess(roll, expect) {
  const { between, chance, pick } = roll
  const safeguard = pick(['whole blocks', 'reconcile', 'prove'])
  const mayDrop = safeguard === 'reconcile' ? movesBalance : () => true
  using first = await provider(roll, mayDrop)
  using second = await provider(roll, mayDrop)
  const nodes = chance(0.4) ? [first, second] : [first]
  const folder = tempFolder()
  const shape =
    safeguard === 'whole blocks' ? { datasets: ['logs', 'transactions'], filter: {} } : { filter: ONLY_WBTC }
  const options = () => ({ ...shape, chunkSize: pick([3, 10, 33, 1000]) })
  const mortal = () =>
    localLake(nodes, mortalStore(folder, chance(0.6) ? between(0, 40) : Number.POSITIVE_INFINITY))
  const extractSome = () => {
    const from = between(...ALL)
    return mortal()
      .extract([from, between(from, ALL[1])], { ...options(), overwrite: chance(0.3) })
      .catch(expected)
  }
  for (let rounds = between(1, 3); rounds > 0; rounds--)
    await Promise.all(numbers([1, between(1, 2)]).map(extractSome))

  const space = localLake(nodes, new FolderStore(folder))
  await untilDone(() => space.extract(ALL, options()))
  if (safeguard !== 'whole blocks') {
    await mortal()[safeguard]().catch(expected)
    await untilDone(space[safeguard])
  }
  expect(await space.logs()).toEqual(chainLogs(blocks, ALL, shape.filter.address?.[0]))
  if (shape.datasets) {
    expect(
      await duck(
        `SELECT transaction_hash AS hash FROM '${folder}/transactions/all/*.parquet' ORDER BY block_number`,
      ),
    ).toEqual(blocks.flatMap(({ block }) => block.transactions.map(({ hash }) => ({ hash }))))
  }
  expect(await findDamage(space.lake, await space.lake.manifests())).toEqual([])
  expect(await findStrays(space.lake, ['logs/', 'transactions/'])).toEqual([])
}

async function simulateProcesses(roll, expect) {
  const { between, pick } = roll
  using node = await provider(roll, movesBalance)
  const space = workspace({ RPC_URL: node.url })
  space.write('ethlake.yaml', `tokens: [{address: ${WBTC}, start_block: 0}]`)
  const command = () => `run -b 0:90 -c ${pick([10, 33, 1000])}`
  for (const stage of [pick(['Extracting', 'Fetched']), pick(['reconciled', 'Loaded', 'Building'])]) {
    const running = space.attempt(command())
    for await (const line of running.iterable({ from: 'stderr' })) if (line.includes(stage)) break
    await Promise.race([running, sleep(between(0, stage === 'Building' ? 9000 : 600))])
    running.kill('SIGKILL')
    await running
  }
  await untilDone(async () => {
    const { exitCode, stderr } = await space.attempt(command())
    if (exitCode !== 0) throw new IncompleteError(stderr)
  })
  expect(await storedLogs(space.lake)).toEqual(chainLogs(blocks, ALL, WBTC))
  expect(await flowsIn(space)).toEqual(sentTotals(logsIn(blocks)))
}

test.concurrent.for(numbers([FIRST_SEED, FIRST_SEED + SEEDS - 1]))(
  'seed %i ends equal to the chain',
  { timeout: 900_000 },
  (seed, { expect }) =>
    (seed % PROCESS_EVERY === 0 ? simulateProcesses : simulateInProcess)(dice(seed), expect),
)
