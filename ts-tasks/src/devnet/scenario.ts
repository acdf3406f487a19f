/** What happens on the demo chain. The seeds are fixed, and so are the block hashes. */
import type { Address, Hex } from 'viem'
import { MULTICALL3 } from '../config/mainnet.js'
import { Stage } from './stage.js'
import { arbitrage } from './story/arbitrage.js'
import { custody } from './story/custody.js'
import { Feed } from './story/feeds.js'
import { secondTokenHolders, wbtcHolders } from './story/holders.js'
import { prices } from './story/prices.js'
import { placeTokens } from './story/tokens.js'
import { trading } from './story/trading.js'
import { type Pools, venues } from './story/venues.js'

/** Each pool's address, or on V4 its id, in lower case. */
export type PoolIds = Record<keyof Pools, Hex>

export function scenario(accounts: Address[]): { stage: Stage; pools: PoolIds } {
  const stage = new Stage(accounts)
  stage.place(MULTICALL3, 'Multicall3')
  const tokens = placeTokens(stage)
  prices(stage, tokens)
  custody(stage, tokens.wbtc, new Feed(stage, 'WBTC reserves'))
  wbtcHolders(stage, tokens.wbtc)
  secondTokenHolders(stage, tokens.second)
  const pools = venues(stage, tokens)
  trading(stage, tokens, pools)
  arbitrage(stage, tokens, pools)
  stage.perform()
  return {
    stage,
    pools: Object.fromEntries(Object.entries(pools).map(([name, { id }]) => [name, id])) as PoolIds,
  }
}
