/** Chainlink's feeds, which follow the same prices as the pools. */
import { keccak256 } from 'viem'
import { FEEDS } from '../../src/config/mainnet.js'
import { wandering, wave } from './sql.js'

export const bitcoinAt = (block: string): string => wandering(50_000, block, 'bitcoin')
export const etherAt = (block: string): string => wandering(2500, block, 'ether')

const RHYTHMS: Record<keyof typeof FEEDS, { perDay: number; answerAt(block: string): string }> = {
  'BTC/USD': { perDay: 36, answerAt: bitcoinAt },
  'ETH/USD': { perDay: 48, answerAt: etherAt },
  'WBTC/BTC': { perDay: 1, answerAt: (block) => `(1 + 0.001 * ${wave(block, 20_000, 'peg')})` },
  'USDC/USD': { perDay: 1, answerAt: (block) => `(1 + 0.0002 * ${wave(block, 20_000, 'dollar')})` },
  'WBTC reserves': {
    perDay: 1,
    answerAt: (block) =>
      `((SELECT sum(opening) FROM bench.openings) / 1e8 * (1.2 + 0.01 * ${wave(block, 50_000, 'btc')}))`,
  },
}

/** A feed's round `n` is logged in block `n * period`. */
export const FEED_PLANS = Object.entries(RHYTHMS).map(([name, { perDay, answerAt }]) => {
  const proxy = FEEDS[name as keyof typeof FEEDS]
  return {
    proxy,
    aggregator: keccak256(proxy).slice(0, 42),
    period: 7200 / perDay,
    rawAnswerAt: (block: string) => `assumeNotNull(1e8 * ${answerAt(block)})`,
  }
})
