/** A token's supply and balances at a block. */
import { type Call, ContractCalls } from './contract-calls.js'
import type { Node } from './node.js'

export const supplyCall = (token: string): Call => ({ to: token, data: '0x18160ddd' })

export const balanceCall = (token: string, holder: string): Call => ({
  to: token,
  data: `0x70a08231${holder.slice(2).padStart(64, '0')}`,
})

/** An address with no code, as a token is before it is deployed, answers with nothing. */
export const amountIn = (output = '0x'): bigint | undefined =>
  output.length < 66 ? undefined : BigInt(output.slice(0, 66))

export class Balances {
  readonly #calls: ContractCalls

  constructor(
    node: Node,
    private readonly token: string,
  ) {
    this.#calls = new ContractCalls(node, 'reconciliation')
  }

  /** Undefined where the token does not answer. Throws where the node has no state for the block. */
  async totalSupply(number: number): Promise<bigint | undefined> {
    return amountIn(await this.#calls.one(supplyCall(this.token), { number }))
  }

  async of(holders: string[], number: number): Promise<bigint[]> {
    const calls = holders.map((holder) => balanceCall(this.token, holder))
    return (await this.#calls.all(calls, { number })).map((output) => amountIn(output) ?? 0n)
  }
}
