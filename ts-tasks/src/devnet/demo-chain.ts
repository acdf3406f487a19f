import { type Address, concatHex, type Hex, numberToHex } from 'viem'
import { type Anvil, startAnvil } from './anvil.js'
import { ACCOUNTS } from './cast.js'
import { LAST_BLOCK, SECONDS_PER_BLOCK, START_TIME } from './clock.js'
import { type PoolIds, scenario } from './scenario.js'
import type { Stage } from './stage.js'

export interface DemoChain extends Anvil {
  pools: PoolIds
  /** The newest block's hash, which stands for all that happened. */
  scenario: string
}

/** With one slot to an epoch, a block is final once two more follow it. */
const BLOCKS_TO_FINALITY = 2
const HEAD = LAST_BLOCK + BLOCKS_TO_FINALITY

const ANVIL_FLAGS = [
  `--accounts ${ACCOUNTS} --balance 1000000 --timestamp ${START_TIME} --gas-limit 200000000`,
  // From Prague on, each block adds a storage slot, and anvil copies and hashes all storage at every block.
  '--hardfork cancun',
  '--no-mining --order fifo --slots-in-an-epoch 1',
  // Keeps every block's state in memory. By default anvil writes old ones to the user's home folder, which is slow.
  `--prune-history ${HEAD + 1000}`,
].flatMap((flags) => flags.split(' '))

/** Stated in full, so that nothing depends on anvil's estimates. */
const FEES = {
  gas: numberToHex(8e6),
  maxFeePerGas: numberToHex(3e9),
  maxPriorityFeePerGas: numberToHex(1e9),
}

/** Each constructor runs at its contract's address, since immutables such as the PoolManager's may depend on it. */
async function placeContracts(anvil: Anvil, { placements }: Stage): Promise<void> {
  for (const [to, { creation, suffix }] of placements) {
    const code = await anvil.call<Hex>('eth_call', { to }, 'latest', { [to]: { code: creation } })
    await anvil.call('anvil_setCode', to, concatHex([code, suffix]))
  }
}

async function mine(anvil: Anvil, { blocks }: Stage): Promise<void> {
  await anvil.call('anvil_setBlockTimestampInterval', SECONDS_PER_BLOCK)
  const nonces = new Map<Address, number>()
  const numbers = [...blocks.keys(), HEAD + 1]
  for (const [index, [number, transactions]] of [...blocks].entries()) {
    for (const { value, ...transaction } of transactions) {
      const nonce = nonces.get(transaction.from) ?? 0
      nonces.set(transaction.from, nonce + 1)
      await anvil.call('eth_sendTransaction', {
        ...transaction,
        ...FEES,
        value: numberToHex(value),
        nonce: numberToHex(nonce),
      })
    }
    // This block, and the empty ones after it.
    await anvil.call('anvil_mine', numberToHex((numbers[index + 1] as number) - number))
  }
}

/** A local chain on which the scenario has been played and is final. */
export async function startDemoChain(): Promise<DemoChain> {
  const anvil = await startAnvil(ANVIL_FLAGS)
  try {
    const accounts = await anvil.call<Address[]>('eth_accounts')
    const { stage, pools } = scenario(accounts.map((account) => account.toLowerCase() as Address))
    await placeContracts(anvil, stage)
    await mine(anvil, stage)
    const { hash } = await anvil.call<{ hash: string }>('eth_getBlockByNumber', 'latest', false)
    return { ...anvil, pools, scenario: hash }
  } catch (error) {
    await anvil[Symbol.asyncDispose]()
    throw error
  }
}
