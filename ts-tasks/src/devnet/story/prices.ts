/** True prices walk at random, and the feeds report them. */
import { day, hours, OPENING } from '../clock.js'
import { seededRandom } from '../random.js'
import type { Stage } from '../stage.js'
import { Feed } from './feeds.js'
import type { Tokens } from './tokens.js'

/** Here BTC/USD moves to its second aggregator. For days on either side, the one out of office reports nonsense. */
export const ROTATION_BLOCK = day(12.5)
const NONSENSE = { early: 1234, late: 999_999, within: day(3) }
const DEPEG = { from: day(14), to: day(15), ratio: 0.979 }

export function prices(stage: Stage, { wbtc, weth, second }: Tokens): void {
  const random = seededRandom(1)
  const oldBitcoinFeed = new Feed(stage, 'BTC/USD')
  const newBitcoinFeed = new Feed(stage, 'BTC/USD', { phase: 2, from: ROTATION_BLOCK })
  const etherFeed = new Feed(stage, 'ETH/USD')
  const pegFeed = new Feed(stage, 'WBTC/BTC')
  const dollarFeed = new Feed(stage, 'USDC/USD')
  let bitcoin = wbtc.usd
  let peg = 1
  let nextMove = OPENING.contracts

  function move(): void {
    const market = 0.0032 * random.normal()
    bitcoin *= 1 + market
    weth.usd *= 1 + 1.2 * market + 0.0022 * random.normal()
    second.usd *= 1 + 1.2 * market + 0.003 * random.normal()
    etherFeed.report(weth.usd)
    const isRotated = stage.block >= ROTATION_BLOCK
    const [inOffice, outOfOffice] = isRotated
      ? [newBitcoinFeed, oldBitcoinFeed]
      : [oldBitcoinFeed, newBitcoinFeed]
    inOffice.report(bitcoin)
    if (Math.abs(stage.block - ROTATION_BLOCK) < NONSENSE.within && random.chance(0.3))
      outOfOffice.report(isRotated ? NONSENSE.late : NONSENSE.early)
    nextMove = stage.block + hours(random.between(1.5, 4))
  }

  stage.everyBlock(() => {
    const { block } = stage
    if (block === nextMove || block === ROTATION_BLOCK) move()
    if (block === OPENING.contracts || block % day(1) === 0) {
      peg = (block >= DEPEG.from && block < DEPEG.to ? DEPEG.ratio : 0.9997) + 0.0004 * random.normal()
      pegFeed.report(peg)
      dollarFeed.report(0.9999 + 0.00005 * random.normal())
    }
    wbtc.usd = bitcoin * peg
  })
}
