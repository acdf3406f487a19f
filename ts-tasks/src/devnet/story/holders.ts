/** Transfers outside the pools. */
import { type Address, zeroAddress } from 'viem'
import { WBTC_CONTRACTS } from '../../config/mainnet.js'
import { DEMO, ENTITIES, MERCHANTS, madeUpAddress } from '../cast.js'
import { day, isOpen, OPENING } from '../clock.js'
import { seededRandom } from '../random.js'
import type { Stage } from '../stage.js'
import type { Token } from './tokens.js'

const {
  binanceHot,
  binanceCold,
  coinbase,
  kraken,
  okx,
  aave,
  compound,
  morpho,
  arbitrumBridge,
  polygonBridge,
} = ENTITIES
const { wintermute, coinList, falconX, cobo, unnamed } = MERCHANTS

const OPENING_HOLDINGS: [Address, number][] = [
  [aave, 640],
  [binanceCold, 310],
  [morpho, 225],
  [arbitrumBridge, 190],
  [compound, 160],
  [binanceHot, 120],
  [coinbase, 85],
  [polygonBridge, 70],
  [kraken, 55],
  [okx, 40],
  [DEMO.dormantHolder, 77.7],
]

const LARGE_MOVES: [days: number, from: Address, to: Address, amount: number][] = [
  [1.1, cobo, okx, 30],
  [2.7, falconX, coinbase, 95],
  [3.6, binanceHot, binanceCold, 45],
  [6.2, wintermute, aave, 60],
  [7.5, wintermute, binanceHot, 72.5],
  [9.3, aave, morpho, 38],
  [12.1, unnamed, kraken, 25],
  [14.1, aave, coinList, 110],
  [14.4, arbitrumBridge, binanceHot, 41.3],
  [16.6, falconX, compound, 88],
  [17.8, binanceCold, binanceHot, 50],
  [18.9, coinList, arbitrumBridge, 64],
  [20.2, coinbase, morpho, 27.5],
  [21.2, wintermute, binanceHot, 96],
  [21.6, binanceHot, aave, 33.25],
]

export function wbtcHolders(stage: Stage, wbtc: Token): void {
  const random = seededRandom(2)
  const { holders } = stage.signers
  const [first, second, forger] = holders as [Address, Address, Address]
  const venues = Object.values(ENTITIES).filter((entity) => entity !== binanceCold)
  const savers = Array.from({ length: 24 }, (_, index) => madeUpAddress(`saver ${index}`))

  stage.at(OPENING.holdings, () => {
    for (const [holder, amount] of OPENING_HOLDINGS) wbtc.transfer(coinList, holder, amount)
    for (const holder of holders) wbtc.transfer(coinList, holder, random.between(4, 30))
  })
  for (const [days, ...move] of LARGE_MOVES) stage.at(day(days), () => wbtc.transfer(...move))

  // What misleads a careless count happens early and late, so that any window has some.
  for (const days of [3.3, 19.3]) {
    stage.at(day(days), () => {
      stage.send(forger, wbtc, 'transferFrom', [zeroAddress, forger, 0n])
      stage.send(forger, wbtc, 'transferFrom', [madeUpAddress('bystander'), forger, 0n])
      wbtc.transfer(first, first, wbtc.balanceOf(first) / 2)
    })
    stage.at(day(days + 0.5), () => {
      wbtc.transfer(kraken, DEMO.deadAddress, 0.015)
      wbtc.transfer(okx, WBTC_CONTRACTS.wbtc_controller, 0.25)
      wbtc.transfer(coinbase, wbtc.address, 0.004)
    })
  }
  // One holder leaves altogether.
  const leaver = madeUpAddress('leaver')
  stage.at(day(0.8), () => wbtc.transfer(coinbase, leaver, 3))
  stage.at(day(18.2), () => wbtc.transfer(leaver, second, 3))

  stage.everyBlock(() => {
    if (!isOpen(stage.block) || !random.timesADay(14)) return
    const from = random.pick(random.chance(0.5) ? venues : holders)
    const knownSavers = savers.slice(0, 3 + Math.floor(stage.block / day(1)))
    const to = random.pick(
      random.chance(0.2) ? knownSavers : holders.includes(from) && random.chance(0.8) ? venues : holders,
    )
    wbtc.transfer(from, to, Math.min(random.size(0.6, 1.4), wbtc.balanceOf(from) * random.between(0.2, 0.4)))
  })
}

export function secondTokenHolders(stage: Stage, token: Token): void {
  const random = seededRandom(3)
  const holders = [...stage.signers.holders.slice(0, 6), binanceHot, coinbase]

  stage.at(OPENING.holdings, () => {
    for (const holder of holders) token.mint(holder, random.size(400_000, 0.7))
    token.mint(DEMO.dormantHolder, 250_000)
  })
  for (const days of [2.2, 6.6, 11.7, 16.1, 20.4]) {
    stage.at(day(days), () => token.mint(random.pick(holders), random.size(500_000, 0.4)))
    stage.at(day(days + 0.9), () => {
      const holder = random.pick(holders)
      const amount = token.balanceOf(holder) / 4
      stage.send(holder, token, 'burn', [token.raw(amount)])
      token.credit(holder, -amount)
    })
  }
  stage.everyBlock(() => {
    if (!isOpen(stage.block) || !random.timesADay(3)) return
    const from = random.pick(holders)
    token.transfer(from, random.pick(holders), token.balanceOf(from) * random.between(0.01, 0.3))
  })
}
