import { MOST_DECIMALS, type Token } from '../config/project.js'
import { UsageError } from '../support/errors.js'
import { ifRefused } from './failure.js'
import type { Node } from './node.js'
import { call } from './reply.js'

type Hex = `0x${string}`

const SELECTORS = { symbol: '0x95d89b41', decimals: '0x313ce567' }
const WORD = /^0x[0-9a-f]{64}$/i

export async function decodeSymbol(output: string): Promise<string | undefined> {
  const reply = output as Hex
  const { decodeAbiParameters, hexToString } = await import('viem')
  try {
    // Early tokens such as MKR return bytes32.
    const symbol = WORD.test(reply) ? hexToString(reply) : decodeAbiParameters([{ type: 'string' }], reply)[0]
    return symbol.replace(/\0+$/, '').slice(0, 64).toWellFormed() || undefined
  } catch {
    return undefined
  }
}

/** A node that will not say is taken to have it. */
export async function hasCode(node: Node, address: string): Promise<boolean> {
  return (await call<Hex>(node.at(node.final), 'eth_getCode', [address, 'latest']).catch(ifRefused)) !== '0x'
}

/** Checks that the token exists, and reads whatever the project leaves out. */
export async function readToken(node: Node, token: Token): Promise<Pick<Token, 'symbol' | 'decimals'>> {
  const { address } = token
  if (!(await hasCode(node, address))) {
    const name = token.symbol ? `${token.symbol} (${address})` : address
    throw new UsageError(
      `The token ${name} has no code on chain ${node.chainId}. Check RPC_URL, or list this chain's tokens in ethlake.yaml.`,
    )
  }
  const read = async (field: keyof typeof SELECTORS) =>
    (await call<Hex>(node.at(node.final), 'eth_call', [
      { to: address, data: SELECTORS[field] },
      'latest',
    ]).catch(ifRefused)) ?? '0x'

  const symbol = token.symbol ?? (await decodeSymbol(await read('symbol')))
  const decimals = token.decimals ?? Number((await read('decimals')).slice(0, 66))
  if (symbol !== undefined && decimals <= MOST_DECIMALS) {
    return {
      ...(token.symbol === undefined && { symbol }),
      ...(token.decimals === undefined && { decimals }),
    }
  }
  const lacking = symbol === undefined ? 'symbol' : 'decimals'
  throw new UsageError(
    `The token ${address} has no usable ${lacking}() on chain ${node.chainId}. Give its ${lacking} in ethlake.yaml.`,
  )
}
