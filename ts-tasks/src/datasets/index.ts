import { UsageError } from '../support/errors.js'
import { blocks } from './blocks.js'
import { contractReads } from './contract-reads.js'
import type { Dataset } from './dataset.js'
import { erc20Transfers } from './erc20-transfers.js'
import { logs } from './logs.js'
import { pools } from './pools.js'
import { receipts } from './receipts.js'
import { swapReceipts } from './swap-receipts.js'
import { traces } from './traces.js'
import { transactions } from './transactions.js'

export const EXTRACTABLE: readonly Dataset[] = [blocks, transactions, receipts, logs, erc20Transfers, traces]

export const DATASETS: readonly Dataset[] = [...EXTRACTABLE, contractReads, pools, swapReceipts]

const GROUPS = new Map<string, Dataset[]>([['blocks_and_transactions', [blocks, transactions]]])

const ONLY_IN_CRYO =
  `4byte_counts address_appearances balance_diffs balance_reads balances call_trace_derivatives
  code_diffs code_reads codes contracts erc20_approvals erc20_balances erc20_metadata erc20_supplies erc721_metadata
  erc721_transfers eth_calls four_byte_counts geth_balance_diffs geth_calls geth_code_diffs geth_nonce_diffs
  geth_opcodes geth_state_diffs geth_storage_diffs javascript_traces js_traces native_transfers nonce_diffs nonce_reads
  nonces opcode_traces slot_diffs slot_reads slots state_diffs state_reads storage_diffs storage_reads storages
  trace_calls vm_traces`.split(/\s+/)

export function datasetNamed(given: string, among = DATASETS): Dataset {
  const name = given.toLowerCase()
  const dataset = among.find((candidate) => candidate.name === name || candidate.aliases.includes(name))
  if (dataset) return dataset
  const problem = ONLY_IN_CRYO.includes(name)
    ? 'is a dataset of cryo that ethlake does not extract'
    : DATASETS.some((known) => known.name === name)
      ? "comes with the project's tokens and cannot be named"
      : 'is not a dataset'
  throw new UsageError(`"${given}" ${problem}. Choose from ${among.map((known) => known.name).join(', ')}.`)
}

/** Takes aliases and groups, and gives each dataset once. */
export const datasetsNamed = (names: string[]): Dataset[] => [
  ...new Set(names.flatMap((name) => GROUPS.get(name.toLowerCase()) ?? datasetNamed(name, EXTRACTABLE))),
]
