/** What the chain's contracts answer to `eth_call`. */
import {
  decodeFunctionData,
  encodeAbiParameters,
  encodeFunctionResult,
  type Hex,
  multicall3Abi,
  parseAbiParameters,
  toFunctionSelector,
} from 'viem'
import { FACTORIES, MULTICALL3, UNISWAP_V4, WBTC, WBTC_CONTRACTS } from '../../src/config/mainnet.js'
import { sum } from '../../src/support/collections.js'
import { digest } from '../blocks.js'
import {
  CONTRACTS,
  GAS_BURNERS,
  MERCHANTS,
  OTHER_TOKENS,
  OTHER_V3_POOLS,
  OTHER_V4_POOLS,
  PRICE_FEEDS,
  WBTC_POOLS,
  words,
} from './cast.js'
import { type Day, FIRST_BLOCK, timeOf } from './day.js'

export class CallError extends Error {}

/** By signature. Each takes its arguments as one hex string, and the block. */
type Functions = Record<string, (args: string, block: number) => string>

const OPENING_BALANCE = 3e10
const [MINTS, BURNS] = [810, 510]
const POOLS = [...WBTC_POOLS, ...OTHER_V3_POOLS, ...OTHER_V4_POOLS]
const selectors = new Map<string, string>()

const encoded = (types: string, ...values: unknown[]) =>
  encodeAbiParameters(parseAbiParameters(types), values)

function request(args: string): string {
  const nonce = Number(args)
  const types = 'uint256, address, uint256, string, string, uint256, string, bytes32'
  const [merchant, time] = [
    MERCHANTS[nonce % MERCHANTS.length],
    timeOf(FIRST_BLOCK) - 100_000 * (MINTS - nonce),
  ]
  return encoded(
    types,
    nonce,
    merchant,
    1e10,
    `3${digest('deposit').slice(0, 33)}`,
    digest(args),
    time,
    'approved',
    args,
  )
}

function wbtcContracts({ changes }: Day): [string, Functions][] {
  const balanceOf = (args: string, at: number) => {
    const own = changes.get(`0x${args.slice(-40)}`)
    return words(own ? OPENING_BALANCE + sum(own.map(({ block, amount }) => (block <= at ? amount : 0))) : 0)
  }
  const { wbtc_controller, wbtc_factory, wbtc_members } = WBTC_CONTRACTS
  return [
    [
      WBTC.address,
      { 'balanceOf(address)': balanceOf, 'totalSupply()': () => words(OPENING_BALANCE * changes.size) },
    ],
    [wbtc_controller, { 'factory()': () => words(wbtc_factory), 'members()': () => words(wbtc_members) }],
    [wbtc_members, { 'getMerchants()': () => encoded('address[]', MERCHANTS) }],
    [
      wbtc_factory,
      {
        'getMintRequestsLength()': () => words(MINTS),
        'getBurnRequestsLength()': () => words(BURNS),
        'getMintRequest(uint256)': request,
        'getBurnRequest(uint256)': request,
      },
    ],
  ]
}

const feeds = (): [string, Functions][] =>
  PRICE_FEEDS.map(({ proxy, aggregator, period, answer }) => {
    const latest = (_: string, block: number) => {
      const round = Math.floor(block / period)
      const [id, time] = [(1n << 64n) + BigInt(round), timeOf(round * period)]
      return words(id, answer, time, time, id)
    }
    return [
      proxy,
      {
        'latestRoundData()': latest,
        'decimals()': () => words(8),
        'phaseAggregators(uint16)': () => words(aggregator),
      },
    ]
  })

function dexContracts(): [string, Functions][] {
  const { v4 = [], others = [] } = Object.groupBy(POOLS, ({ version }) => (version === 4 ? 'v4' : 'others'))
  const keys = new Map(v4.map(({ id, key }) => [id.slice(0, 52), key]))
  const made = new Map(
    others.map(({ factory, tokens, fee, version, id }) => [
      factory + words(...tokens, ...(version === 3 ? [fee] : [])),
      id,
    ]),
  )
  return [
    [UNISWAP_V4.poolManager, {}],
    [
      UNISWAP_V4.positionManager,
      { 'poolKeys(bytes25)': (args) => keys.get(args.slice(0, 52)) ?? words(0, 0, 0, 0, 0) },
    ],
    ...Object.values(FACTORIES).map((factory): [string, Functions] => {
      const find = (args: string) => words(made.get(factory + args) ?? 0)
      return [factory, { 'getPair(address,address)': find, 'getPool(address,address,uint24)': find }]
    }),
    ...others.map(({ id, tokens, fee, version }): [string, Functions] => [
      id,
      {
        'token0()': () => words(tokens[0]),
        'token1()': () => words(tokens[1]),
        ...(version === 3 && { 'fee()': () => words(fee) }),
      },
    ]),
    ...OTHER_TOKENS.map((token, i): [string, Functions] => [
      token,
      { 'symbol()': () => encoded('string', `T${i}`), 'decimals()': () => words(18) },
    ]),
  ]
}

export class State {
  readonly #contracts: Map<string, Functions>

  constructor(day: Day) {
    const plain = [...CONTRACTS, MULTICALL3].map((address): [string, Functions] => [address, {}])
    this.#contracts = new Map([...plain, ...wbtcContracts(day), ...feeds(), ...dexContracts()])
  }

  code(address: string): string {
    return this.#contracts.has(address) ? '0x00' : '0x'
  }

  call(to: string, data: Hex, block: number): string {
    const output = to === MULTICALL3 ? this.#multicall(data, block) : this.#run(to, data, block)
    if (output === undefined) throw new CallError('execution reverted')
    return output
  }

  #multicall(data: Hex, block: number): string | undefined {
    const { functionName, args } = decodeFunctionData({ abi: multicall3Abi, data })
    if (functionName !== 'aggregate3') return undefined
    const result = args[0].map(({ target, callData }) => {
      const output = this.#run(target.toLowerCase(), callData, block)
      return { success: output !== undefined, returnData: (output ?? '0x') as Hex }
    })
    return encodeFunctionResult({ abi: multicall3Abi, functionName, result })
  }

  /** Undefined where it reverts. */
  #run(to: string, data: string, block: number): string | undefined {
    if (GAS_BURNERS.has(to)) throw new CallError('out of gas')
    const functions = this.#contracts.get(to)
    if (!functions) return '0x'
    const [, run] =
      Object.entries(functions).find(([name]) =>
        data.startsWith(selectors.getOrInsertComputed(name, toFunctionSelector)),
      ) ?? []
    return run?.(`0x${data.slice(10)}`, block)
  }
}
