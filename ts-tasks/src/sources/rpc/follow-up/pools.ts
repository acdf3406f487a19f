/** Finds a token's pools in the stored logs, with no scan from genesis: a pool that trades has to move the token. */
import { erc20Abi } from 'viem'
import { QUOTES, UNISWAP_V4 } from '../../../config/mainnet.js'
import { MOST_DECIMALS, startBlockOf } from '../../../config/project.js'
import { type Pool, pools, type TokenMetadata } from '../../../datasets/pools.js'
import { blocksIn } from '../../../lake/coverage.js'
import { poolSearch, sourceId } from '../../../lake/follow-ups.js'
import { poolsFound, v4SearchLeft } from '../../../lake/market-work.js'
import { decodeSymbol, hasCode } from '../../../rpc/tokens.js'
import {
  type Blocks,
  describe,
  extent,
  intersect,
  LAST_BLOCK,
  overlaps,
  subtract,
  union,
} from '../../../support/intervals.js'
import { counted, log } from '../../../support/log.js'
import type { FollowUpContext } from './context.js'
import { saveAt } from './files.js'
import { partiesIn } from './parties.js'
import { callOf, type Pin } from './pin.js'
import { isV4Creation, storedLogs, swapPoolOf } from './swap-logs.js'
import { poolOfKey } from './v4-keys.js'

interface Sighting {
  pool: Pool
  blocks: Blocks
}

async function metadataOf(pin: Pin, tokens: string[]): Promise<Map<string, TokenMetadata>> {
  const metadata = new Map<string, TokenMetadata>(
    Object.entries(QUOTES).map(([symbol, { address, decimals }]) => [address, { symbol, decimals }]),
  )
  const unknown = [...new Set(tokens)].filter((token) => !metadata.has(token))
  const calls = unknown.flatMap((token) =>
    ['symbol', 'decimals'].map((name) => callOf(erc20Abi, token, name)),
  )
  const reads = await pin.read(calls, { areStrangers: true })
  for (const [i, token] of unknown.entries()) {
    const decimals = Number(reads[2 * i + 1]?.output.slice(0, 66))
    const symbol = await decodeSymbol(reads[2 * i]?.output ?? '0x')
    metadata.set(token, { symbol, decimals: decimals <= MOST_DECIMALS ? decimals : undefined })
  }
  return metadata
}

/** Records the sightings that add to what is known. `others` are further contracts whose logs the search calls for. */
async function record(
  context: FollowUpContext,
  pin: Pin,
  token: string,
  search: { sightings: Sighting[]; sources: string[]; others?: Record<string, Blocks> },
): Promise<void> {
  const known = poolsFound(await context.lake.manifests({ datasets: [pools.name] }), [token])
  const news = search.sightings.filter(
    ({ pool, blocks }) =>
      pool.tokens.includes(token) && subtract(blocks, known.get(pool.id) ?? []).length > 0,
  )
  const metadata = await metadataOf(
    pin,
    news.flatMap(({ pool }) => pool.tokens),
  )
  const rows = news.map(({ pool, blocks }) => ({
    ...pool,
    block: pin.block,
    firstBlock: extent(blocks)[0],
    metadata: pool.tokens.map((each) => metadata.get(each) ?? {}),
  }))
  const found = { ...search.others, ...Object.fromEntries(news.map(({ pool, blocks }) => [pool.id, blocks])) }
  await saveAt(context, pin.block, {
    dataset: pools,
    filter: { address: [token] },
    rows,
    followUp: { sources: search.sources, found },
  })
  const unmet = news.filter(({ pool }) => !known.has(pool.id))
  if (unmet.length > 0) log(`Found ${counted(unmet.length, 'pool')} of ${token}`)
}

/** A pool that is seen in the newest blocks stays in the filter, so that the filter and its folder seldom change. */
function onwardsIfNewest(blocks: Blocks, all: Blocks): Blocks {
  const [, last] = extent(blocks)
  return last >= extent(all)[1] ? union([...blocks, [last, LAST_BLOCK]]) : blocks
}

export async function findPools(context: FollowUpContext, token: string): Promise<void> {
  const { lake, node, pins, registry, scope } = context
  const { done, left: all } = poolSearch(await lake.manifests(), token)
  const left = all.filter(({ blocks }) => overlaps(blocks, scope))
  if (left.length === 0) return
  const pin = await pins.newest()
  if (!pin) return log(`Pools in blocks ${describe(blocksIn(left))} cannot be found: ${pins.whyNoState}`)
  const { poolManager } = UNISWAP_V4
  const v4Start = startBlockOf({ address: poolManager, ...UNISWAP_V4 }, node.chainId)
  const v4Blocks: Blocks = (await hasCode(node, poolManager)) ? [[v4Start, LAST_BLOCK]] : []
  for await (const { files, parties } of partiesIn(lake, left, token)) {
    const blocks = onwardsIfNewest(blocksIn(files), blocksIn([...done, ...left]))
    const vouched = await registry.resolve(pin, parties)
    await record(context, pin, token, {
      sightings: [...vouched.values()].map((pool) => ({ pool, blocks })),
      sources: files.map((file) => sourceId(file)),
      others: { [poolManager]: intersect(blocksIn(files), v4Blocks) },
    })
  }
}

/** V4 pools share one contract and need not move tokens to trade, so they are found in its own logs. */
export async function findV4Pools(context: FollowUpContext, token: string): Promise<void> {
  const { lake, pins, registry } = context
  const manifests = await lake.manifests()
  const left = v4SearchLeft(manifests, token)
  if (left.length === 0) return
  const searched = union(left.flatMap(({ blocks }) => blocks))
  const pin = await pins.newest()
  if (!pin) return log(`Uniswap V4 pools in blocks ${describe(searched)} cannot be found: ${pins.whyNoState}`)

  const swapped = new Set<string>()
  const created: Sighting[] = []
  for (const { file } of left) {
    for (const event of await storedLogs(lake, file, ({ address }) => address === UNISWAP_V4.poolManager)) {
      const id = swapPoolOf(event)
      if (id) swapped.add(id)
      if (!isV4Creation(event)) continue
      const key = [...event.topics.slice(2), event.data].map((words) => words.slice(2)).join('')
      const pool = poolOfKey(key)
      if (pool.tokens.includes(token)) created.push({ pool, blocks: [[event.blockNumber, LAST_BLOCK]] })
    }
  }
  const resolved = await registry.resolve(pin, [...swapped, ...created.map(({ pool }) => pool.id)])
  const blocks = onwardsIfNewest(searched, blocksIn(poolSearch(manifests, token).done))
  // A later search could not name a pool that only its creation shows, so that one is recorded for all time.
  const sightings = [
    ...[...resolved.values()].map((pool) => ({ pool, blocks })),
    ...created.filter(({ pool }) => !resolved.has(pool.id)),
  ]
  await record(context, pin, token, { sightings, sources: left.map(({ id }) => id) })
}
