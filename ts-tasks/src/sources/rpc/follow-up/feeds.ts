/**
 * A feed's answers are logged by an aggregator behind its proxy, and the proxy changes aggregators with no event. So the
 * proxy is read at both ends of a range, and on both sides of each change in between.
 */
import { parseAbi } from 'viem'
import { feedsOf } from '../../../config/project.js'
import { type ContractRead, contractReads } from '../../../datasets/contract-reads.js'
import { canonicalFilter } from '../../../datasets/filter.js'
import { blocksNoted } from '../../../lake/follow-ups.js'
import { describe, type Interval, numbers, overlaps, subtract, union } from '../../../support/intervals.js'
import { log } from '../../../support/log.js'
import type { FollowUpContext } from './context.js'
import { saveAt } from './files.js'
import { callOf, decoded, type Pin } from './pin.js'

const PROXY = parseAbi([
  'function decimals() view returns (uint8)',
  'function phaseAggregators(uint16) view returns (address)',
  'function latestRoundData() view returns (uint80, int256, uint256, uint256, uint80)',
  'function getRoundData(uint80) view returns (uint80, int256, uint256, uint256, uint80)',
])
/** With no old state, the answer that opens a range is sought among this many rounds, which is a day or two of them. */
const EARLIER_ROUNDS = 100
const MOST_PHASES = 100

interface Snapshot {
  pin: Pin
  /** Of the feeds that answer. A proxy's round id is its phase, and then 64 bits of the aggregator's round. */
  rounds: Map<string, bigint>
  reads: ContractRead[]
}

const phaseOf = (round = 0n) => Number(round >> 64n)

async function snapshotOf(pin: Pin, feeds: string[]): Promise<Snapshot> {
  const all = await pin.read(
    feeds.flatMap((feed) => ['latestRoundData', 'decimals'].map((name) => callOf(PROXY, feed, name))),
    { areStrangers: true },
  )
  const rounds = new Map<string, bigint>()
  for (const read of all.filter((each) => each?.name === 'latestRoundData')) {
    const [round] = decoded<bigint[]>(PROXY, read) ?? []
    if (read && round !== undefined) rounds.set(read.to, round)
  }
  return { pin, rounds, reads: all.flatMap((read) => (read && rounds.has(read.to) ? read : [])) }
}

class FeedReader {
  constructor(
    private readonly context: FollowUpContext,
    private readonly feeds: string[],
  ) {}

  async read([first, last]: Interval, continuesEarlier: boolean): Promise<void> {
    const { pins, node } = this.context
    const opening = await this.#at(first - 1)
    const closing = (await this.#at(last)) ?? (await this.#at(node.final))
    if (!closing)
      return log(`Prices in blocks ${describe([[first, last]])} cannot be read: ${pins.whyNoState}`)
    if (opening && !continuesEarlier) await this.#save(opening, opening, [first, first])
    if (!opening && !continuesEarlier) closing.reads.push(...(await this.#earlierRounds(closing)))
    await this.#cover(opening, closing, [first, last])
  }

  async #at(block: number): Promise<Snapshot | undefined> {
    const pin = await this.context.pins.at(block)
    return pin && snapshotOf(pin, this.feeds)
  }

  /** Halves the range until the phases at its ends agree, as far as the node has the state for. */
  async #cover(before: Snapshot | undefined, after: Snapshot, [first, last]: Interval): Promise<void> {
    const hasChanged = [...after.rounds].some(
      ([feed, round]) => phaseOf(round) > Math.max(1, phaseOf(before?.rounds.get(feed))),
    )
    const middle = Math.floor((first + last - 1) / 2)
    const midway = hasChanged && first < last ? await this.#at(middle) : undefined
    if (!midway) return this.#save(before, after, [first, last])
    await this.#cover(before, midway, [first, middle])
    await this.#cover(midway, after, [middle + 1, last])
  }

  async #earlierRounds({ pin, rounds }: Snapshot): Promise<ContractRead[]> {
    const calls = [...rounds].flatMap(([feed, round]) =>
      numbers([1, Math.min(EARLIER_ROUNDS, Number(BigInt.asUintN(64, round)) - 1)]).map((back) =>
        callOf(PROXY, feed, 'getRoundData', round - BigInt(back)),
      ),
    )
    return (await pin.read(calls, { areStrangers: true })).filter((read) => read !== undefined)
  }

  async #save(
    before: Snapshot | undefined,
    { pin, rounds, reads }: Snapshot,
    range: Interval,
  ): Promise<void> {
    const calls = [...rounds].flatMap(([feed, round]) =>
      numbers([Math.max(1, phaseOf(before?.rounds.get(feed))), Math.min(MOST_PHASES, phaseOf(round))]).map(
        (phase) => callOf(PROXY, feed, 'phaseAggregators', phase),
      ),
    )
    const aggregators = (await pin.read(calls, { areStrangers: true })).filter((read) => read !== undefined)
    // A feed with no phases is its own aggregator.
    const emitters = [
      ...aggregators.map(({ output }) => `0x${output.slice(26, 66)}`),
      ...[...rounds].flatMap(([feed, round]) => (phaseOf(round) === 0 ? feed : [])),
    ]
    if (!(await pin.isStillThere())) return
    const forRange = (addresses: string[]) =>
      Object.fromEntries(addresses.map((address) => [address, [range]]))
    await saveAt(this.context, pin.block, {
      dataset: contractReads,
      filter: canonicalFilter({ address: this.feeds }),
      rows: [...reads, ...aggregators],
      followUp: { examined: forRange(this.feeds), found: forRange(emitters) },
    })
  }
}

export async function readFeeds(context: FollowUpContext): Promise<void> {
  const feeds = feedsOf(context.project)
  const examined = blocksNoted(await context.lake.manifests({ datasets: [contractReads.name] }), 'examined')
  const left = union(feeds.flatMap((feed) => subtract(context.scope, examined.get(feed) ?? [])))
  const reader = new FeedReader(context, feeds)
  for (const [first, last] of left) {
    const continuesEarlier = feeds.every((feed) =>
      overlaps(examined.get(feed) ?? [], [[first - 1, first - 1]]),
    )
    await reader.read([first, last], continuesEarlier)
  }
}
