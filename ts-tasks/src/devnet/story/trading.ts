/** Traders who push prices about, and a market maker who brings them back to the true ones. */
import type { Address } from 'viem'
import { DEMO, MERCHANTS } from '../cast.js'
import { day, isOpen, OPENING } from '../clock.js'
import { seededRandom } from '../random.js'
import type { Stage } from '../stage.js'
import { hops, type Pool, type Route, travel } from './pool.js'
import type { Token, Tokens } from './tokens.js'
import { type Pools, ROUTER } from './venues.js'

/** How far beyond its fee a pool may stray before the market maker acts. */
const TOLERANCE = 0.004

export function fund(stage: Stage, { wbtc, weth }: Tokens, holder: Address, token: Token, usd: number): void {
  const amount = Math.round(usd / token.usd)
  if (token === wbtc) wbtc.transfer(MERCHANTS.wintermute, holder, amount)
  else if (token === weth) {
    stage.send(stage.signers.owner, weth, 'deposit', [], weth.raw(amount))
    weth.transfer(stage.signers.owner, holder, amount)
  } else token.mint(holder, amount)
}

export function trading(stage: Stage, tokens: Tokens, pools: Pools): void {
  const random = seededRandom(4)
  const { marketMaker, traders } = stage.signers
  const { wbtc, weth, usdc, usdt, second, junk } = tokens

  function endow(holder: Address, holdings: [Token, number][]): void {
    for (const [token, usd] of holdings) {
      fund(stage, tokens, holder, token, usd)
      token.approve(holder, ROUTER.address)
    }
  }

  function trade(trader: Address, route: Route, amount: number): void {
    const { legs, bought, output } = travel(route, amount)
    stage.send(trader, ROUTER, 'swap', [legs, route.sold.raw(amount)])
    route.sold.credit(trader, -amount)
    bought.credit(trader, output)
  }

  stage.at(OPENING.holdings, () => {
    endow(marketMaker, [
      [wbtc, 125e6],
      [weth, 180e6],
      [usdc, 120e6],
      [usdt, 20e6],
      [second, 15e6],
      [junk, 10e3],
    ])
    for (const trader of traders)
      endow(trader, [
        [wbtc, 3e6],
        [weth, 3e6],
        [usdc, 3e6],
      ])
    usdc.mint(DEMO.hook, 10_000)
  })

  const trader = traders[0] as Address
  const sell = (days: number, pool: Pool, sold: Token, usd: number) =>
    stage.at(day(days), () => trade(trader, { sold, pools: [pool] }, usd / sold.usd))
  for (const days of [4.2, 19.1]) {
    sell(days, pools.junkWbtc, wbtc, 150)
    sell(days + 0.3, pools.lookAlike, weth, 9000)
  }
  sell(19.5, pools.thinWbtcUsdc, wbtc, 4000)
  sell(19.9, pools.lateV4Hooked, wbtc, 50)
  sell(20.1, pools.lateV4Hooked, usdc, 4000)
  // A V2 pair counts whatever it was sent as input, so the next swap has two.
  stage.at(day(20.3), () => {
    weth.transfer(trader, pools.v2WbtcWeth.target, 0.5)
    pools.v2WbtcWeth.add(weth, 0.5)
  })
  sell(20.3, pools.v2WbtcWeth, wbtc, 40_000)
  // Orders this large open a gap for certain.
  sell(10.4, pools.v4EthWbtc, weth, 350_000)
  sell(20.7, pools.v4EthWbtc, wbtc, 320_000)
  sell(21.3, pools.v3WbtcUsdc, usdc, 450_000)
  for (const days of [5.4, 12.8, 18.3, 21.1]) sell(days, pools.v2SecondWeth, weth, 35_000)

  const direct = [
    pools.v3WbtcWeth005,
    pools.v3WbtcWeth005,
    pools.v3WbtcWeth005,
    pools.v3WbtcWeth030,
    pools.v2WbtcWeth,
    pools.sushiWbtcWeth,
    pools.v3WbtcUsdc,
    pools.v4EthWbtc,
    pools.v4WbtcUsdc,
    pools.v4WbtcUsdc,
    pools.v2SecondWeth,
    pools.v3SecondWeth,
    pools.v2SecondWbtc,
    pools.lateV3WbtcUsdt,
    pools.lateV4Unusual,
  ]
  const routes: Route[] = [
    ...direct.flatMap((pool) => pool.tokens.map((sold) => ({ sold, pools: [pool] }))),
    { sold: usdc, pools: [pools.v3WethUsdc, pools.v3WbtcWeth005] },
    { sold: wbtc, pools: [pools.v4EthWbtc, pools.v4EthUsdc] },
    { sold: weth, pools: [pools.v2WbtcWeth, pools.v3WbtcUsdc] },
    { sold: usdc, pools: [pools.v4WbtcUsdc, pools.v3WbtcWeth005, pools.v3SecondWeth] },
  ]

  function tradeAtRandom(): void {
    const trader = random.pick(traders)
    const route = random.pick(
      routes.filter(
        ({ sold, pools }) => [wbtc, weth, usdc].includes(sold) && pools.every((pool) => pool.isOpen),
      ),
    )
    const depth = Math.min(...hops(route).map(([pool, sold]) => pool.reserve(sold) * sold.usd))
    const usd = depth * Math.min(random.size(0.0006, 1.2), 0.006)
    trade(trader, route, Math.min(usd / route.sold.usd, route.sold.balanceOf(trader) / 3))
  }

  const followed = Object.values(pools).filter((pool) => pool !== pools.junkWbtc && pool !== pools.lookAlike)

  function follow(pool: Pool): void {
    for (const sold of pool.tokens) {
      const bought = pool.other(sold)
      const premium = (pool.reserve(bought) * bought.usd) / (pool.reserve(sold) * sold.usd)
      if (premium * pool.afterFee > 1 + TOLERANCE && random.timesADay(20))
        trade(marketMaker, { sold, pools: [pool] }, pool.reserve(sold) * (Math.sqrt(premium) - 1))
    }
  }

  stage.everyBlock(() => {
    if (!isOpen(stage.block)) return
    if (random.timesADay(11)) tradeAtRandom()
    for (const pool of followed) if (pool.isOpen) follow(pool)
  })
}
