/** Gives a block's traces one form, whether they came from `trace_block` or from geth's callTracer. */
import { BadReplyError } from '../support/errors.js'
import { MAINNET } from './forks.js'
import {
  hashOf,
  type Quantity,
  type RpcBlock,
  type RpcCallFrame,
  type RpcTrace,
  type RpcTracedTransaction,
} from './replies.js'

const REVERTED = 'Reverted'

/** geth's and Erigon's words for a failure, and Parity's. */
const ERRORS: [RegExp, string][] = [
  [/^execution reverted/, REVERTED],
  [/out of gas|^gas uint64 overflow|^max code size exceeded/, 'Out of gas'],
  [/^invalid jump/, 'Bad jump destination'],
  [/^invalid opcode/, 'Bad instruction'],
  [/^stack underflow/, 'Stack underflow'],
  [/^stack limit reached|^out of stack/, 'Out of stack'],
  [/^write protection/, 'Mutable Call In Static Context'],
  [/^return data out of bounds/, 'Out of bounds'],
  [/^precompiled failed/, 'Built-in failed'],
  [/^insufficient balance/, 'Insufficient balance for transfer'],
]

export const standardError = (error: string | null | undefined): string | undefined =>
  error ? (ERRORS.find(([words]) => words.test(error))?.[1] ?? error) : undefined

const P256_VERIFY = 0x100

function highestPrecompile(block: RpcBlock, chainId: number): number {
  if (block.requestsHash) return 0x11
  if (block.parentBeaconBlockRoot) return 0x0a
  if (chainId !== 1 || Number(block.number) >= MAINNET.istanbulBlock) return 9
  return Number(block.number) >= MAINNET.byzantiumBlock ? 8 : 4
}

/** Most nodes leave inner calls to precompiles out of `trace_block`, unless they send ether. This does so for all. */
export function withoutPrecompileCalls(traces: RpcTrace[], block: RpcBlock, chainId: number): RpcTrace[] {
  const highest = highestPrecompile(block, chainId)
  const hasP256 = Boolean(block.requestsHash) && Number(block.timestamp) >= MAINNET.osakaTime
  const isHidden = ({ type, action, traceAddress, subtraces }: RpcTrace) => {
    if (type !== 'call' || traceAddress.length === 0 || subtraces > 0 || !action.to?.startsWith('0x00000000'))
      return false
    const address = Number(action.to)
    const isPrecompile = (address >= 1 && address <= highest) || (hasP256 && address === P256_VERIFY)
    return isPrecompile && Number(action.value ?? 0) === 0
  }
  if (!traces.some(isHidden)) return traces

  const ancestors: RpcTrace[] = []
  return traces.flatMap((trace) => {
    if (isHidden(trace)) return []
    const depth = trace.traceAddress.length
    const parent = ancestors[depth - 1]
    const kept = {
      ...trace,
      subtraces: 0,
      traceAddress: parent ? [...parent.traceAddress, parent.subtraces++] : [],
    }
    ancestors[depth] = kept
    return kept
  })
}

function describeFrame(frame: RpcCallFrame, value: Quantity): Pick<RpcTrace, 'type' | 'action' | 'result'> {
  const { from, to, gas, gasUsed, input = '0x', output = '0x', error } = frame
  const type = frame.type.toLowerCase()
  if (type === 'selfdestruct' || type === 'suicide') {
    return { type: 'suicide', action: { address: from, refundAddress: to, balance: value } }
  }
  const callResult = !error || standardError(error) === REVERTED ? { gasUsed, output } : null
  if (type.startsWith('create')) {
    const result = error ? callResult : { gasUsed, code: output, address: to }
    return { type: 'create', action: { from, value, gas, init: input }, result }
  }
  return { type: 'call', action: { from, to, value, gas, input, callType: type }, result: callResult }
}

export function fromCallTracer(traced: RpcTracedTransaction[], block: RpcBlock): RpcTrace[] {
  const traces: RpcTrace[] = []
  traced.forEach(({ txHash, result, error }, transactionPosition) => {
    if (!result)
      throw new BadReplyError(`transaction ${transactionPosition} was not traced: ${JSON.stringify(error)}`)
    const transactionHash = txHash ?? hashOf(block.transactions[transactionPosition] ?? '')

    const visit = (frame: RpcCallFrame, traceAddress: number[], parentValue: Quantity) => {
      // Older geth omits the value that a delegate call inherits.
      const value = frame.value ?? (/^DELEGATECALL$/i.test(frame.type) ? parentValue : 0)
      const children = frame.calls ?? []
      const { type, action, result } = describeFrame(frame, value)
      const subtraces = children.length
      traces.push({
        type,
        action,
        result,
        error: frame.error,
        traceAddress,
        subtraces,
        transactionHash,
        transactionPosition,
      })
      for (const [i, child] of children.entries()) visit(child, [...traceAddress, i], value)
    }
    visit(result, [], 0)
  })
  return traces
}
