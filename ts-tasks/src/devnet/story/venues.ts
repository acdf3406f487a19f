/** The exchanges, their pools and the liquidity in them. */
import { maxUint128 } from 'viem'
import { FACTORIES, FEEDS, UNISWAP_V4 } from '../../config/mainnet.js'
import { DEMO } from '../cast.js'
import { day, OPENING } from '../clock.js'
import type { Contract, Stage } from '../stage.js'
import { Pool, type PoolPlan } from './pool.js'
import type { Token, Tokens } from './tokens.js'

/** The first contracts of these accounts are the factories, here as on mainnet. */
const DEPLOYERS = {
  v2: '0x9c33eacc2f50e39940d3afaf2c7b8246b681a374',
  v3: '0x6c9fc64a53c1b71fb3f9af64d1ae3a4931a5f4e9',
} as const
const HOOK_FEE = 2000

export const ROUTER: Contract = { address: DEMO.router, name: 'Router' }

export type Pools = ReturnType<typeof planPools>

function planPools({ wbtc, weth, usdc, usdt, second, junk }: Tokens) {
  const v2 = (a: Token, b: Token, usd: number, factory: PoolPlan['factory'] = FACTORIES.uniswap_v2) =>
    new Pool({ version: 2, factory, tokens: [a, b], fee: 3000, tickSpacing: 0, usd })
  const v3 = (a: Token, b: Token, usd: number, fee: 500 | 3000) =>
    new Pool({ version: 3, factory: FACTORIES.uniswap_v3, tokens: [a, b], fee, tickSpacing: fee / 50, usd })
  const v4 = (a: Token, b: Token, usd: number, fee: number, more: Partial<PoolPlan> = {}) =>
    new Pool({
      version: 4,
      factory: UNISWAP_V4.poolManager,
      tokens: [a, b],
      fee,
      tickSpacing: fee / 50,
      usd,
      isNative: true,
      ...more,
    })
  return {
    v2WbtcWeth: v2(wbtc, weth, 24e6),
    sushiWbtcWeth: v2(wbtc, weth, 12e6, FACTORIES.sushiswap_v2),
    v3WbtcWeth005: v3(wbtc, weth, 32e6, 500),
    v3WbtcWeth030: v3(wbtc, weth, 28e6, 3000),
    v3WbtcUsdc: v3(wbtc, usdc, 22e6, 3000),
    v3WethUsdc: v3(weth, usdc, 40e6, 500),
    v4EthWbtc: v4(weth, wbtc, 16e6, 3000),
    v4WbtcUsdc: v4(wbtc, usdc, 10e6, 500),
    v4EthUsdc: v4(weth, usdc, 10e6, 3000),
    v2SecondWeth: v2(second, weth, 5e6),
    v3SecondWeth: v3(second, weth, 3e6, 3000),
    v2SecondWbtc: v2(second, wbtc, 2e6),
    thinWbtcUsdc: v2(wbtc, usdc, 40e3),
    junkWbtc: v2(junk, wbtc, 6e3),
    lookAlike: v2(wbtc, weth, 400e3, DEMO.lookAlikeFactory),
    lateV3WbtcUsdt: v3(wbtc, usdt, 6e6, 500),
    lateV4Unusual: v4(weth, wbtc, 2e6, 1750, { tickSpacing: 35 }),
    lateV4Hooked: v4(wbtc, usdc, 1e6, HOOK_FEE, { hook: DEMO.hook }),
  }
}

export function venues(stage: Stage, tokens: Tokens): Pools {
  const { owner, marketMaker } = stage.signers
  const pools = planPools(tokens)
  const manager = stage.place(UNISWAP_V4.poolManager, 'PoolManager', [owner])
  const positions = stage.place(UNISWAP_V4.positionManager, 'PositionManager')
  stage.place(ROUTER.address, ROUTER.name, [tokens.weth.address])
  stage.place(DEMO.hook, 'Hook', [FEEDS['BTC/USD'], HOOK_FEE])
  for (const fork of [FACTORIES.sushiswap_v2, DEMO.lookAlikeFactory])
    stage.place(fork, 'UniswapV2Factory', [owner])
  stage.at(OPENING.contracts, () => {
    stage.deploy(DEPLOYERS.v2, 'UniswapV2Factory', [owner])
    stage.deploy(DEPLOYERS.v3, 'UniswapV3Factory')
  })

  function open(pool: Pool): void {
    const { version, factory } = pool.plan
    const { currency0, currency1, fee } = pool.key
    const { amounts, sqrtPriceX96, ticks, liquidity } = pool.fill()
    for (const token of pool.tokens) token.credit(marketMaker, -pool.plan.usd / 2 / token.usd)
    if (version === 2) {
      stage.send(marketMaker, { address: factory, name: 'UniswapV2Factory' }, 'createPair', [
        currency0,
        currency1,
      ])
      stage.send(marketMaker, ROUTER, 'addReserves', [pool.argument, ...amounts])
      return
    }
    if (version === 3) {
      stage.send(marketMaker, { address: factory, name: 'UniswapV3Factory' }, 'createPool', [
        currency0,
        currency1,
        fee,
      ])
      stage.send(marketMaker, { address: pool.target, name: 'UniswapV3Pool' }, 'initialize', [sqrtPriceX96])
    } else {
      stage.send(marketMaker, manager, 'initialize', [pool.key, sqrtPriceX96])
      stage.send(marketMaker, positions, 'remember', [pool.key])
    }
    stage.send(marketMaker, ROUTER, 'addPosition', [pool.argument, ...ticks, liquidity])
    if (pool === pools.v3WbtcWeth030) stage.at(day(15.4), () => withdrawATenth(pool, ticks, liquidity))
  }

  /** V3's Burn moves no tokens. They leave hours later, at Collect, with the fees. */
  function withdrawATenth(pool: Pool, ticks: number[], liquidity: bigint): void {
    const contract: Contract = { address: pool.target, name: 'UniswapV3Pool' }
    stage.send(marketMaker, contract, 'burn', [...ticks, liquidity / 10n])
    for (const token of pool.tokens) pool.add(token, -pool.reserve(token) / 10)
    stage.at(stage.block + day(0.2), () =>
      stage.send(marketMaker, contract, 'collect', [marketMaker, ...ticks, maxUint128, maxUint128]),
    )
  }

  const late = new Map([
    [pools.lateV3WbtcUsdt, day(16.2)],
    [pools.lateV4Unusual, day(17.1)],
    [pools.lateV4Hooked, day(18.6)],
  ])
  for (const pool of Object.values(pools)) stage.at(late.get(pool) ?? OPENING.pools, () => open(pool))
  return pools
}
