import { type BlockDataset, chainIdColumn, column, decimal, importedNullable, nullable } from './dataset.js'
import type { RpcBlock, RpcTrace } from './replies.js'
import { standardError } from './trace-formats.js'

interface Row {
  block: RpcBlock
  trace: RpcTrace
  action: RpcTrace['action']
}

const CRYO_NAMES = new Map([
  ['callcode', 'call_code'],
  ['delegatecall', 'delegate_call'],
  ['staticcall', 'static_call'],
  ['authcall', 'auth_call'],
  ['block', 'reward'],
  ['selfdestruct', 'suicide'],
])
const cryoName = (name: string | undefined) => name && (CRYO_NAMES.get(name) ?? name)

export const traces: BlockDataset<Row> = {
  name: 'traces',
  aliases: [],
  about: 'call, creation, self-destruction or reward',
  source: 'blocks',
  needs: ['traces'],
  rows: ({ block, traces }) => traces.map((trace) => ({ block, trace, action: trace.action })),
  key: ['block_number', 'transaction_index', 'trace_address'],
  columns: [
    column(
      'action_from',
      'address',
      "Caller, or a reward's receiver",
      ({ action }) => action.from ?? action.address ?? action.author,
      nullable,
    ),
    column(
      'action_to',
      'address',
      'Callee, or heir',
      ({ action }) => action.to ?? action.refundAddress,
      nullable,
    ),
    column('action_value', 'text', 'Wei, in decimal', ({ action }) =>
      decimal(action.value ?? action.balance ?? 0),
    ),
    column('action_gas', 'u32', 'Gas given', (r) => r.action.gas, nullable),
    column('action_input', 'bytes', 'Call data', (r) => r.action.input, nullable),
    column(
      'action_call_type',
      'text',
      'call, call_code, delegate_call or static_call',
      (r) => cryoName(r.action.callType),
      nullable,
    ),
    column('action_init', 'bytes', "A creation's code", (r) => r.action.init, nullable),
    column('action_reward_type', 'text', 'reward or uncle', (r) => cryoName(r.action.rewardType), nullable),
    column('action_type', 'text', 'call, create, suicide or reward', (r) => cryoName(r.trace.type)),
    column('result_gas_used', 'u32', 'Gas used', (r) => r.trace.result?.gasUsed, nullable),
    column('result_output', 'bytes', 'Returned or reverted data', (r) => r.trace.result?.output, nullable),
    column('result_code', 'bytes', "The new contract's code", (r) => r.trace.result?.code, nullable),
    column('result_address', 'address', 'The new contract', (r) => r.trace.result?.address, nullable),
    column('trace_address', 'text', 'Path such as 0_2; empty for the root', (r) =>
      r.trace.traceAddress.join('_'),
    ),
    column('subtraces', 'u32', 'Number of children', (r) => r.trace.subtraces),
    column('transaction_index', 'u32', 'Null for rewards', (r) => r.trace.transactionPosition, nullable),
    column('transaction_hash', 'hash', 'Null for rewards', (r) => r.trace.transactionHash, nullable),
    column('block_number', 'u32', 'The block', (r) => r.block.number),
    column('block_hash', 'hash', 'Hash of the block', (r) => r.block.hash, importedNullable),
    column(
      'error',
      'text',
      'Why this frame failed; not copied to its children',
      (r) => standardError(r.trace.error),
      nullable,
    ),
    chainIdColumn,
    column('block_timestamp', 'u32', 'Unix time of the block', (r) => r.block.timestamp, importedNullable),
  ],
}
