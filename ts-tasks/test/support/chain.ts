/** Made-up blocks, for cases that neither mainnet nor the demo has. */
import {
  decodeEventLog,
  erc20Abi,
  formatUnits,
  keccak256,
  numberToHex,
  pad,
  toEventSelector,
  toHex,
  toRlp,
} from 'viem'

export const WBTC = '0x2260fac5e5542a773aa44fbcfedf7c193bc2c599'
export const OTHER = '0x00000000000000000000000000000000000c0ffe'
/** A filter that takes every usual log, so that they are read by range and not block by block. */
export const BOTH = `--contract ${WBTC} ${OTHER}`
/** Sepolia, where every proof must hold. On mainnet, blocks this early may lack what their receipts root needs. */
export const STRICT_CHAIN = 11_155_111
export const TRANSFER = toEventSelector('Transfer(address,address,uint256)')
export const APPROVAL = toEventSelector('Approval(address,address,uint256)')

const EMPTY_TRIE = '0x56e81f171bcc55a6ff8345e692c0f86e5b48e01b996cadc001622fb5e363b421'
export const word = (value) => numberToHex(BigInt(value), { size: 32 })
export const holder = (i) => pad(numberToHex(0xa0 + i), { size: 20 })
export const timeOf = (block) => 1_700_000_000 + 12 * block

export const transfer = (address, from, to, amount) => ({
  address,
  topics: [TRANSFER, pad(from), pad(to)],
  data: word(amount),
})

/** Every third block is empty, and the others have two tokens' transfers and an approval. */
export const usualLogs = (block) =>
  block % 3 === 0
    ? []
    : [
        transfer(WBTC, holder(block % 5), holder(block % 7), 1_000_003 * block),
        transfer(OTHER, holder(block % 2), holder(9), 7 * block),
        {
          ...transfer(WBTC, holder(1), holder(2), block),
          topics: [APPROVAL, pad(holder(1)), pad(holder(2))],
        },
      ]

const quantity = (value) => (BigInt(value) === 0n ? '0x' : numberToHex(BigInt(value)))
const BLANK_BLOOM = `0x${'00'.repeat(256)}`
const bloomBits = new Map()

function bloomOf(logs) {
  let bloom = 0n
  for (const value of logs.flatMap(({ address, topics }) => [address, ...topics])) {
    if (!bloomBits.has(value)) {
      const digest = BigInt(keccak256(value))
      bloomBits.set(
        value,
        [240n, 224n, 208n].reduce((bits, shift) => bits | (1n << ((digest >> shift) & 2047n)), 0n),
      )
    }
    bloom |= bloomBits.get(value)
  }
  return bloom === 0n ? BLANK_BLOOM : numberToHex(bloom, { size: 256 })
}

/** The trie of one item is a single leaf. */
const rootOf = (encoded) => keccak256(toRlp(['0x2080', encoded]))

/** Gives the block the hash of its fields. */
export function sealed(block) {
  const { parentHash, sha3Uncles, miner, stateRoot, transactionsRoot, receiptsRoot, logsBloom } = block
  const numbers = [block.difficulty, block.number, block.gasLimit, block.gasUsed, block.timestamp]
  const roots = [parentHash, sha3Uncles, miner, stateRoot, transactionsRoot, receiptsRoot, logsBloom]
  const fields = [...roots, ...numbers.map(quantity), block.extraData, block.mixHash, block.nonce]
  return { ...block, hash: keccak256(toRlp(fields)) }
}

function makeBlock(number, parentHash, logs, extraData) {
  const parties = { from: holder(0), to: WBTC, type: '0x0' }
  const value = numberToHex(2n ** 200n + BigInt(number))
  const fields = { nonce: '0x0', value, input: '0x00ff', gas: '0x5208', gasPrice: '0x1' }
  const signature = { v: '0x1b', r: '0x1', s: '0x2' }
  const signed =
    logs.length > 0 && toRlp(['0x', '0x01', '0x5208', WBTC, value, '0x00ff', '0x1b', '0x01', '0x02'])
  const logsBloom = bloomOf(logs)
  const outcome = [
    '0x01',
    '0x5208',
    logsBloom,
    logs.map(({ address, topics, data }) => [address, topics, data]),
  ]
  const header = sealed({
    number: numberToHex(number),
    parentHash,
    timestamp: numberToHex(timeOf(number)),
    miner: holder(0),
    sha3Uncles: word(0),
    stateRoot: word(0),
    transactionsRoot: signed ? rootOf(signed) : EMPTY_TRIE,
    receiptsRoot: signed ? rootOf(toRlp(outcome)) : EMPTY_TRIE,
    logsBloom,
    difficulty: '0x0',
    gasLimit: '0x1c9c380',
    gasUsed: '0x5208',
    extraData,
    mixHash: word(0),
    nonce: '0x0000000000000000',
  })
  if (!signed) return { number, block: { ...header, transactions: [] }, receipts: [] }

  const transactionHash = keccak256(signed)
  const place = { blockHash: header.hash, blockNumber: header.number, transactionIndex: '0x0' }
  const receipt = {
    ...place,
    ...parties,
    transactionHash,
    status: '0x1',
    gasUsed: '0x5208',
    cumulativeGasUsed: '0x5208',
    logsBloom,
    logs: logs.map((log, index) => ({
      ...log,
      ...place,
      blockTimestamp: header.timestamp,
      transactionHash,
      logIndex: numberToHex(index),
      removed: false,
    })),
  }
  const transactions = [{ ...place, ...parties, ...fields, ...signature, hash: transactionHash }]
  return { number, block: { ...header, transactions }, receipts: [receipt] }
}

/** A valid chain, hashed by viem, with one transaction in each block that has logs. `fork` tells twins apart. */
export function makeChain({ first = 0, count = 60, logsOf = usualLogs, fork = (_block) => '' } = {}) {
  const blocks = []
  for (let number = first; number < first + count; number++)
    blocks.push(makeBlock(number, blocks.at(-1)?.block.hash ?? word(0), logsOf(number), toHex(fork(number))))
  return blocks
}

export const logsIn = (blocks, first = 0, last = Number.POSITIVE_INFINITY) =>
  blocks
    .filter(({ number }) => number >= first && number <= last)
    .flatMap(({ receipts }) => receipts.flatMap(({ logs }) => logs))

/** What identifies each row, from a node's logs or from a file's rows. */
export const idsOf = (rows) =>
  rows.map((row) => `${Number(row.blockNumber ?? row.block_number)}/${Number(row.logIndex ?? row.log_index)}`)

/** What each address sent, worked out by viem. */
export function sentTotals(logs, token = WBTC, decimals = 8) {
  const totals = new Map()
  for (const log of logs.filter(
    ({ address, topics }) => address === token && topics[0] === TRANSFER && topics.length === 3,
  )) {
    const { from, value } = decodeEventLog({ abi: erc20Abi, ...log }).args
    totals.set(from.toLowerCase(), (totals.get(from.toLowerCase()) ?? 0n) + value)
  }
  return Object.fromEntries([...totals].map(([from, total]) => [from, formatUnits(total, decimals)]))
}

export const flowsIn = async (space) =>
  Object.fromEntries(
    (await space.query('SELECT * FROM analytics.wbtc_flows')).map((row) => [
      row.from_address,
      row.total_wbtc,
    ]),
  )
