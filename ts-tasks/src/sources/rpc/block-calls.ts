import type { BlockPart } from '../../datasets/dataset.js'
import type { Filter } from '../../datasets/filter.js'
import { hashOf, type RpcBlock, toQuantity } from '../../datasets/replies.js'
import { isKind, isRefusal, RpcError } from '../../rpc/failure.js'
import type { Probed } from '../../rpc/node.js'
import { areSingleReceiptsCheaper } from '../../rpc/providers.js'
import { briefly, type Request, resultOf, type Sender } from '../../rpc/reply.js'
import { checkHeader } from '../../verify/blocks.js'
import { type ChainRules, rulesOut } from '../../verify/proofs.js'
import { fallback } from './fallback.js'
import type { BlockReplies } from './read-block.js'

export interface Wanted {
  parts: BlockPart[]
  /** Receipts are skipped where the header proves that none has a log for this filter. */
  onlyFor?: Filter
  /** Nothing but the block's logs is needed, so a node with no receipts can still serve. */
  logsWillDo?: boolean
}

/** A longer block has too many transactions for their number to matter, and is left for a worker to parse. */
const SHORT_BLOCK_BYTES = 32 << 10
const SHORT_REPLY_BYTES = 200
const REFUSALS_THAT_MEAN_NEVER = 4

function blockIn(body: Buffer, number: number): RpcBlock {
  const block = resultOf<RpcBlock>(body)
  checkHeader(block, number)
  return block as RpcBlock
}

/** Asks one endpoint for blocks and their parts, by whichever methods it has and charges least for. */
export class BlockCalls {
  readonly #receiptsFallback = fallback()
  readonly #logsFallback = fallback((error) => this.#showsNoReceipts(error))
  // The two formats differ a little, so a passing fault is no reason to change.
  readonly #tracesFallback = fallback(isRefusal)
  #hasGivenReceipts = false
  #refusals = 0

  constructor(
    private readonly probed: Probed,
    private readonly rules: ChainRules,
  ) {}

  async fetch(sender: Sender, number: number, wanted: Wanted): Promise<BlockReplies> {
    const hasTransactions = wanted.parts.includes('transactions')
    const params = [toQuantity(number), hasTransactions]
    const block = await sender.send({ method: 'eth_getBlockByNumber', params, isSmall: !hasTransactions })
    const [receipts, traces] = await Promise.all([
      wanted.parts.includes('receipts') ? this.#receiptsOrLogs(sender, number, block, wanted) : {},
      // Genesis ran nothing, and geth refuses to trace it.
      wanted.parts.includes('traces') && number > 0 ? this.#traces(sender, number) : undefined,
    ])
    return { number, block, hasTransactions, traces, ...receipts }
  }

  /** Logs alone cannot be proved, so a passing fault must not be taken for this. */
  #showsNoReceipts(error: unknown): error is RpcError {
    if (this.#hasGivenReceipts) return false
    return isKind(error, 'refused')
      ? ++this.#refusals >= REFUSALS_THAT_MEAN_NEVER
      : isKind(error, 'unsupported')
  }

  async #receiptsOrLogs(
    sender: Sender,
    number: number,
    body: Buffer,
    { onlyFor, logsWillDo }: Wanted,
  ): Promise<Pick<BlockReplies, 'receipts' | 'logs'>> {
    const block = onlyFor || body.length < SHORT_BLOCK_BYTES ? blockIn(body, number) : undefined
    if (block?.transactions?.length === 0) return { receipts: [] }
    if (block && onlyFor && rulesOut(block, onlyFor, this.rules)) return {}
    const receipts = async () => {
      const bodies = await this.#receipts(sender, number, body, block)
      this.#hasGivenReceipts = true
      return { receipts: bodies }
    }
    if (!logsWillDo) return receipts()
    const params = [{ fromBlock: toQuantity(number), toBlock: toQuantity(number) }]
    return this.#logsFallback<Pick<BlockReplies, 'receipts' | 'logs'>>(receipts, async () => ({
      logs: await sender.send({ method: 'eth_getLogs', params }),
    }))
  }

  #receipts(sender: Sender, number: number, body: Buffer, block?: RpcBlock): Promise<Buffer[]> {
    const { name, provider } = this.probed.endpoint.channel
    async function ask(request: Request): Promise<Buffer> {
      const reply = await sender.send(request)
      if (reply.length > SHORT_REPLY_BYTES || resultOf(reply) !== null) return reply
      throw new RpcError('refused', `${name} answered ${request.method} with null for block ${number}`)
    }
    const whole = async () => [
      await briefly(() =>
        ask({ method: 'eth_getBlockReceipts', params: [toQuantity(number)], hasAlternative: true }),
      ),
    ]
    async function singly(): Promise<Buffer[]> {
      const single = (hash: string) =>
        briefly(() => ask({ method: 'eth_getTransactionReceipt', params: [hash], isSmall: true }))
      const [first, ...others] = (block ?? blockIn(body, number)).transactions.map(hashOf)
      // The first shows whether the node has them at all.
      return first ? [await single(first), ...(await Promise.all(others.map(single)))] : []
    }
    return block && areSingleReceiptsCheaper(provider, block.transactions.length)
      ? fallback()(singly, whole)
      : this.#receiptsFallback(whole, singly)
  }

  #traces(sender: Sender, number: number): Promise<BlockReplies['traces']> {
    const trace = (format: 'trace_block' | 'callTracer', method: string, ...options: unknown[]) =>
      briefly(async () => ({
        format,
        body: await sender.send({ method, params: [toQuantity(number), ...options] }),
      }))
    return this.#tracesFallback(
      () => trace('trace_block', 'trace_block'),
      () => trace('callTracer', 'debug_traceBlockByNumber', { tracer: 'callTracer' }),
    )
  }
}
