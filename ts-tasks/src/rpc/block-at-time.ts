import { IncompleteError } from '../support/errors.js'
import type { Header } from '../verify/blocks.js'
import { findHeader } from './headers.js'
import type { Node } from './node.js'

/** The last block stamped at or before `time`, or undefined if the chain starts later. */
export async function lastBlockBy(node: Node, time: number): Promise<Header | undefined> {
  let found: Header | undefined
  let earliestLater: Header | undefined
  let [low, high] = [0, node.head]
  while (low <= high) {
    const middle = Math.floor((low + high) / 2)
    const header = await findHeader(node.at(Math.min(middle, node.final)), middle)
    if (header && header.timestamp > time) {
      earliestLater = header
      high = middle - 1
    } else {
      // A block that the node lacks has been pruned, so the search goes on among later ones.
      found = header
      low = middle + 1
    }
  }
  if (found || low === 0) return found
  const held = earliestLater ? `Its history starts at block ${earliestLater.number}. ` : ''
  throw new IncompleteError(
    `The node has no block as old as Unix time ${time}. ${held}Use a later time or another node.`,
  )
}
