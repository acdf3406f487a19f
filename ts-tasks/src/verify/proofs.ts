/** Recomputes a block's hash, roots and bloom. docs/guarantees.md says what that proves. */
import { otherHeaderFields } from '../datasets/blocks.js'
import {
  headerItem,
  isEthereumType,
  receiptItem,
  transactionItem,
  typeOf,
  withdrawalItem,
} from '../datasets/encodings.js'
import type { Filter } from '../datasets/filter.js'
import { MAINNET } from '../datasets/forks.js'
import { otherReceiptFields } from '../datasets/receipts.js'
import type { RpcBlock, RpcLog, RpcReceipt, RpcTransaction } from '../datasets/replies.js'
import { rlp } from '../datasets/rlp.js'
import { BadReplyError, ProofError } from '../support/errors.js'
import { admits, bloomOf, isBlank } from './bloom.js'
import { keccakHex } from './keccak.js'
import { listRoot } from './trie.js'
import { PROVED, type Verdict } from './verdict.js'

export interface ChainRules {
  chainId: number
  /** False where the chain hashes its headers in a way of its own, so that a mismatch says nothing of the node. */
  hashesAsEthereum: boolean
}

/** What was fetched besides the header. `logs` are from a node that has no receipts. */
interface Body {
  hasTransactions?: boolean
  receipts?: RpcReceipt[]
  logs?: RpcLog[]
}

/** Mainnet, Holesky, Hoodi and Sepolia. */
const ETHEREUM = [1, 17_000, 560_048, 11_155_111]

/** What cannot even be encoded does not match. */
function holds(proof: () => boolean): boolean {
  try {
    return proof()
  } catch (error) {
    if (error instanceof BadReplyError) return false
    throw error
  }
}

const hashHolds = (block: RpcBlock) => holds(() => keccakHex(rlp(headerItem(block))) === block.hash)

/** Any other chain is judged by one of its headers. */
export const rulesOf = (chainId: number, sample: RpcBlock | null | undefined): ChainRules => ({
  chainId,
  hashesAsEthereum: ETHEREUM.includes(chainId) || Boolean(sample && hashHolds(sample)),
})

/** Whether the header proves that the block has no log for the filter. Some chains leave every bloom blank. */
export const rulesOut = (block: RpcBlock, filter: Filter, { chainId }: ChainRules): boolean =>
  !admits(block.logsBloom ?? '0x', filter) &&
  (!isBlank(block.logsBloom) || ETHEREUM.includes(chainId)) &&
  hashHolds(block)

function transactionsHold(transactions: RpcTransaction[], root: string): boolean {
  const encoded = transactions.map((tx) => rlp(transactionItem(tx) ?? [], typeOf(tx)))
  // Local nodes make up the hash of a transaction that nobody signed.
  const hashFits = (tx: RpcTransaction, i: number) =>
    keccakHex(encoded[i] as Buffer) === tx.hash || (Number(tx.r) === 0 && isEthereumType(typeOf(tx)))
  return listRoot(encoded) === root && transactions.every(hashFits)
}

function receiptsHold(receipts: RpcReceipt[], root: string): boolean {
  const gasBefore = (i: number) => Number(receipts[i - 1]?.cumulativeGasUsed ?? 0)
  return (
    listRoot(receipts.map((receipt) => rlp(receiptItem(receipt), typeOf(receipt)))) === root &&
    receipts.every(({ gasUsed }, i) => Number(gasUsed) === gasBefore(i + 1) - gasBefore(i))
  )
}

/** Why a mismatch may be the chain's doing and not the node's, for each proof. */
function excuses(block: RpcBlock, receipts: RpcReceipt[], { chainId, hashesAsEthereum }: ChainRules) {
  const isEthereum = ETHEREUM.includes(chainId)
  const items = [...(block.transactions ?? []).filter((tx) => typeof tx !== 'string'), ...receipts]
  // Up to its last fork that is known here, nothing on Ethereum can be new.
  const mayBeNew = !isEthereum || Number(block.timestamp) >= MAINNET.osakaTime
  const header = !hashesAsEthereum || (mayBeNew && Boolean(otherHeaderFields(block)))
  const body =
    header ||
    (mayBeNew && items.some((item) => !isEthereumType(typeOf(item)))) ||
    // Polygon and others list system transactions that no root covers.
    (!isEthereum && (items.some(({ from }) => Number(from) === 0) || receipts.some(otherReceiptFields)))
  // Erigon drops the state roots of early receipts.
  const lacksRoots =
    chainId === 1 && Number(block.number) < MAINNET.byzantiumBlock && receipts.every(({ root }) => !root)
  return {
    'header-hash': header,
    'withdrawals-root': header || !isEthereum,
    'transactions-root': body,
    'receipts-root': body || lacksRoots,
    bloom: body || !isEthereum,
  }
}

const mismatch = (block: RpcBlock, check: string) =>
  new ProofError(`block ${Number(block.number)} fails its ${check} check`)

/** For a header alone, where there are no logs to fill in a blank bloom from. */
export function checkHash(block: RpcBlock, rules: ChainRules): void {
  if (hashHolds(block) || isBlank(block.logsBloom) || excuses(block, [], rules)['header-hash']) return
  throw mismatch(block, 'header-hash')
}

/** Some nodes leave blooms blank. They follow from the logs, and the proofs then vouch for them. */
function fillBlankBlooms(block: RpcBlock, receipts: RpcReceipt[], bloom: string): void {
  for (const receipt of receipts) if (isBlank(receipt.logsBloom)) receipt.logsBloom = bloomOf(receipt.logs)
  if (isBlank(block.logsBloom) && hashHolds({ ...block, logsBloom: bloom })) block.logsBloom = bloom
}

/** Proves as much as was fetched, and throws if the node is wrong. */
export function proveBlock(
  block: RpcBlock,
  { hasTransactions, receipts, logs }: Body,
  rules: ChainRules,
): Verdict {
  const { transactions, withdrawals } = block
  const allLogs = logs ?? receipts?.flatMap((receipt) => receipt.logs)
  const bloom = allLogs && bloomOf(allLogs)
  if (bloom) fillBlankBlooms(block, receipts ?? [], bloom)
  const proofs = {
    'header-hash': () => hashHolds(block),
    'withdrawals-root':
      withdrawals &&
      block.withdrawalsRoot &&
      (() => listRoot(withdrawals.map((item) => rlp(withdrawalItem(item)))) === block.withdrawalsRoot),
    'transactions-root':
      hasTransactions && (() => transactionsHold(transactions as RpcTransaction[], block.transactionsRoot)),
    'receipts-root': receipts && (() => receiptsHold(receipts, block.receiptsRoot)),
    bloom: bloom && (() => bloom === block.logsBloom),
  }

  const verdict: Verdict = { checks: [], unchecked: logs ? ['receipts-root'] : [] }
  for (const [name, proof] of Object.entries(proofs)) {
    if (!proof) continue
    if (holds(proof)) verdict.checks.push(name)
    else if (excuses(block, receipts ?? [], rules)[name as keyof typeof proofs]) verdict.unchecked.push(name)
    else throw mismatch(block, name)
  }
  // A root that holds has proved the logs, whatever the chain does with its blooms and withdrawals.
  const isProved = verdict.unchecked.every((name) => name === 'bloom' || name === 'withdrawals-root')
  if (isProved) verdict.checks.push(PROVED)
  return verdict
}
