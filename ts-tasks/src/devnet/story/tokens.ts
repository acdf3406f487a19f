import { type Address, maxUint256 } from 'viem'
import { QUOTES, WBTC, WBTC_CONTRACTS } from '../../config/mainnet.js'
import type { ContractName } from '../artifacts.js'
import { DEMO, JUNK_SYMBOL } from '../cast.js'
import type { Contract, Stage } from '../stage.js'

/** A token, with a rough account of who holds how much, so that nobody overspends. Amounts are in whole tokens. */
export class Token implements Contract {
  readonly #balances = new Map<Address, number>()

  constructor(
    private readonly stage: Stage,
    readonly address: Address,
    readonly name: ContractName,
    readonly decimals: number,
    /** The true price, which feeds report and pools follow. */
    public usd: number,
  ) {}

  raw(amount: number): bigint {
    return BigInt(Math.round(amount * 10 ** this.decimals))
  }

  balanceOf(holder: Address): number {
    return this.#balances.get(holder) ?? 0
  }

  /** Notes a change that some transaction makes. */
  credit(holder: Address, amount: number): void {
    this.#balances.set(holder, this.balanceOf(holder) + amount)
  }

  transfer(from: Address, to: Address, amount: number): void {
    this.stage.send(from, this, 'transfer', [to, this.raw(amount)])
    this.credit(from, -amount)
    this.credit(to, amount)
  }

  approve(holder: Address, spender: Address): void {
    this.stage.send(holder, this, 'approve', [spender, maxUint256])
  }

  mint(to: Address, amount: number): void {
    this.stage.send(this.stage.signers.owner, this, 'mint', [to, this.raw(amount)])
    this.credit(to, amount)
  }
}

export type Tokens = ReturnType<typeof placeTokens>

export function placeTokens(stage: Stage) {
  function special(
    { address, decimals }: { address: Address; decimals: number },
    name: ContractName,
    args: unknown[],
    usd: number,
  ) {
    stage.place(address, name, args)
    return new Token(stage, address, name, decimals, usd)
  }
  const plain = (token: { address: Address; decimals: number }, name: string, symbol: string, usd: number) =>
    special(token, 'Token', [name, symbol, token.decimals, stage.signers.owner], usd)

  return {
    wbtc: special(WBTC, 'WbtcToken', [WBTC_CONTRACTS.wbtc_controller], 104_000),
    weth: special(QUOTES.WETH, 'WrappedEther', [], 2550),
    usdc: plain(QUOTES.USDC, 'USD Coin', 'USDC', 1),
    usdt: plain(QUOTES.USDT, 'Tether USD', 'USDT', 1),
    second: plain({ address: DEMO.secondToken, decimals: 18 }, 'Demo Token', 'DEMO', 2.4),
    junk: plain({ address: DEMO.junkToken, decimals: 9 }, '</script><h1>Free coins</h1>', JUNK_SYMBOL, 0.002),
  }
}
