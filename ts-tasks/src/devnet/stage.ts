import {
  type Abi,
  type Address,
  encodeDeployData,
  encodeFunctionData,
  type Hex,
  type PrepareEncodeFunctionDataReturnType,
  prepareEncodeFunctionData,
} from 'viem'
import { artifact, type ContractName } from './artifacts.js'
import { castSigners } from './cast.js'
import { LAST_BLOCK } from './clock.js'

export interface Transaction {
  from: Address
  to: Address
  data: Hex
  value: bigint
}

/** Code that is at an address from the start: what `creation` returns when it runs there, and then `suffix`. */
export interface Placement {
  creation: Hex
  suffix: Hex
}

export interface Contract {
  address: Address
  name: ContractName
}

/** Where the story is written down, block by block, before any of it is sent to a chain. */
export class Stage {
  readonly signers: ReturnType<typeof castSigners>
  readonly placements = new Map<Address, Placement>()
  /** The transactions of each block that has any. */
  readonly blocks = new Map<number, Transaction[]>()
  block = 0
  readonly #cues = new Map<number, (() => void)[]>()
  readonly #routines: (() => void)[] = []
  readonly #functions = new Map<string, PrepareEncodeFunctionDataReturnType<Abi, string>>()

  constructor(private readonly accounts: Address[]) {
    this.signers = castSigners(accounts)
  }

  place(address: Address, name: ContractName, args: unknown[] = [], suffix: Hex = '0x'): Contract {
    this.placements.set(address, { creation: creationCode(name, args), suffix })
    return { address, name }
  }

  /** Deploys as the first act of `deployer`, which fixes the new contract's address. */
  deploy(deployer: Address, name: ContractName, args: unknown[] = []): void {
    this.send(this.signers.relayer, this.place(deployer, 'Wallet'), 'deploy', [creationCode(name, args)])
  }

  send(from: Address, to: Contract, functionName: string, args: unknown[] = [], value = 0n): void {
    const prepared = this.#functions.getOrInsertComputed(`${to.name}.${functionName}`, () =>
      prepareEncodeFunctionData({ abi: artifact(to.name).abi, functionName }),
    )
    const data = encodeFunctionData({ ...prepared, args })
    if (this.accounts.includes(from))
      this.blocks.getOrInsert(this.block, []).push({ from, to: to.address, data, value })
    else this.send(this.signers.relayer, this.place(from, 'Wallet'), 'execute', [to.address, data])
  }

  at(block: number, cue: () => void): void {
    this.#cues.getOrInsert(block, []).push(cue)
  }

  /** Routines run after the block's cues. */
  everyBlock(routine: () => void): void {
    this.#routines.push(routine)
  }

  afterwards(cue: () => void): void {
    this.at(LAST_BLOCK + 1, cue)
  }

  perform(): void {
    for (this.block = 1; this.block <= LAST_BLOCK; this.block++)
      for (const act of [...(this.#cues.get(this.block) ?? []), ...this.#routines]) act()
    for (const cue of this.#cues.get(this.block) ?? []) cue()
  }
}

const creationCode = (name: ContractName, args: unknown[]): Hex =>
  encodeDeployData({ ...artifact(name), args })
