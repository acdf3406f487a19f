import { readFile } from 'node:fs/promises'
import { type Abi, encodeFunctionData } from 'viem'
import { WBTC } from '../config/mainnet.js'
import { toQuantity } from '../datasets/replies.js'
import { packagePath } from '../support/paths.js'
import { type Anvil, startAnvil } from './anvil.js'
import { ACCOUNTS, type Account, SECONDS_PER_BLOCK, START_TIME, scenario } from './scenario.js'

/** With one slot to an epoch, a block is final once two more follow it. */
const BLOCKS_TO_FINALITY = 2
/** Stated in full, so that nothing depends on anvil's estimates. */
const FEES = {
  gas: toQuantity(200_000),
  maxFeePerGas: toQuantity(2e9),
  maxPriorityFeePerGas: toQuantity(1e8),
}

async function play(anvil: Anvil): Promise<void> {
  const token: { abi: Abi; code: string } = JSON.parse(
    await readFile(packagePath('dist/DemoToken.json'), 'utf8'),
  )
  const addresses = await anvil.call<string[]>('eth_accounts')
  await anvil.call('anvil_setCode', WBTC.address, token.code)
  await anvil.call('anvil_setBlockTimestampInterval', SECONDS_PER_BLOCK)

  const nonces = new Map<Account, number>()
  for (const calls of scenario()) {
    for (const { from, name, args } of calls) {
      const nonce = nonces.get(from) ?? 0
      nonces.set(from, nonce + 1)
      const values = args.map((arg) => (typeof arg === 'number' ? addresses[arg] : arg))
      const data = encodeFunctionData({ abi: token.abi, functionName: name, args: values })
      await anvil.call('eth_sendTransaction', {
        from: addresses[from],
        to: WBTC.address,
        data,
        nonce: toQuantity(nonce),
        ...FEES,
      })
    }
    await anvil.call('evm_mine')
  }
  await anvil.call('anvil_mine', toQuantity(BLOCKS_TO_FINALITY))
}

/** A local chain on which the scenario has been played and is final. */
export async function startDemoChain(): Promise<Anvil> {
  const anvil = await startAnvil(
    `--accounts ${ACCOUNTS} --timestamp ${START_TIME} --hardfork prague --no-mining --order fifo --slots-in-an-epoch 1`.split(
      ' ',
    ),
  )
  try {
    await play(anvil)
    return anvil
  } catch (error) {
    await anvil[Symbol.asyncDispose]()
    throw error
  }
}
