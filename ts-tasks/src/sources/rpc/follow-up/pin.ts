import { type Abi, decodeFunctionResult, encodeFunctionData } from 'viem'
import type { ContractRead } from '../../../datasets/contract-reads.js'
import { amountIn, supplyCall } from '../../../rpc/balances.js'
import { type At, type Call, ContractCalls } from '../../../rpc/contract-calls.js'
import { isRefusal, mayGoAnotherWay } from '../../../rpc/failure.js'
import { fetchHeader } from '../../../rpc/headers.js'
import type { Node } from '../../../rpc/node.js'
import { sendingFor } from '../../../rpc/reply.js'
import type { Header } from '../../../verify/blocks.js'

export interface NamedCall extends Call {
  name: string
}

export const callOf = (abi: Abi, to: string, name: string, ...args: unknown[]): NamedCall => ({
  to,
  name,
  data: encodeFunctionData({ abi, functionName: name, args }),
})

/** Undefined for an answer that does not fit the function, as from a contract that is something else. */
export function decoded<T>(abi: Abi, read: ContractRead | undefined): T | undefined {
  try {
    return (
      read &&
      (decodeFunctionResult({ abi, functionName: read.name, data: read.output as `0x${string}` }) as T)
    )
  } catch {
    return undefined
  }
}

/** The chain's state at one block. */
export interface Pin {
  block: Header
  /** Undefined for each call that reverts or finds no code. */
  read(calls: NamedCall[], options?: { areStrangers: boolean }): Promise<(ContractRead | undefined)[]>
  /** A node prunes as it goes, and then some answer as if there were no contracts. */
  isStillThere(): Promise<boolean>
}

/** Finds out at which blocks the node has state. */
export class Pins {
  readonly #calls: ContractCalls
  readonly #pins = new Map<number, Promise<Pin | undefined>>()
  whyNoState = 'no token of the project answers there'

  constructor(
    private readonly node: Node,
    private readonly tokens: string[],
  ) {
    this.#calls = new ContractCalls(node, 'contract reads')
  }

  header(block: number): Promise<Header> {
    return fetchHeader(sendingFor('contract reads', this.node.at(block)), block, this.node.rules)
  }

  at(block: number): Promise<Pin | undefined> {
    return this.#pins.getOrInsertComputed(block, () => this.#find(block))
  }

  /** For facts that never change, which the newest state shows best. */
  newest(): Promise<Pin | undefined> {
    return this.at(this.node.final)
  }

  async #find(number: number): Promise<Pin | undefined> {
    if (number < 0 || !(await this.#hasState({ number }))) return undefined
    const block = await this.header(number).catch((error) => this.#noteLack(error))
    if (!block) return undefined
    // Not every node takes a hash here. The block is final, so its number names the same state.
    const at = (await this.#hasState(block)) ? block : { number }
    return {
      block,
      isStillThere: () => this.#hasState(at),
      read: async (calls, options) => {
        const outputs = await this.#calls.all(calls, at, options)
        return calls.map((call, i) => {
          const output = outputs[i]
          return output && output.length >= 66 ? { ...call, block, output } : undefined
        })
      },
    }
  }

  async #hasState(at: At): Promise<boolean> {
    try {
      for (const token of this.tokens)
        if (amountIn(await this.#calls.one(supplyCall(token), at)) !== undefined) return true
    } catch (error) {
      this.#noteLack(error)
    }
    return false
  }

  #noteLack(error: unknown): undefined {
    if (!isRefusal(error) && !mayGoAnotherWay(error)) throw error
    this.whyNoState = error.message
  }
}
