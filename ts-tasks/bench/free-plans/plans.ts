/** The free plans' limits, prices and refusals, from the providers' documentation and users' reports of 2025 and 2026. */
import { toQuantity } from '../../src/datasets/replies.js'

export interface Refusal {
  status: number
  error: object
}

export interface Plan {
  name: string
  creditsPerSecond: number
  callsPerSecond: number
  prices: Record<string, number>
  usualPrice: number
  batchPrice: number
  /** What a method counts for against the rate, where that is not its price. */
  weights: Record<string, number>
  throttled: Refusal
  /** `reach` gives the last block of a reply with at most so many logs. */
  refuseLogs(from: number, to: number, reach: (logs: number) => number): Refusal | undefined
}

const range = (from: number, to: number) => `[${toQuantity(from)}, ${toQuantity(to)}]`
const refusal = (status: number, code: number, message: string, more = {}): Refusal => ({
  status,
  error: { code, message, ...more },
})

const ALCHEMY: Plan = {
  name: 'Alchemy',
  creditsPerSecond: 500,
  callsPerSecond: 25,
  prices: { eth_getLogs: 60, eth_call: 26 },
  usualPrice: 20,
  batchPrice: 0,
  weights: { eth_getBlockReceipts: 500 },
  throttled: refusal(
    429,
    429,
    'Your app has exceeded its compute units per second capacity. If you have retries enabled, you can safely ignore this message. If not, check out https://docs.alchemy.com/reference/throughput',
  ),
  refuseLogs(from, to) {
    if (to - from < 10) return undefined
    const message = `Under the Free tier plan, you can make eth_getLogs requests with up to a 10 block range. Based on your parameters, this block range should work: ${range(from, from + 9)}. Upgrade to PAYG for expanded block range.`
    return refusal(400, -32600, message)
  },
}

const INFURA: Plan = {
  name: 'Infura',
  creditsPerSecond: 500,
  callsPerSecond: Number.POSITIVE_INFINITY,
  prices: { eth_getLogs: 255, eth_getBlockReceipts: 1000 },
  usualPrice: 80,
  batchPrice: 1,
  weights: {},
  throttled: refusal(429, 429, 'Too Many Requests', {
    event: -33200,
    details:
      'You have surpassed your allowed throughput limit. Reduce the amount of requests per second or upgrade for more capacity.',
  }),
  refuseLogs(from, to, reach) {
    if (to - from > 10_000) return refusal(200, -32602, `range ${to - from} exceeds limit of 10000`)
    const last = reach(10_000)
    const message = `query returned more than 10000 results. Try with this block range ${range(from, last)}.`
    return last < to ? refusal(200, -32005, message) : undefined
  },
}

export const PLANS = [ALCHEMY, INFURA]
