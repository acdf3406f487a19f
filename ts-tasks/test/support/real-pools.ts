/** What the factories and pools would answer, for replaying real blocks. Each pool's address proves its tokens. */
import { readFileSync } from 'node:fs'
import { decodeFunctionData, encodePacked, getCreate2Address, keccak256, pad, parseAbi } from 'viem'
import { FACTORIES } from '../../src/config/mainnet.js'
import { packagePath } from '../../src/support/paths.js'
import { TRANSFER, word } from './chain.js'

export const sharedJson = (path) => JSON.parse(readFileSync(packagePath('../shared', path), 'utf8'))

const ABI = parseAbi([
  'function token0()',
  'function token1()',
  'function fee()',
  'function getPair(address, address)',
  'function getPool(address, address, uint24)',
])

function sushiPairs(blocks) {
  const { address: from, initCodeHash: bytecodeHash } = sharedJson('reference/wbtc-mainnet.json').venues
    .sushiswap_v2
  return blocks
    .flatMap(({ receipts }) => receipts)
    .filter(({ logs }) => logs.length < 100)
    .flatMap(({ logs }) => {
      const tokens = [
        ...new Set(logs.filter(({ topics }) => topics[0] === TRANSFER).map((log) => log.address)),
      ].sort()
      return tokens
        .flatMap((token0, i) =>
          tokens.slice(i + 1).map((token1) => ({ token0, token1, venue: 'sushiswap_v2' })),
        )
        .map((pair) => {
          const salt = keccak256(encodePacked(['address', 'address'], [pair.token0, pair.token1]))
          return [getCreate2Address({ from, salt, bytecodeHash }).toLowerCase(), pair]
        })
        .filter(([pair]) => logs.some(({ address }) => address === pair))
    })
}

export function realPools(blocks) {
  const seen = Object.entries(sharedJson('mainnet/expected/uniswap-pools-seen.json').pools)
  return new Map([
    ...seen.map(([address, pool]) => [address, { ...pool, venue: `uniswap_v${pool.version}` }]),
    ...sushiPairs(blocks),
  ])
}

/** For a replay node's `contracts`. */
export const answeringAs = (pools) => (to, data) => {
  const venue = Object.keys(FACTORIES).find((name) => FACTORIES[name] === to)
  if (!venue && !pools.has(to)) return undefined
  const { functionName, args } = decodeFunctionData({ abi: ABI, data })
  if (!venue) return pools.get(to)[functionName] === undefined ? '0x' : word(pools.get(to)[functionName])
  const asked = `${venue} ${args}`.toLowerCase()
  const match = [...pools].find(
    ([, pool]) => `${pool.venue} ${[pool.token0, pool.token1, ...(pool.fee ? [pool.fee] : [])]}` === asked,
  )
  return pad(match?.[0] ?? '0x')
}
