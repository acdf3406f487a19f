import type { Format } from '../definitions/card.js'
import type { Snapshot } from '../snapshot.js'

const CHAINS: Record<number, { name: string; explorer: string }> = {
  1: { name: 'Ethereum', explorer: 'https://etherscan.io' },
  10: { name: 'OP Mainnet', explorer: 'https://optimistic.etherscan.io' },
  56: { name: 'BNB Chain', explorer: 'https://bscscan.com' },
  137: { name: 'Polygon', explorer: 'https://polygonscan.com' },
  8453: { name: 'Base', explorer: 'https://basescan.org' },
  42161: { name: 'Arbitrum One', explorer: 'https://arbiscan.io' },
  11155111: { name: 'Sepolia', explorer: 'https://sepolia.etherscan.io' },
}
const BITCOIN_EXPLORER = 'https://mempool.space'

const PAGES: Partial<Record<Format, [shape: RegExp, path: string]>> = {
  address: [/^0x[0-9a-f]{40}$/, 'address'],
  transaction: [/^0x[0-9a-f]{64}$/, 'tx'],
  block: [/^\d+$/, 'block'],
  bitcoinTxid: [/^[0-9a-f]{64}$/i, 'tx'],
}

export const chainName = ({ isDemo, chainId }: Snapshot): string =>
  isDemo ? 'Demo chain' : (CHAINS[chainId]?.name ?? `Chain ${chainId}`)

/** Only a well-formed value on a known chain has a link. The demo's data exists on no explorer. */
export function linkTo(text: string, as: Format, { isDemo, chainId }: Snapshot): string | undefined {
  const [chain, page] = [CHAINS[chainId], PAGES[as]]
  if (isDemo || !chain || !page?.[0].test(text)) return undefined
  return `${as === 'bitcoinTxid' ? BITCOIN_EXPLORER : chain.explorer}/${page[1]}/${text}`
}
