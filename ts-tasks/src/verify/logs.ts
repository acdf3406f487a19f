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

/** Some providers cut a reply off at a round number of logs and do not say so. */
export const mayBeCutOff = (logCount: number): boolean =>
  logCount >= 1000 && (logCount % 500 === 0 || Number.isInteger(Math.log2(logCount)))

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
  for (const block of blocks.values()) block.logs = inOrderOnce(block)
  return [...blocks.values()].sort((a, b) => a.number - b.number)
}
