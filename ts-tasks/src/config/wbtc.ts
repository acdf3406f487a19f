import type { Token } from './project.js'

export const WBTC = {
  address: '0x2260fac5e5542a773aa44fbcfedf7c193bc2c599',
  symbol: 'WBTC',
  decimals: 8,
  mainnetStartBlock: 6_766_284,
} as const satisfies Token
