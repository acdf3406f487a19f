import { type Address, concatHex, type Hex, numberToHex } from 'viem'
import { FEEDS } from '../../config/mainnet.js'
import { madeUpAddress } from '../cast.js'
import { OPENING, timeOf } from '../clock.js'
import type { Contract, Stage } from '../stage.js'

type FeedName = keyof typeof FEEDS

export const aggregatorAddress = (feed: FeedName, phase: number): Address => madeUpAddress(`${feed} ${phase}`)

/** One phase of a Chainlink feed. */
export class Feed {
  readonly #aggregator: Contract
  readonly #proxy: Contract
  readonly #rounds: Hex[] = []

  constructor(
    private readonly stage: Stage,
    name: FeedName,
    { phase, from } = { phase: 1, from: OPENING.contracts },
  ) {
    this.#proxy = stage.place(FEEDS[name], 'FeedProxy')
    this.#aggregator = { address: aggregatorAddress(name, phase), name: 'Aggregator' }
    stage.at(from, () =>
      stage.send(stage.signers.owner, this.#proxy, 'confirmAggregator', [this.#aggregator.address]),
    )
    // Its rounds are part of its code, which is therefore known only at the end.
    stage.afterwards(() =>
      stage.place(
        this.#aggregator.address,
        'Aggregator',
        [this.#proxy.address],
        concatHex(this.#rounds.toReversed()),
      ),
    )
  }

  report(answer: number): void {
    const round = (BigInt(Math.round(answer * 1e8)) << 64n) | BigInt(timeOf(this.stage.block))
    this.#rounds.push(numberToHex(round, { size: 32 }))
    this.stage.send(this.stage.signers.oracle, this.#aggregator, 'transmit')
  }
}
