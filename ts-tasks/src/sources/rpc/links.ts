/** A block from another fork is valid in itself. Only its neighbours show that the chain did not go through it. */
import { isRefusal } from '../../rpc/failure.js'
import { headerIn, headerRequest } from '../../rpc/headers.js'
import type { Node } from '../../rpc/node.js'
import { BadReplyError, messageOf } from '../../support/errors.js'
import { union } from '../../support/intervals.js'
import { checkLink, type Header } from '../../verify/blocks.js'
import type { Job } from './jobs.js'
import { DoubtError } from './slice.js'

/** Either block may be the one from another fork. */
function checkLinkAcross(parent: Header | undefined, child: Header | undefined): void {
  try {
    if (child) checkLink(parent, child)
  } catch (error) {
    throw new DoubtError(messageOf(error), [parent?.number ?? 0, child?.number ?? 0])
  }
}

async function childOf(node: Node, { number }: Header): Promise<Header | undefined> {
  if (number >= node.head || !node.rules.hashesAsEthereum) return undefined
  try {
    const body = await node.at(number).send({ ...headerRequest(number + 1), purpose: 'checks' })
    return headerIn(body, number + 1, node.rules)
  } catch (error) {
    if (error instanceof BadReplyError || isRefusal(error)) return undefined
    throw error
  }
}

/** Links each slice to the one before, and the job's last block to the next. A proof does so wherever its blocks break off. */
export async function* linked<Slice extends { headers?: Header[] }>(
  slices: AsyncIterable<Slice>,
  job: Job,
  node: Node,
): AsyncGenerator<Slice> {
  const ends = new Set(
    union(job.chunks.flat())
      .slice(job.proves ? 0 : -1)
      .map(([, last]) => last),
  )
  let previous: Header | undefined
  for await (const slice of slices) {
    checkLinkAcross(previous, slice.headers?.[0])
    previous = slice.headers?.at(-1)
    if (previous && ends.has(previous.number)) checkLinkAcross(previous, await childOf(node, previous))
    yield slice
  }
}
