/** Reads a range's filtered logs with `eth_getLogs`. */
import { rpcFilter } from '../../datasets/filter.js'
import type { Layout } from '../../datasets/layout.js'
import { toQuantity } from '../../datasets/replies.js'
import { RpcError } from '../../rpc/failure.js'
import { fetchHeader, headerIn, headerRequest } from '../../rpc/headers.js'
import type { Probed } from '../../rpc/node.js'
import { type Request, sendingFor } from '../../rpc/reply.js'
import type { Purpose } from '../../rpc/tally.js'
import { BadReplyError } from '../../support/errors.js'
import { count } from '../../support/intervals.js'
import type { Header } from '../../verify/blocks.js'
import { LOG_CHECKS, mayBeCutOff } from '../../verify/logs.js'
import { passed } from '../../verify/verdict.js'
import { blockReader } from './block-reader.js'
import type { Part } from './decode.js'
import { fallback } from './fallback.js'
import { type Job, nodeFilter } from './jobs.js'
import { RangeSize } from './range-size.js'
import type { Cut, Line, ReaderContext, Slice, SliceReader } from './slice.js'
import { NEAR_HEAD, SpotChecks } from './spot-checks.js'
import { movable } from './workers.js'

/** Far wider ranges are where providers have been seen to drop logs without a word. */
const WIDEST_RANGE = 100_000
/** A reply for several blocks is abandoned here and asked for in pieces, which bounds memory. */
const REPLY_LIMIT = 16 << 20
/** A range this wide is worth one more call to know that the backend has its end. */
const WIDE_RANGE = 500
/** An empty reply is doubted where about twenty logs were expected. */
const SURPRISING_BYTES = 12_000

/** Odd sizes make a round number of logs, which has to be asked for again, less likely. */
export const firstRangeSize = ({ filter }: Job): number => (filter.address ? 1999 : 29)

type Headers = (block: number, purpose?: Purpose) => Promise<Header>

async function hashFrom(
  headers: Headers,
  block: number,
  inLogs?: string,
  purpose?: Purpose,
): Promise<Header> {
  const header = await headers(block, purpose)
  if (inLogs === undefined || header.hash === inLogs.toLowerCase()) return header
  throw new BadReplyError(`the logs and the header of block ${block} have different hashes`)
}

async function fillTimes(headers: Headers, part: Part): Promise<void> {
  const times = part.batches[0]?.columns.block_timestamp?.values as Uint32Array | undefined
  const fill = async ({ number, hash, start, end }: Part['untimed'][number]) =>
    times?.fill((await hashFrom(headers, number, hash)).timestamp, start, end)
  if (times) await Promise.all(part.untimed.map(fill))
}

export function logReader(job: Job, probed: Probed, context: ReaderContext): SliceReader {
  const { node, workers, innerRequestSize: fixed } = context
  const { channel } = probed.endpoint
  const layout = job.outputs[0]?.layout as Layout
  const filter = nodeFilter(layout, job.filter)
  const size = new RangeSize(
    fixed
      ? { first: fixed, most: fixed, isFixed: true }
      : { first: firstRangeSize(job), most: WIDEST_RANGE, areCallsScarce: () => channel.areCallsScarce },
  )
  const spotChecks = new SpotChecks(job, probed, context)
  const byReceipts = blockReader({ ...job, proves: 'by bloom' }, probed, context)
  const orReceipts = fallback()
  let mostLogs = 0

  /**
   * A backend that is behind answers with too little rather than an error. With `isWitnessed`, the header of the last
   * block goes in the same request, so that the same backend has to show it.
   */
  async function ask(line: Line, { range, sections }: Cut, isWitnessed: boolean) {
    const [from, to] = range
    const request: Request = {
      method: 'eth_getLogs',
      params: [{ fromBlock: toQuantity(from), toBlock: toQuantity(to), ...rpcFilter(filter) }],
      hasAlternative: true,
      softLimitBytes: to > from ? REPLY_LIMIT : undefined,
    }
    const bodies = isWitnessed
      ? await line.sendTogether([{ ...headerRequest(to), purpose: 'checks' }, request])
      : [await line.send(request)]
    const reply = bodies.pop() as Buffer
    const witness = bodies[0] && headerIn(bodies[0], to, node.rules)
    const replyBytes = reply.length
    const task = {
      reply,
      range,
      sections,
      filter,
      layout,
      chainId: node.chainId,
      samples: spotChecks.within(range),
    }
    const decoded = await workers.run('decodeLogs', task, movable([reply]))
    if (mayBeCutOff(decoded.logs, mostLogs)) {
      const message = `the reply has exactly ${decoded.logs} logs, so it may have been cut off`
      throw new RpcError('refused', message, { limit: 'results', most: Math.max(decoded.logs, mostLogs) })
    }
    mostLogs = Math.max(mostLogs, decoded.logs)
    return { ...decoded, replyBytes, witness }
  }

  async function read(line: Line, cut: Cut): Promise<Slice> {
    const { range } = cut
    const isRisky = count([range]) >= WIDE_RANGE || range[1] > node.head - NEAR_HEAD
    let answer = await ask(line, cut, isRisky)
    if (!isRisky && answer.logs === 0 && size.expectedBytes(count([range])) > SURPRISING_BYTES)
      answer = await ask(line, cut, true)

    const { parts, witness, replyBytes, logs } = answer
    const known = new Map(witness && [[witness.number, Promise.resolve(witness)]])
    const headers: Headers = (block, purpose) => {
      if (!known.has(block)) known.set(block, fetchHeader(sendingFor(purpose, line), block, node.rules))
      return known.get(block) as Promise<Header>
    }
    // Where no log gives a chunk's last hash, its header also shows that the endpoint has that block.
    async function complete(part: Part, i: number): Promise<void> {
      await fillTimes(headers, part)
      const endsChunk = cut.endsChunk || i < parts.length - 1
      if (known.has(part.last) || (endsChunk && !part.lastHash))
        part.lastHash = (await hashFrom(headers, part.last, part.lastHash, 'checks')).hash
    }
    await Promise.all([...parts.map(complete), spotChecks.check(sendingFor('checks', line), range, answer)])
    return { parts, replyBytes, logs }
  }

  async function readReceipts(line: Line, cut: Cut): Promise<Slice> {
    const { parts } = await byReceipts.read(line, cut)
    // One block's proof says nothing of its chunk, nor the size of its receipts of the next reply.
    const verdict = passed(...LOG_CHECKS)
    return { parts: parts.map((part) => ({ ...part, verdict })), replyBytes: size.expectedBytes(1) }
  }

  return {
    size,
    // One block cannot be cut smaller, but its receipts hold the same logs.
    read: (line, cut) =>
      count([cut.range]) > 1
        ? read(line, cut)
        : orReceipts(
            () => read(line, cut),
            () => readReceipts(line, cut),
          ),
  }
}
