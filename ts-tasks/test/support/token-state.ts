/** `eth_call` for the replay node: balances as its blocks' transfers leave them. */
import { decodeFunctionData, encodeFunctionResult, erc20Abi, multicall3Abi, zeroAddress } from 'viem'
import { logsIn, TRANSFER, word } from './chain.js'

export const MULTICALL3 = '0xca11bde05977b3631167028862be2a173976ca11'
/** Everyone starts rich, so that any made-up transfer is covered. */
const OPENING_BALANCE = 2n ** 128n

function changesUpTo(blocks, token, block) {
  const changes = new Map()
  const add = (topic, amount) =>
    changes.set(`0x${topic.slice(26)}`, (changes.get(`0x${topic.slice(26)}`) ?? 0n) + amount)
  for (const { address, topics, data } of logsIn(blocks, 1, block)) {
    if (address !== token || topics[0] !== TRANSFER || topics.length !== 3) continue
    add(topics[1], -BigInt(data))
    add(topics[2], BigInt(data))
  }
  return changes
}

/**
 * Any address answers as a token, unless `node.contracts(to, data)` does. `node.rebase(holder, block, token)` adds to a
 * balance with no transfer. `node.multicallFrom` is where Multicall3 exists.
 */
export function answerCall(node, call, block) {
  const ledgers = new Map()
  function answerToken(token, data) {
    if (!['0x18160ddd', '0x70a08231'].includes(data.slice(0, 10))) return '0x'
    const changes = ledgers.getOrInsertComputed(token, () => changesUpTo(node.blocks, token, block))
    const holder = decodeFunctionData({ abi: erc20Abi, data }).args?.[0].toLowerCase()
    if (holder === zeroAddress) return word(0)
    const change = holder ? (changes.get(holder) ?? 0n) : -(changes.get(zeroAddress) ?? 0n)
    return word(BigInt.asUintN(256, OPENING_BALANCE + change + (node.rebase?.(holder, block, token) ?? 0n)))
  }
  const answer = (to, data) => node.contracts?.(to, data) ?? answerToken(to, data)
  if (call.to !== MULTICALL3) return answer(call.to, call.data)
  if (block < (node.multicallFrom ?? 0)) return '0x'
  const [calls] = decodeFunctionData({ abi: multicall3Abi, data: call.data }).args
  const result = calls.map(({ target, callData }) => ({
    success: true,
    returnData: answer(target.toLowerCase(), callData),
  }))
  return encodeFunctionResult({ abi: multicall3Abi, functionName: 'aggregate3', result })
}
