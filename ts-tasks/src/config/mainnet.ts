/** Mainnet's addresses, which the project uses on whichever chain the node serves. Start blocks apply to chain 1 only. */

export const ZERO_ADDRESS = '0x0000000000000000000000000000000000000000'
export const MULTICALL3 = '0xca11bde05977b3631167028862be2a173976ca11'

export const WBTC = {
  address: '0x2260fac5e5542a773aa44fbcfedf7c193bc2c599',
  symbol: 'WBTC',
  decimals: 8,
  mainnetStartBlock: 6_766_284,
} as const

export const WBTC_CONTRACTS = {
  wbtc_controller: '0xca06411bd7a7296d7dbdd0050dfc846e95febeb7',
  wbtc_members: '0x3e8640574aa764763291ed733672d3a105107ac5',
  wbtc_factory: '0xe5a5f138005e19a3e6d0fe68b039397eeef2322b',
} as const

export const FACTORIES = {
  uniswap_v2: '0x5c69bee701ef814a2b6a3edd4b1652cb9cc5aa6f',
  sushiswap_v2: '0xc0aee478e3658e2610c5f7a4a2e1777ce9e4f2ac',
  uniswap_v3: '0x1f98431c8ad98523631ae4a59f267346ea31f984',
} as const

export const UNISWAP_V4 = {
  poolManager: '0x000000000004444c5dc75cb358380d2e3de08a90',
  positionManager: '0xbd216513d74c8cf14cf4747e6aaa6420ff64ee9e',
  mainnetStartBlock: 21_688_329,
} as const

/** Chainlink's proxies. Each answers with 8 decimals. */
export const FEEDS = {
  'BTC/USD': '0xf4030086522a5beea4988f8ca5b36dbc97bee88c',
  'WBTC/BTC': '0xfdfd9c85ad200c506cf9e21f1fd8dd01932fbb23',
  'ETH/USD': '0x5f4ec3df9cbd43714fe2740f5e3616155c5b8419',
  'USDC/USD': '0x8fffffd4afb6115b954bd326cbe7b4ba576818f6',
  'WBTC reserves': '0xa81fe04086865e63e12dd3776978e49deea2ea4e',
} as const

export interface Quote {
  address: string
  decimals: number
  /** The price in USD is the product of these. */
  feeds: (keyof typeof FEEDS)[]
  /** Worth a dollar where no feed says otherwise. */
  isDollar?: true
}

/** The tokens that have a price of their own, and so give one to what they are traded for. */
export const QUOTES = {
  WBTC: { address: WBTC.address, decimals: WBTC.decimals, feeds: ['WBTC/BTC', 'BTC/USD'] },
  cbBTC: { address: '0xcbb7c0000ab88b473b1f5afd9ef808440eed33bf', decimals: 8, feeds: ['BTC/USD'] },
  // Uniswap V4 writes ether as the zero address.
  ETH: { address: ZERO_ADDRESS, decimals: 18, feeds: ['ETH/USD'] },
  WETH: { address: '0xc02aaa39b223fe8d0a0e5c4f27ead9083c756cc2', decimals: 18, feeds: ['ETH/USD'] },
  USDC: {
    address: '0xa0b86991c6218b36c1d19d4a2e9eb0ce3606eb48',
    decimals: 6,
    feeds: ['USDC/USD'],
    isDollar: true,
  },
  USDT: { address: '0xdac17f958d2ee523a2206206994597c13d831ec7', decimals: 6, feeds: [], isDollar: true },
} as const satisfies Record<string, Quote>
