import {
  concat,
  decodeEventLog,
  erc20Abi,
  formatTransaction,
  hexToBytes,
  keccak256,
  numberToHex,
  serializeTransaction,
  size,
  slice,
  toRlp,
} from 'viem'
import { beforeAll, describe, expect, test } from 'vitest'
import { EXTRACTABLE } from '../src/datasets/index.js'
import { logsIn, TRANSFER } from './support/chain.js'
import { hasMainnet, realBlocks } from './support/mainnet.js'
import { notFound, replayNode } from './support/replay-node.js'
import { duck, workspace } from './support/workspace.js'

const big = (value) => (value == null ? null : BigInt(value))
const json = (value) => (value ? JSON.stringify(value) : null)
const word = (value) => numberToHex(BigInt(value), { size: 32 })
const forms = (name, value) => ({
  [`${name}_binary`]: value == null ? null : word(value),
  [`${name}_string`]: value == null ? null : `${BigInt(value)}`,
  [`${name}_f64`]: value == null ? null : Number(BigInt(value)),
})
const place = ({ block }) => ({
  block_number: Number(block.number),
  block_hash: block.hash,
  block_timestamp: Number(block.timestamp),
  chain_id: 1n,
})

/** Row by row, so that a failure shows one row and not thousands. */
function expectRows(actual, expected) {
  expect(actual.length).toBe(expected.length)
  for (const [i, row] of expected.entries()) expect(actual[i]).toEqual(row)
}

async function extractAll(blocks, datasets, options) {
  using node = await replayNode(blocks, { chainId: 1, ...options })
  const space = workspace({ RPC_URL: node.url })
  await space.run(`extract ${datasets} --blocks ${blocks.map(({ number }) => number).join(' ')}`)
  return space
}

describe.skipIf(!hasMainnet)('every complete mainnet block (needs ../shared/mainnet)', () => {
  let blocks
  let space
  beforeAll(async () => {
    blocks = realBlocks()
    expect(blocks).toHaveLength(70)
    space = await extractAll(blocks, 'blocks txs receipts logs erc20_transfers')
  })

  test('blocks', async () => {
    const rows = await space.read('blocks/all/*.parquet')
    expectRows(
      rows,
      blocks.map(({ block: b }) => ({
        ...place({ block: b }),
        ...forms('total_difficulty', b.totalDifficulty),
        author: b.miner,
        gas_used: big(b.gasUsed),
        extra_data: b.extraData,
        timestamp: Number(b.timestamp),
        base_fee_per_gas: big(b.baseFeePerGas),
        parent_hash: b.parentHash,
        sha3_uncles: b.sha3Uncles,
        uncles_hash: concat(['0x', ...b.uncles]),
        state_root: b.stateRoot,
        transactions_root: b.transactionsRoot,
        receipts_root: b.receiptsRoot,
        gas_limit: big(b.gasLimit),
        logs_bloom: b.logsBloom,
        difficulty: big(b.difficulty),
        size: big(b.size),
        mix_hash: b.mixHash,
        nonce: b.nonce,
        withdrawals_root: b.withdrawalsRoot ?? null,
        withdrawals: json(b.withdrawals),
        blob_gas_used: big(b.blobGasUsed),
        excess_blob_gas: big(b.excessBlobGas),
        parent_beacon_block_root: b.parentBeaconBlockRoot ?? null,
        requests_hash: b.requestsHash ?? null,
        n_transactions: b.transactions.length,
        other_fields: null,
      })),
    )
    const header =
      `parent_hash sha3_uncles author state_root transactions_root receipts_root logs_bloom difficulty block_number
      gas_limit gas_used timestamp extra_data mix_hash nonce base_fee_per_gas withdrawals_root blob_gas_used excess_blob_gas
      parent_beacon_block_root requests_hash`.split(/\s+/)
    const item = (value) =>
      typeof value === 'string' ? value : Number(value) === 0 ? '0x' : numberToHex(value)
    for (const row of rows) {
      expect(
        keccak256(toRlp(header.filter((name) => row[name] !== null).map((name) => item(row[name])))),
      ).toBe(row.block_hash)
    }
  })

  test('transactions', async () => {
    const expected = blocks.flatMap((entry) =>
      entry.block.transactions.map((tx, i) => {
        const receipt = entry.receipts[i]
        const formatted = formatTransaction(tx)
        const encoded = serializeTransaction({
          ...formatted,
          data: tx.input,
          chainId: formatted.chainId || undefined,
          ...(Number(tx.type) >= 2 && { gasPrice: undefined }),
        })
        expect(keccak256(encoded)).toBe(tx.hash)
        const zeros = hexToBytes(tx.input).filter((byte) => byte === 0).length
        return {
          ...place(entry),
          ...forms('value', tx.value),
          transaction_index: BigInt(i),
          transaction_hash: tx.hash,
          nonce: big(tx.nonce),
          from_address: tx.from,
          to_address: tx.to,
          input: tx.input,
          gas_limit: big(tx.gas),
          gas_used: big(receipt.gasUsed),
          gas_price: big(receipt.effectiveGasPrice ?? tx.gasPrice),
          transaction_type: Number(tx.type),
          max_priority_fee_per_gas: big(tx.maxPriorityFeePerGas),
          max_fee_per_gas: big(tx.maxFeePerGas),
          success: receipt.status ? receipt.status === '0x1' : null,
          n_input_bytes: size(tx.input),
          n_input_zero_bytes: zeros,
          n_input_nonzero_bytes: size(tx.input) - zeros,
          timestamp: Number(entry.block.timestamp),
          n_rlp_bytes: size(encoded),
          r: word(tx.r),
          s: word(tx.s),
          v:
            formatted.yParity === undefined
              ? [27n, 37n].every((even) => even !== formatted.v)
              : formatted.yParity === 1,
          signature_v: big(tx.v),
          signed_chain_id: big(tx.chainId),
          access_list: json(tx.accessList),
          max_fee_per_blob_gas: big(tx.maxFeePerBlobGas),
          blob_versioned_hashes: tx.blobVersionedHashes ? concat(tx.blobVersionedHashes) : null,
          authorization_list: json(tx.authorizationList),
          other_fields: null,
        }
      }),
    )
    expectRows(await space.read('transactions/all/*.parquet'), expected)
  })

  test('receipts', async () => {
    const expected = blocks.flatMap((entry) =>
      entry.receipts.map((r, i) => ({
        ...place(entry),
        transaction_index: i,
        transaction_hash: r.transactionHash,
        from_address: r.from,
        to_address: r.to,
        contract_address: r.contractAddress,
        transaction_type: Number(r.type),
        status: r.status ? Number(r.status) : null,
        root: r.root ?? null,
        gas_used: big(r.gasUsed),
        cumulative_gas_used: big(r.cumulativeGasUsed),
        effective_gas_price: big(r.effectiveGasPrice),
        blob_gas_used: big(r.blobGasUsed),
        blob_gas_price: big(r.blobGasPrice),
        n_logs: r.logs.length,
        logs_bloom: r.logsBloom,
        other_fields: null,
      })),
    )
    expectRows(await space.read('receipts/all/*.parquet'), expected)
  })

  const logRows = (keep, columns) =>
    blocks.flatMap((entry) =>
      logsIn([entry])
        .filter(keep)
        .map((log) => ({
          ...place(entry),
          transaction_index: Number(log.transactionIndex),
          log_index: Number(log.logIndex),
          transaction_hash: log.transactionHash,
          ...columns(log),
        })),
    )

  test('logs', async () => {
    const topics = (log) => Object.fromEntries([0, 1, 2, 3].map((i) => [`topic${i}`, log.topics[i] ?? null]))
    const expected = logRows(Boolean, (log) => ({
      address: log.address,
      ...topics(log),
      data: log.data,
      n_data_bytes: size(log.data),
    }))
    expectRows(await space.read('logs/all/*.parquet'), expected)
  })

  test('erc20_transfers', async () => {
    const isErc20 = ({ topics, data }) => topics[0] === TRANSFER && topics.length === 3 && size(data) === 32
    const expected = logRows(isErc20, (log) => ({
      erc20: log.address,
      from_address: slice(log.topics[1], 12),
      to_address: slice(log.topics[2], 12),
      ...forms('value', decodeEventLog({ abi: erc20Abi, ...log }).args.value),
    }))
    expectRows(await space.read('erc20_transfers/all/*.parquet'), expected)
  })

  test('traces from trace_block', async () => {
    const traced = blocks.filter(({ traces }) => traces)
    const tracing = await extractAll(traced, 'traces')
    const callTypes = { call: 'call', staticcall: 'static_call', delegatecall: 'delegate_call' }
    const number = (value) => (value == null ? null : Number(value))
    const expected = traced.flatMap((entry) =>
      entry.traces.map(({ action, result, ...trace }) => ({
        ...place(entry),
        action_from: { suicide: action.address, reward: action.author }[trace.type] ?? action.from,
        action_to: { call: action.to, suicide: action.refundAddress }[trace.type] ?? null,
        action_value: `${BigInt(trace.type === 'suicide' ? action.balance : action.value)}`,
        action_gas: number(action.gas),
        action_input: action.input ?? null,
        action_call_type: callTypes[action.callType] ?? null,
        action_init: action.init ?? null,
        action_reward_type: { block: 'reward', uncle: 'uncle' }[action.rewardType] ?? null,
        action_type: trace.type,
        result_gas_used: number(result?.gasUsed),
        result_output: result?.output ?? null,
        result_code: result?.code ?? null,
        result_address: result?.address ?? null,
        trace_address: trace.traceAddress.join('_'),
        subtraces: trace.subtraces,
        transaction_index: trace.transactionPosition ?? null,
        transaction_hash: trace.transactionHash ?? null,
        error: trace.error?.replace('out of gas', 'Out of gas') ?? null,
      })),
    )
    expectRows(await tracing.read('traces/all/*.parquet'), expected)
  })

  test("traces from geth's callTracer", async () => {
    const traced = blocks.filter(({ callTraces }) => callTraces)
    const tracing = await extractAll(traced, 'traces', {
      intercept: ({ method }) => (method === 'trace_block' ? notFound(method) : undefined),
    })
    const frames = (frame) => [
      frame,
      ...(frame.calls ?? []).filter(({ to }) => BigInt(to) > 9n || BigInt(to) === 0n).flatMap(frames),
    ]
    const expected = traced.flatMap(({ block, callTraces }) =>
      callTraces.flatMap(({ result }, i) =>
        frames(result).map(({ type, from, to, input, error }) => [
          block.transactions[i].hash,
          from,
          to,
          type === 'SELFDESTRUCT' ? null : input,
          Boolean(error),
        ]),
      ),
    )
    const rows = await tracing.read('traces/all/*.parquet')
    expectRows(
      rows.map((row) => [
        row.transaction_hash,
        row.action_from,
        row.action_to ?? row.result_address,
        row.action_input ?? row.action_init,
        row.error !== null,
      ]),
      expected,
    )
  })

  test("files start with cryo's default columns, in its order and types", async () => {
    const cryo = {
      logs: 'block_number u32,transaction_index u32,log_index u32,transaction_hash bin,address bin,topic0 bin,topic1 bin,topic2 bin,topic3 bin,data bin,n_data_bytes u32,chain_id u64',
      erc20_transfers:
        'block_number u32,transaction_index u32,log_index u32,transaction_hash bin,erc20 bin,from_address bin,to_address bin,value_binary bin,value_string str,value_f64 f64,chain_id u64',
      blocks:
        'block_hash bin,author bin,block_number u32,gas_used u64,extra_data bin,timestamp u32,base_fee_per_gas u64,chain_id u64',
      transactions:
        'block_number u32,transaction_index u64,transaction_hash bin,nonce u64,from_address bin,to_address bin,value_binary bin,value_string str,value_f64 f64,input bin,gas_limit u64,gas_used u64,gas_price u64,transaction_type u32,max_priority_fee_per_gas u64,max_fee_per_gas u64,success bool,n_input_bytes u32,n_input_zero_bytes u32,n_input_nonzero_bytes u32,chain_id u64',
    }
    const types = {
      UINTEGER: 'u32',
      UBIGINT: 'u64',
      BLOB: 'bin',
      VARCHAR: 'str',
      DOUBLE: 'f64',
      BOOLEAN: 'bool',
    }
    for (const [dataset, columns] of Object.entries(cryo)) {
      const described = await duck(`DESCRIBE FROM '${space.lake}/${dataset}/all/*.parquet'`)
      const found = described.map((column) => `${column.column_name} ${types[column.column_type]}`)
      expect(found.slice(0, columns.split(',').length)).toEqual(columns.split(','))
    }
  })

  test('ClickHouse holds every value that the files do', async () => {
    using node = await replayNode(blocks, { chainId: 1 })
    await space.run('extract traces --blocks 12900060 15537394', { RPC_URL: node.url })
    await space.run('load')
    for (const { name, key } of EXTRACTABLE) {
      const copy = `${space.folder}/${name}.parquet`
      await space.run([
        'query',
        `INSERT INTO FUNCTION file('${copy}') SELECT * FROM eth_raw.${name} ORDER BY ${key} SETTINGS output_format_parquet_string_as_string = 0`,
      ])
      const columns = (await duck(`DESCRIBE FROM '${space.lake}/${name}/all/*.parquet'`)).map(
        ({ column_name: column, column_type: type }) =>
          type === 'VARCHAR' ? `encode(${column})` : `"${column}"`,
      )
      const [lake, warehouse] = [
        `SELECT ${columns} FROM '${space.lake}/${name}/all/*.parquet'`,
        `FROM '${copy}'`,
      ]
      const [counts] =
        await duck(`SELECT (SELECT count(*) FROM (${lake})) AS rows, (SELECT count(*) FROM (${warehouse})) AS loaded,
        (SELECT count(*) FROM (${lake} EXCEPT ALL ${warehouse})) AS differing`)
      expect(counts.rows, name).toBeGreaterThan(0n)
      expect(counts, name).toMatchObject({ loaded: counts.rows, differing: 0n })
    }
  })

  test.each([
    ['optimism', 10],
    ['arbitrum', 42161],
    ['polygon', 137],
  ])('%s keeps the fields that mainnet lacks', async (chain, chainId) => {
    const others = realBlocks(chain)
    const elsewhere = await extractAll(others, 'transactions receipts', { chainId })
    const rows = await elsewhere.read(`transactions/all/${chain}__*.parquet`)
    const sent = others.flatMap(({ block }) => block.transactions)
    expect(rows.map((row) => [row.transaction_hash, JSON.parse(row.other_fields)?.sourceHash])).toEqual(
      sent.map((tx) => [tx.hash, tx.sourceHash]),
    )
  })
})
