/** The receipts of transactions with a swap, which alone name the signer and the legs in other pools. */
import pMap from 'p-map'
import { buildBatch } from '../../../datasets/batch.js'
import { toNumber } from '../../../datasets/hex.js'
import { type RpcLog, type RpcReceipt, toQuantity } from '../../../datasets/replies.js'
import { type ReceiptLog, swapReceipts } from '../../../datasets/swap-receipts.js'
import { poolsFound, receiptsLeft, type Work } from '../../../lake/market-work.js'
import { lakeFolder } from '../../../lake/names.js'
import { explained, RpcError } from '../../../rpc/failure.js'
import type { Node } from '../../../rpc/node.js'
import { briefly, type Request, resultOf } from '../../../rpc/reply.js'
import { groupBy, sum } from '../../../support/collections.js'
import { BadReplyError } from '../../../support/errors.js'
import { count, describe, extent, overlaps, subtract, union } from '../../../support/intervals.js'
import { counted, log } from '../../../support/log.js'
import { startProgress } from '../../../support/progress.js'
import { bloomOf, isBlank } from '../../../verify/bloom.js'
import { checkLogs } from '../../../verify/logs.js'
import { fallback } from '../fallback.js'
import type { FollowUpContext } from './context.js'
import { saveBatch } from './files.js'
import { type StoredLog, storedLogs, swapPoolOf } from './swap-logs.js'

type Swaps = [StoredLog, ...StoredLog[]]

const PARALLEL_RECEIPTS = 32

const contentOf = (log: RpcLog) =>
  `${log.blockHash} ${log.transactionHash} ${toNumber(log.logIndex)} ${log.address} ${log.topics} ${log.data}`.toLowerCase()

/** One receipt cannot be held against a root, but it can against its own bloom and the swaps that are stored. */
function checkedLogs(receipt: RpcReceipt, swaps: Swaps): ReceiptLog[] {
  const [{ blockNumber, blockTimestamp, transactionHash }] = swaps
  const wrong = (problem: string) => new BadReplyError(`the receipt of ${transactionHash} ${problem}`)
  if (!Array.isArray(receipt.logs)) throw wrong('has no list of logs')
  const logs = checkLogs(receipt.logs, [blockNumber, blockNumber], {})[0]?.logs ?? []
  const contents = new Set(logs.map(contentOf))
  if (!swaps.every((swap) => contents.has(contentOf(swap)))) throw wrong('lacks a swap that its block has')
  if (!isBlank(receipt.logsBloom) && bloomOf(logs) !== receipt.logsBloom.toLowerCase())
    throw wrong('has other logs than its bloom')
  const indexes = logs.map(({ logIndex }) => toNumber(logIndex))
  if (indexes.some((index, i) => index !== (indexes[0] as number) + i)) throw wrong('skips a log')
  return logs.map((log) => ({ ...log, address: log.address.toLowerCase(), blockTimestamp, receipt }))
}

function receiptFetcher(node: Node): (swaps: Swaps) => Promise<ReceiptLog[]> {
  // A node finds by hash only the transactions of the last year or so.
  const orByBlock = fallback()
  return (swaps) => {
    const [{ blockNumber, transactionHash }] = swaps
    const ask = (request: Request) =>
      briefly(async () => {
        const body = await node.at(blockNumber).send({ ...request, purpose: 'swaps', hasAlternative: true })
        const receipts = [resultOf<RpcReceipt | RpcReceipt[]>(body) ?? []].flat()
        const receipt = receipts.find((each) => each?.transactionHash?.toLowerCase() === transactionHash)
        if (!receipt)
          throw new RpcError('refused', `${request.method} gave no receipt for ${transactionHash}`)
        return checkedLogs(receipt, swaps)
      })
    return orByBlock(
      () => ask({ method: 'eth_getTransactionReceipt', params: [transactionHash], isSmall: true }),
      () => ask({ method: 'eth_getBlockReceipts', params: [toQuantity(blockNumber)] }),
    )
  }
}

async function save(context: FollowUpContext, { id, file, blocks }: Work, logs: ReceiptLog[]): Promise<void> {
  const { lake, node, pins, registry } = context
  const pin = await pins.newest()
  if (!pin) throw new RpcError('failing', `the pools of their other legs cannot be read (${pins.whyNoState})`)
  const pools = await registry.resolve(
    pin,
    logs.flatMap((each) => swapPoolOf(each) ?? []),
  )
  const rows = logs.map((each) => ({ ...each, pool: pools.get(swapPoolOf(each) ?? '') }))
  const [, last] = extent(blocks)
  const lastBlockHash = last === extent(file.blocks)[1] ? file.lastBlockHash : (await pins.header(last)).hash

  const { filter } = file
  const folder = lakeFolder({ dataset: swapReceipts.name, filter })
  const inTheWay = (await lake.manifests({ datasets: [swapReceipts.name] })).filter(
    (old) =>
      lakeFolder(old) === folder && overlaps(old.blocks, blocks) && subtract(old.blocks, blocks).length > 0,
  )
  await lake.discard(inTheWay)
  const batch = buildBatch(swapReceipts.columns, rows, node.chainId)
  const checks = ['hashes-agree', 'swaps-agree']
  await saveBatch(context, swapReceipts, batch, {
    filter,
    blocks,
    lastBlockHash,
    checks,
    followUp: { sources: [id] },
  })
}

export async function fetchReceipts(context: FollowUpContext): Promise<void> {
  const { lake, node, project, scope } = context
  const manifests = await lake.manifests()
  const tokens = project.tokens.map(({ address }) => address)
  const found = poolsFound(manifests, tokens)
  // The newest come first, since they are what a dashboard shows.
  const left = receiptsLeft(manifests, tokens)
    .filter(({ blocks }) => overlaps(blocks, scope))
    .sort((a, b) => extent(b.blocks)[0] - extent(a.blocks)[0])
  if (left.length === 0) return
  const blocksOf = (work: Work[]) => describe(union(work.flatMap(({ blocks }) => blocks)))
  log(`Fetching the receipts of swaps in blocks ${blocksOf(left)}, at one call for each transaction`)
  using progress = startProgress(sum(left.map(({ blocks }) => count(blocks))))
  const fetch = receiptFetcher(node)
  const done = new Set<Work>()
  let transactions = 0
  try {
    for (const [file, parts] of groupBy(left, (work) => work.file)) {
      const swaps = await storedLogs(lake, file, (each) => found.has(swapPoolOf(each) ?? ''))
      for (const work of parts) {
        const own = swaps.filter(({ blockNumber }) => overlaps([[blockNumber, blockNumber]], work.blocks))
        const byTransaction = groupBy(own, ({ transactionHash }) => transactionHash)
        const logs = (await pMap(byTransaction.values(), fetch, { concurrency: PARALLEL_RECEIPTS })).flat()
        await save(context, work, logs)
        done.add(work)
        transactions += byTransaction.size
        progress.advance(count(work.blocks), logs.length)
      }
    }
  } catch (error) {
    throw explained(
      error,
      `The receipts of swaps in blocks ${blocksOf(left.filter((work) => !done.has(work)))} are missing`,
    )
  }
  log(`Fetched ${counted(transactions, 'receipt')}`)
}
