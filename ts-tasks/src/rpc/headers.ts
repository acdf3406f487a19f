import { type RpcBlock, toQuantity } from '../datasets/replies.js'
import { checkHeader, type Header } from '../verify/blocks.js'
import { type ChainRules, checkHash } from '../verify/proofs.js'
import { ifRefused } from './failure.js'
import { briefly, call, type Request, resultOf, type Sender } from './reply.js'

export const headerRequest = (block: number): Request => ({
  method: 'eth_getBlockByNumber',
  params: [toQuantity(block), false],
  isSmall: true,
})

/** Undefined where the node does not have the block, as with a pruned node's genesis. */
export async function findHeader(sender: Sender, block: number): Promise<Header | undefined> {
  const { method, params } = headerRequest(block)
  const reply = await call<RpcBlock>(sender, method, params).catch(ifRefused)
  return reply ? checkHeader(reply, block) : undefined
}

export function headerIn(body: Uint8Array, block: number, rules: ChainRules): Header {
  const reply = resultOf<RpcBlock>(body)
  const header = checkHeader(reply, block)
  checkHash(reply as RpcBlock, rules)
  return header
}

export const fetchHeader = (sender: Sender, block: number, rules: ChainRules): Promise<Header> =>
  briefly(async () => headerIn(await sender.send(headerRequest(block)), block, rules))
