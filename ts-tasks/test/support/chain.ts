/** Made-up blocks, for cases that neither mainnet nor the demo has. */
import { createHash } from 'node:crypto'
import { decodeEventLog, erc20Abi, formatUnits, numberToHex, pad, toEventSelector } from 'viem'

export const WBTC = '0x2260fac5e5542a773aa44fbcfedf7c193bc2c599'
export const OTHER = '0x00000000000000000000000000000000000c0ffe'
export const TRANSFER = toEventSelector('Transfer(address,address,uint256)')
export const APPROVAL = toEventSelector('Approval(address,address,uint256)')

const EMPTY_TRIE = '0x56e81f171bcc55a6ff8345e692c0f86e5b48e01b996cadc001622fb5e363b421'
const hash = (seed) => `0x${createHash('sha256').update(seed).digest('hex')}`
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

export function makeChain({ first = 0, count = 60, logsOf = usualLogs, fork = (_block) => '' } = {}) {
  return Array.from({ length: count }, (_, i) => {
    const number = first + i
    const hashOf = (block) => hash(`block ${block}${fork(block)}`)
    const logs = logsOf(number)
    const place = { blockHash: hashOf(number), blockNumber: numberToHex(number), transactionIndex: '0x0' }
    const transactionHash = hash(`transaction ${number}`)
    const parties = { from: holder(0), to: WBTC, type: '0x0' }
    const bloom = `0x${'00'.repeat(256)}`
    const transaction = {
      ...place,
      ...parties,
      hash: transactionHash,
      nonce: '0x0',
      value: numberToHex(2n ** 200n + BigInt(number)),
    }
    const receipt = {
      ...place,
      ...parties,
      transactionHash,
      status: '0x1',
      gasUsed: '0x5208',
      cumulativeGasUsed: '0x5208',
      logsBloom: bloom,
      logs: logs.map((log, index) => ({
        ...log,
        ...place,
        blockTimestamp: numberToHex(timeOf(number)),
        transactionHash,
        logIndex: numberToHex(index),
        removed: false,
      })),
    }
    const block = {
      number: place.blockNumber,
      hash: place.blockHash,
      parentHash: hashOf(number - 1),
      timestamp: numberToHex(timeOf(number)),
      miner: holder(0),
      sha3Uncles: word(0),
      stateRoot: word(0),
      receiptsRoot: word(0),
      transactionsRoot: logs.length > 0 ? word(1) : EMPTY_TRIE,
      logsBloom: bloom,
      gasLimit: '0x1c9c380',
      gasUsed: '0x5208',
      extraData: '0x',
      transactions:
        logs.length > 0 ? [{ ...transaction, input: '0x00ff', gas: '0x5208', gasPrice: '0x1' }] : [],
    }
    return { number, block, receipts: logs.length > 0 ? [receipt] : [] }
  })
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
