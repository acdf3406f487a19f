/** Who is on the demo chain, besides the contracts in `config/mainnet.ts`. */
import { type Address, keccak256, slice, stringToHex } from 'viem'

export const madeUpAddress = (name: string): Address => slice(keccak256(stringToHex(name)), 12)

export const DEMO = {
  /** 18 decimals, and no feed. */
  secondToken: madeUpAddress('second token'),
  junkToken: madeUpAddress('junk token'),
  lookAlikeFactory: madeUpAddress('look-alike factory'),
  router: madeUpAddress('router'),
  /** Each logs `Arbitrage(address indexed profitToken, uint256 profit)`. The first trades only cycles through WBTC. */
  arbitrageur: madeUpAddress('arbitrageur'),
  secondTokenArbitrageur: madeUpAddress('second token arbitrageur'),
  /** V4 reads a hook's permissions from the low bits of its address. */
  hook: `${slice(madeUpAddress('hook'), 0, 18)}0088`,
  /** Is paid on the first day and never appears again. */
  dormantHolder: madeUpAddress('dormant holder'),
  deadAddress: '0x000000000000000000000000000000000000dead',
} as const

export const JUNK_SYMBOL = `<img src=x onerror="alert('1')">`
export const MALFORMED_TXID = `=1+1,"<b>see 'ticket' 7</b>"`

export const MERCHANTS = {
  wintermute: '0x18c5fb0518c81510e80d4d350bc3a8778c548d6a',
  coinList: '0xbc93e897c455b8ef76d981093239775bdd49e5bf',
  falconX: '0xb43d7a63391bc768d5981b0d91152eb76dee9a6a',
  cobo: '0x9da79c0b2406617dd538baaabe93d3d633ea20dc',
  unnamed: madeUpAddress('merchant'),
} as const

export const ENTITIES = {
  binanceHot: '0x28c6c06298d514db089934071355e5743bf21d60',
  binanceCold: '0xf977814e90da44bfa03b6295a0616a897441acec',
  coinbase: '0xa9d1e08c7793af67e9d92fe308d5697fb81d3e43',
  kraken: '0xda9dfa130df4de4673b89022ee50ff26f6ea73cf',
  okx: '0x6cc5f688a315f3dc28a7781717a9a798a59fda7b',
  aave: '0x5ee5bf7ae06d1be5997a1a72006fe6c607ec6de8',
  compound: '0xc3d688b66703497daa19211eedff47f25384cdc3',
  morpho: '0xbbbbbbbbbb9cc5e90e3b3af64bdaf62c37eeffcb',
  arbitrumBridge: '0xa3a7b6f88361f48403514059f1f16c8e78d60eec',
  polygonBridge: '0x40ec5b33f54e0e8a33a975908c5ba1c14e5bbbdf',
} as const

export const ACCOUNTS = 24

/** Gives anvil's accounts their parts. */
export function castSigners(accounts: Address[]) {
  const one = (index: number) => accounts[index] as Address
  return {
    owner: one(0),
    custodian: one(1),
    oracle: one(2),
    relayer: one(3),
    marketMaker: one(4),
    searchers: accounts.slice(5, 8),
    traders: accounts.slice(8, 12),
    holders: accounts.slice(12),
  }
}
