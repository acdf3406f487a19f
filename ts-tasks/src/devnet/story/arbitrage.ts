/** Searchers who close a price gap in one transaction, once it has been open for a few blocks. */
import type { Address } from 'viem'
import { DEMO } from '../cast.js'
import { isOpen, OPENING } from '../clock.js'
import { seededRandom } from '../random.js'
import type { Stage } from '../stage.js'
import { hops, type Pool, type Route, travel } from './pool.js'
import type { Token, Tokens } from './tokens.js'
import { fund } from './trading.js'
import type { Pools } from './venues.js'

const LEAST_PROFIT_USD = 25

/** A chain of constant-product swaps gives `rate * x / (1 + slippage * x)` for `x`, whose best input has a formula. */
function bestTrade(route: Route) {
  let [rate, slippage] = [1, 0]
  for (const [pool, sold] of hops(route)) {
    slippage += (rate * pool.afterFee) / pool.reserve(sold)
    rate *= (pool.afterFee * pool.reserve(pool.other(sold))) / pool.reserve(sold)
  }
  const edge = Math.max(Math.sqrt(rate) - 1, 0)
  return { route, amount: edge / slippage, profitUsd: (edge ** 2 / slippage) * route.sold.usd }
}

const twoPoolCycles = (sold: Token, pools: Pool[]): Route[] =>
  pools.flatMap((first) =>
    pools.filter((pool) => pool !== first).map((last) => ({ sold, pools: [first, last] })),
  )

export function arbitrage(stage: Stage, tokens: Tokens, pools: Pools): void {
  const random = seededRandom(5)
  const { wbtc, weth } = tokens

  function search(address: Address, cycles: Route[]): void {
    const contract = stage.place(address, 'Arbitrageur', [weth.address])
    stage.at(OPENING.holdings, () => {
      for (const token of new Set(cycles.map(({ sold }) => sold))) fund(stage, tokens, address, token, 2e6)
    })
    let blocksOpen = 0
    stage.everyBlock(() => {
      if (!isOpen(stage.block)) return
      const { route, amount, profitUsd } = cycles
        .filter((cycle) => cycle.pools.every((pool) => pool.isOpen))
        .map(bestTrade)
        .reduce((best, trade) => (trade.profitUsd > best.profitUsd ? trade : best))
      blocksOpen = profitUsd > LEAST_PROFIT_USD ? blocksOpen + 1 : 0
      if (blocksOpen < 3 || random.chance(0.4)) return
      blocksOpen = 0
      const { legs } = travel(route, amount)
      const [first, ...rest] = legs
      const searcher = random.pick(stage.signers.searchers)
      if (first?.pool.version === 3 && random.chance(0.4))
        stage.send(searcher, contract, 'flashCycle', [first, rest, route.sold.raw(amount)])
      else stage.send(searcher, contract, 'cycle', [legs, route.sold.raw(amount)])
    })
  }

  const etherPools = [
    pools.v2WbtcWeth,
    pools.sushiWbtcWeth,
    pools.v3WbtcWeth005,
    pools.v3WbtcWeth030,
    pools.v4EthWbtc,
    pools.lateV4Unusual,
  ]
  const dollarPools = [pools.v3WbtcUsdc, pools.v4WbtcUsdc]
  const triangles = dollarPools.flatMap((dollarPool) => {
    const way = [pools.v3WbtcWeth005, dollarPool, pools.v3WethUsdc]
    return [way, way.toReversed()].map((pools) => ({ sold: weth, pools }))
  })
  search(DEMO.arbitrageur, [
    ...twoPoolCycles(weth, etherPools),
    ...twoPoolCycles(wbtc, [...dollarPools, pools.thinWbtcUsdc]),
    ...triangles,
  ])
  search(DEMO.secondTokenArbitrageur, twoPoolCycles(weth, [pools.v2SecondWeth, pools.v3SecondWeth]))
}
