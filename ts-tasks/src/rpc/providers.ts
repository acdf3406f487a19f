/** Hosted providers' prices, from their documentation of 2026. They serve estimates, and the choice of methods. */
import { sum } from '../support/collections.js'

export interface Provider {
  name: string
  host: RegExp
  /** Credits for a call of any method that `prices` does not name. */
  usualPrice: number
  prices?: Record<string, number>
  free: { callsPerSecond?: number; creditsPerSecond?: number; logRange: number }
}

/** By method. */
export type Calls = Map<string, number>

export const PROVIDERS: Provider[] = [
  {
    name: 'Infura',
    host: /\.infura\.io$/,
    usualPrice: 80,
    prices: {
      eth_getLogs: 255,
      eth_getBlockReceipts: 1000,
      trace_block: 300,
      debug_traceBlockByNumber: 1000,
    },
    free: { creditsPerSecond: 500, logRange: 10_000 },
  },
  {
    name: 'Alchemy',
    host: /\.alchemy(api)?\.(com|io)$/,
    usualPrice: 20,
    prices: { eth_getLogs: 60, debug_traceBlockByNumber: 40 },
    free: { creditsPerSecond: 500, logRange: 10 },
  },
  {
    name: 'QuickNode',
    host: /\.quiknode\.pro$/,
    usualPrice: 20,
    prices: { trace_block: 40, debug_traceBlockByNumber: 40 },
    free: { logRange: 5 },
  },
  {
    name: 'dRPC',
    host: /\.drpc\.(org|live)$/,
    usualPrice: 20,
    free: { creditsPerSecond: 2000, logRange: 100 },
  },
  {
    name: 'Chainstack',
    host: /\.(chainstack|p2pify)\.com$/,
    usualPrice: 1,
    prices: { trace_block: 2, debug_traceBlockByNumber: 2 },
    free: { callsPerSecond: 25, logRange: 100 },
  },
  { name: 'Ankr', host: /\.ankr\.com$/, usualPrice: 200, free: { callsPerSecond: 30, logRange: 1000 } },
]

export const providerAt = ({ hostname }: URL): Provider | undefined =>
  PROVIDERS.find(({ host }) => host.test(hostname))

const priceOf = (provider: Provider | undefined, method: string) =>
  provider?.prices?.[method] ?? provider?.usualPrice ?? 1

export const creditsFor = (provider: Provider, calls: Calls): number =>
  sum([...calls].map(([method, times]) => times * priceOf(provider, method)))

export const areSingleReceiptsCheaper = (provider: Provider | undefined, transactions: number): boolean =>
  transactions * priceOf(provider, 'eth_getTransactionReceipt') < priceOf(provider, 'eth_getBlockReceipts')
