import { readFileSync } from 'node:fs'
import type { Abi, Hex } from 'viem'
import { packagePath } from '../support/paths.js'

export type ContractName =
  | 'Aggregator'
  | 'Arbitrageur'
  | 'FeedProxy'
  | 'Hook'
  | 'Multicall3'
  | 'PositionManager'
  | 'Router'
  | 'Token'
  | 'Wallet'
  | 'WbtcController'
  | 'WbtcFactory'
  | 'WbtcMembers'
  | 'WbtcToken'
  | 'WrappedEther'
  | 'UniswapV2Factory'
  | 'UniswapV2Pair'
  | 'UniswapV3Factory'
  | 'UniswapV3Pool'
  | 'PoolManager'

interface Artifact {
  abi: Abi
  /** The creation code. */
  bytecode: Hex
}

let artifacts: Record<ContractName, Artifact> | undefined

/** What `scripts/compile-contracts.ts` built. */
export function artifact(name: ContractName): Artifact {
  artifacts ??= JSON.parse(readFileSync(packagePath('dist/demo-contracts.json'), 'utf8')) as Record<
    ContractName,
    Artifact
  >
  return artifacts[name]
}
