/** Merchants, their mints and burns, and the bitcoin behind them. */
import { type Address, keccak256, stringToHex } from 'viem'
import { WBTC_CONTRACTS } from '../../config/mainnet.js'
import { MALFORMED_TXID, MERCHANTS } from '../cast.js'
import { day, hours, LAST_BLOCK, OPENING, PAUSE } from '../clock.js'
import type { Stage } from '../stage.js'
import type { Feed } from './feeds.js'
import type { Token } from './tokens.js'

interface Request {
  at: number
  merchant: Address
  amount: number
  /** The blocks until it is settled. A request may outlast the story. */
  wait: number
  txid?: string
  outcome?: 'cancel' | 'reject'
}

const { wintermute, coinList, falconX, cobo, unnamed } = MERCHANTS
const txidOf = (name: string) => keccak256(stringToHex(name)).slice(2)
const REPEATED_TXID = txidOf('repeated')
const openingWait = OPENING.mints - OPENING.contracts

const MINTS: Request[] = [
  { at: OPENING.contracts, merchant: wintermute, amount: 1850, wait: openingWait },
  { at: OPENING.contracts, merchant: coinList, amount: 2400, wait: openingWait },
  { at: day(0.6), merchant: cobo, amount: 64.5, wait: hours(5) },
  { at: day(2.3), merchant: falconX, amount: 149.85, wait: hours(3), txid: '' },
  { at: day(4.5), merchant: cobo, amount: 500, wait: hours(9), outcome: 'reject' },
  { at: day(7.1), merchant: wintermute, amount: 99.9, wait: hours(2) },
  { at: day(11.3), merchant: unnamed, amount: 42, wait: hours(1), txid: REPEATED_TXID, outcome: 'cancel' },
  { at: day(11.4), merchant: unnamed, amount: 41.958, wait: hours(6), txid: REPEATED_TXID },
  { at: day(15.9), merchant: falconX, amount: 210.25, wait: hours(7) },
  { at: day(18.4), merchant: coinList, amount: 75, wait: hours(4), txid: MALFORMED_TXID },
  { at: day(20.9), merchant: wintermute, amount: 119.88, wait: hours(5) },
  { at: day(21.55), merchant: falconX, amount: 60, wait: LAST_BLOCK },
]

const BURNS: Request[] = [
  { at: day(1.5), merchant: coinList, amount: 35, wait: hours(6) },
  { at: day(5.7), merchant: cobo, amount: 24.5, wait: hours(11) },
  { at: day(9.8), merchant: wintermute, amount: 80, wait: hours(14) },
  { at: day(14.2), merchant: coinList, amount: 130, wait: hours(8) },
  { at: day(17.3), merchant: unnamed, amount: 12.4, wait: hours(3) },
  { at: day(19.6), merchant: falconX, amount: 55, wait: hours(9) },
  { at: day(21.4), merchant: wintermute, amount: 28, wait: LAST_BLOCK },
]

const SURPLUS = 12.84
/** For these hours the feed misses one of the custodian's wallets. */
const SHORTFALL = { from: day(13.2), to: day(13.7), amount: 31 }

export function custody(stage: Stage, wbtc: Token, reserveFeed: Feed): void {
  const { owner, custodian } = stage.signers
  const controller = stage.place(WBTC_CONTRACTS.wbtc_controller, 'WbtcController', [wbtc.address])
  const members = stage.place(WBTC_CONTRACTS.wbtc_members, 'WbtcMembers')
  const factory = stage.place(WBTC_CONTRACTS.wbtc_factory, 'WbtcFactory', [controller.address])

  function admit(merchant: Address): void {
    const btcAddress = (side: string) =>
      `3Demo${txidOf(side + merchant)
        .slice(0, 26)
        .replaceAll('0', 'x')}`
    stage.send(owner, members, 'addMerchant', [merchant])
    stage.send(custodian, factory, 'setCustodianBtcDepositAddress', [merchant, btcAddress('custodian')])
    stage.send(merchant, factory, 'setMerchantBtcDepositAddress', [btcAddress('merchant')])
    wbtc.approve(merchant, factory.address)
  }

  stage.at(OPENING.contracts, () => {
    stage.send(owner, controller, 'setMembers', [members.address])
    stage.send(owner, controller, 'setFactory', [factory.address])
    stage.send(owner, members, 'setCustodian', [custodian])
    for (const merchant of [wintermute, coinList, falconX, cobo]) admit(merchant)
  })
  stage.at(day(10.6), () => admit(unnamed))
  stage.at(day(16.5), () => stage.send(owner, members, 'removeMerchant', [cobo]))
  stage.at(PAUSE.from, () => stage.send(owner, controller, 'pause'))
  stage.at(PAUSE.to, () => stage.send(owner, controller, 'unpause'))

  // Bitcoin arrives before a mint and leaves after a burn, so reserves run ahead of supply.
  let reserves = SURPLUS
  let reported: number | undefined
  stage.at(SHORTFALL.from, () => (reserves -= SHORTFALL.amount))
  stage.at(SHORTFALL.to, () => (reserves += SHORTFALL.amount))
  stage.everyBlock(() => {
    if (reserves !== reported || stage.block % day(1) === 0) reserveFeed.report(reserves)
    reported = reserves
  })

  for (const [nonce, { at, merchant, amount, wait, txid, outcome }] of MINTS.entries()) {
    stage.at(at, () => {
      stage.send(merchant, factory, 'addMintRequest', [wbtc.raw(amount), txid ?? txidOf(`mint ${nonce}`)])
      if (!outcome) reserves += amount
    })
    stage.at(at + wait, () => {
      stage.send(outcome === 'cancel' ? merchant : custodian, factory, `${outcome ?? 'confirm'}MintRequest`, [
        nonce,
      ])
      if (!outcome) wbtc.credit(merchant, amount)
    })
  }

  for (const [nonce, { at, merchant, amount, wait }] of BURNS.entries()) {
    stage.at(at, () => {
      stage.send(merchant, factory, 'burn', [wbtc.raw(amount)])
      wbtc.credit(merchant, -amount)
    })
    stage.at(at + wait, () => {
      stage.send(custodian, factory, 'confirmBurnRequest', [nonce, txidOf(`burn ${nonce}`)])
      reserves -= amount
    })
  }
}
