/** Holds a few blocks of a reply to `eth_getLogs` against their receipts. */
import type { Batch } from '../../datasets/batch.js'
import type { Filter } from '../../datasets/filter.js'
import { type Layout, lakeLayout } from '../../datasets/layout.js'
import { logs } from '../../datasets/logs.js'
import { fingerprintBlocks } from '../../files/cells.js'
import { ifRefused, isKind, isRefusal, RpcError } from '../../rpc/failure.js'
import type { Probed } from '../../rpc/node.js'
import { briefly, type Sender } from '../../rpc/reply.js'
import { fingerprint } from '../../support/digest.js'
import { ProofError } from '../../support/errors.js'
import { type Blocks, extent, type Interval } from '../../support/intervals.js'
import { SPOT_CHECKED } from '../../verify/verdict.js'
import { BlockCalls } from './block-calls.js'
import { decodeReplies } from './block-reader.js'
import type { DecodedLogs, Part } from './decode.js'
import { type Job, nodeFilter } from './jobs.js'
import { DoubtError, type ReaderContext } from './slice.js'

/** A backend that lags is taken to be within this many blocks of the head. */
export const NEAR_HEAD = 256
const [LEAST_SAMPLES, MOST_SAMPLES, CHUNKS_PER_SAMPLE] = [2, 16, 4]
/** Headers that are read in search of a block worth checking. */
const [SHORT_WALK, LONG_WALK] = [4, 16]

const EVERYTHING: Interval = [0, Number.MAX_SAFE_INTEGER]
const COMPARED = logs.columns.filter(({ name }) => name !== 'block_timestamp')

/** Spread evenly, and the same for the same job, so that a rerun cannot pass by luck. */
function samplesOf({ chunks }: Job): number[] {
  const total = Math.min(MOST_SAMPLES, Math.max(LEAST_SAMPLES, Math.floor(chunks.length / CHUNKS_PER_SAMPLE)))
  return Array.from({ length: total }, (_, i) => {
    const draw = Number.parseInt(fingerprint([chunks[0], i]).slice(0, 8), 16) / 2 ** 32
    const place = ((i + draw) / total) * chunks.length
    const chunk = chunks[Math.floor(place)] as Blocks
    const spot = (place % 1) * chunk.length
    const [first, last] = chunk[Math.floor(spot)] as Interval
    return first + Math.floor((spot % 1) * (last - first + 1))
  })
}

/** The blocks with no log from `start` on, one way or the other. */
function silentFrom(start: number, step: 1 | -1, most: number, [first, last]: Interval, logged: number[]) {
  const blocks: number[] = []
  for (let block = start; blocks.length < most && block >= first && block <= last; block += step) {
    if (logged.includes(block)) break
    blocks.push(block)
  }
  return blocks
}

export class SpotChecks {
  readonly #samples: number[]
  readonly #lastBlock: number
  readonly #filter: Filter
  readonly #calls: BlockCalls
  #oldest?: { block: number; hasPassed: Promise<boolean> }
  #lastLogged = -1
  #lacksReceipts = false

  constructor(
    job: Job,
    private readonly probed: Probed,
    private readonly context: ReaderContext,
  ) {
    this.#samples = samplesOf(job)
    this.#lastBlock = extent(job.chunks.at(-1) as Blocks)[1]
    this.#filter = nodeFilter(job.outputs[0]?.layout as Layout, job.filter)
    this.#calls = new BlockCalls(probed, context.node.rules)
  }

  within([first, last]: Interval): number[] {
    return this.#samples.filter((block) => block >= first && block <= last)
  }

  /** Adds its verdicts to the reply's parts. */
  async check(sender: Sender, range: Interval, reply: DecodedLogs): Promise<void> {
    const { logged, samples } = reply
    const look = async (blocks: number[], doubted: Interval) => {
      const checked = await this.#compareFirst(sender, blocks, reply, doubted).catch((error) => {
        if (!isRefusal(error)) throw error
        this.#lacksReceipts ||= isKind(error, 'unsupported')
      })
      const part = reply.parts.find(({ last }) => last >= (checked ?? (blocks[0] as number))) as Part
      part.verdict[checked === undefined ? 'unchecked' : 'checks'].push(SPOT_CHECKED)
    }
    // Samples take turns at a block with logs and a stretch with none.
    const looks = this.within(range).map((start) => {
      const silent = silentFrom(start, 1, SHORT_WALK, range, logged)
      const busy = samples.find(({ number }) => number >= start)
      const isBusyTurn = this.#samples.indexOf(start) % 2 === 0 || silent.length === 0
      return look(busy && isBusyTurn ? [busy.number] : silent, EVERYTHING)
    })
    this.#lastLogged = Math.max(this.#lastLogged, logged.at(-1) ?? -1)
    if (range[1] === this.#lastBlock) {
      const { head } = this.context.node
      const tail = silentFrom(
        range[1],
        -1,
        range[1] > head - NEAR_HEAD ? LONG_WALK : SHORT_WALK,
        range,
        logged,
      )
      // A node that lags may have done so since its last log.
      const doubted: Interval = [Math.min(this.#lastLogged + 1, range[1] - NEAR_HEAD), head]
      if (tail.length > 0) looks.push(look(tail, doubted))
    }
    await Promise.all([...looks, this.#checkOldest(sender, range, reply)])
  }

  /** Ranges that come after one that has passed need no check of their own. */
  async #checkOldest(sender: Sender, range: Interval, reply: DecodedLogs): Promise<void> {
    const oldest = this.#oldest
    if (oldest && oldest.block <= range[0] && (await oldest.hasPassed)) return
    const checked = this.#checkStart(sender, range, reply)
    this.#oldest = {
      block: range[0],
      hasPassed: checked.then(
        () => true,
        () => false,
      ),
    }
    await checked
  }

  /** Pruned history may read as empty, so silence at the start counts only from a node that has receipts that old. */
  async #checkStart(sender: Sender, range: Interval, reply: DecodedLogs): Promise<void> {
    const silent = silentFrom(range[0], 1, SHORT_WALK, range, reply.logged)
    try {
      await this.#compareFirst(sender, silent, reply, EVERYTHING, { trustsBlooms: false })
    } catch (error) {
      if (!isRefusal(error)) throw error
      // Some nodes serve logs and no receipts at any age, which shows nothing.
      const [firstLogged] = reply.logged
      const isPruned =
        (error.kind === 'pruned' && firstLogged === undefined) ||
        (error.kind !== 'unsupported' &&
          (await this.#hasReceiptsBy(sender, firstLogged ?? this.probed.final)))
      if (isPruned) throw new RpcError('pruned', `${error.message}, so its logs from there cannot be trusted`)
    }
  }

  async #hasReceiptsBy(sender: Sender, last: number): Promise<boolean> {
    for (const number of silentFrom(last, -1, SHORT_WALK, EVERYTHING, [])) {
      const replies = await this.#calls.fetch(sender, number, { parts: ['receipts'] }).catch(ifRefused)
      if (replies?.receipts?.length !== 0) return replies !== undefined
    }
    return false
  }

  /** Compares the first of the blocks that has receipts worth reading. Gives the block where it stopped. */
  async #compareFirst(
    sender: Sender,
    blocks: number[],
    reply: DecodedLogs,
    doubted: Interval,
    { trustsBlooms = true } = {},
  ): Promise<number | undefined> {
    if (this.#lacksReceipts) return undefined
    for (const number of blocks) {
      const given = reply.samples.find((sample) => sample.number === number)
      const { batch, timestamp, hasReceipts } = await this.#truthOf(sender, number, trustsBlooms && !given)
      const rowsOf = (rows?: Batch) => rows && fingerprintBlocks([rows], COMPARED).get(number)
      if (rowsOf(batch) !== rowsOf(given?.batch) || (given?.timestamp && given.timestamp !== timestamp)) {
        const message = `the logs that ${this.probed.endpoint.name} gave for block ${number} differ from its receipts`
        throw new DoubtError(message, doubted, this.probed)
      }
      if (hasReceipts) return number
    }
    return blocks.at(-1)
  }

  #truthOf(sender: Sender, number: number, trustsBloom: boolean) {
    const filter = this.#filter
    return briefly(async () => {
      const onlyFor = trustsBloom ? filter : undefined
      const replies = await this.#calls.fetch(sender, number, { parts: ['receipts'], onlyFor })
      const shape = { layouts: [lakeLayout(logs)], filter, sections: [[number, number] as const] }
      const { parts, headers } = await decodeReplies(this.context, [replies], shape)
      return {
        batch: parts[0]?.batches[0],
        timestamp: headers?.[0]?.timestamp,
        hasReceipts: Boolean(replies.receipts?.length),
      }
    }).catch((error) => {
      throw error instanceof ProofError ? new DoubtError(error.message, EVERYTHING, this.probed) : error
    })
  }
}
