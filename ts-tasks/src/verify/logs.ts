import { type Filter, logMatcher } from '../datasets/filter.js'
import { toNumber } from '../datasets/hex.js'
import type { RpcLog } from '../datasets/replies.js'
import { BadReplyError } from '../support/errors.js'
import { describe, type Interval } from '../support/intervals.js'

/** A block's logs, in order. `timestamp` is 0 where they do not tell it. */
export interface BlockLogs {
  number: number
  hash: string
  timestamp: number
  logs: RpcLog[]
}

export const LOG_CHECKS = ['in-range', 'in-filter', 'unique', 'hashes-agree', 'last-block-seen']

/** Far more than any block's gas pays for. Some nodes send small negative numbers as huge ones. */
const MOST_LOGS_IN_BLOCK = 2 ** 24

/**
 * Some providers cut a reply off at a round number of logs and do not say so. Small counts are often round by chance,
 * so they are believed once the endpoint has sent more.
 */
export const mayBeCutOff = (logCount: number, mostSeen: number): boolean =>
  logCount >= (logCount < mostSeen ? 1000 : 100) &&
  (logCount % 500 === 0 || [100, 200, 250].includes(logCount) || Number.isInteger(Math.log2(logCount)))

const indexOf = (log: RpcLog) => toNumber(log.logIndex)

const contentOf = (log: RpcLog) => `${log.transactionHash} ${log.address} ${log.topics} ${log.data}`

function inOrderOnce({ number, logs }: BlockLogs): RpcLog[] {
  if (logs.every((log, i) => i === 0 || indexOf(log) > indexOf(logs[i - 1] as RpcLog))) return logs
  return logs
    .sort((a, b) => indexOf(a) - indexOf(b))
    .filter((log, i) => {
      const previous = logs[i - 1]
      if (!previous || indexOf(previous) !== indexOf(log)) return true
      if (contentOf(previous) === contentOf(log)) return false
      throw new BadReplyError(`block ${number} has two different logs at index ${indexOf(log)}`)
    })
}

const followsItsTransaction = (log: RpcLog, i: number, logs: RpcLog[]) =>
  i === 0 || !(toNumber(log.transactionIndex) < toNumber(logs[i - 1]?.transactionIndex))

/** Checks a reply to `eth_getLogs` against its request and itself. Exact repeats are dropped. */
export function checkLogs(reply: RpcLog[], range: Interval, filter: Filter): BlockLogs[] {
  const matches = logMatcher(filter)
  const blocks = new Map<number, BlockLogs>()
  for (const log of reply) {
    const number = toNumber(log.blockNumber)
    if (!(number >= range[0] && number <= range[1])) {
      throw new BadReplyError(`a log of block ${number} came in the reply for blocks ${describe([range])}`)
    }
    if (log.removed) throw new BadReplyError(`a log of block ${number} is marked as removed`)
    if (!Array.isArray(log.topics) || log.topics.length > 4) {
      throw new BadReplyError(`a log of block ${number} has malformed topics`)
    }
    if (!(indexOf(log) < MOST_LOGS_IN_BLOCK))
      throw new BadReplyError(`a log of block ${number} has no valid index`)
    if (!matches(log)) throw new BadReplyError(`a log of block ${number} does not match the filter`)

    const stamp = toNumber(log.blockTimestamp ?? 0)
    // Some nodes give milliseconds here, and seconds in the header.
    const timestamp = stamp < 2 ** 32 ? stamp : 0
    log.blockTimestamp = timestamp
    let block = blocks.get(number)
    if (!block) {
      block = { number, hash: log.blockHash, timestamp, logs: [] }
      blocks.set(number, block)
    }
    if (log.blockHash !== block.hash)
      throw new BadReplyError(`the logs of block ${number} have different block hashes`)
    if (timestamp !== block.timestamp) block.timestamp = 0
    block.logs.push(log)
  }
  for (const block of blocks.values()) {
    block.logs = inOrderOnce(block)
    if (!block.logs.every(followsItsTransaction))
      throw new BadReplyError(
        `the logs of block ${block.number} are not numbered in their transactions' order`,
      )
  }
  return [...blocks.values()].sort((a, b) => a.number - b.number)
}
