/** Finds out what one endpoint can do, in about 70 small calls. */
import { toQuantity } from '../datasets/replies.js'
import { BadReplyError } from '../support/errors.js'
import { splitBatch } from './batch.js'
import { isKind } from './failure.js'
import type { Probed } from './node.js'
import { resultOf, type Sender } from './reply.js'
import { Transport } from './transport.js'

export interface Abilities {
  /** Undefined where not even the last final block has it. */
  firstBlock?: number
  firstState?: number
  hasBlockReceipts: boolean
  traceMethod?: string
  /** The widest `eth_getLogs` range that it took, of those tried. */
  logRange?: number
  takesBatches: boolean
}

const NOBODY = `0x${'0'.repeat(40)}`
const LOG_RANGES = [100_000, 10_000, 2000, 1000, 500, 100, 10, 5, 1] as const
const BATCH_CALLS = 10

/** False for a refusal. An outage or a bad key is thrown. */
async function answers(sender: Sender, method: string, ...params: unknown[]): Promise<boolean> {
  try {
    return resultOf(await sender.send({ method, params, hasAlternative: true })) !== null
  } catch (error) {
    if (error instanceof BadReplyError || isKind(error, 'refused', 'unsupported', 'pruned', 'failing'))
      return false
    throw error
  }
}

/** Nodes drop the oldest first, though they keep the genesis. */
async function firstWith(
  has: (block: string) => Promise<boolean>,
  final: number,
): Promise<number | undefined> {
  if (!(await has(toQuantity(final)))) return undefined
  if (final === 0 || (await has(toQuantity(1)))) return 0
  let [lacks, first] = [1, final]
  while (first - lacks > 1) {
    const middle = Math.floor((lacks + first) / 2)
    if (await has(toQuantity(middle))) first = middle
    else lacks = middle
  }
  return first
}

async function widestLogRange(sender: Sender, first: number, final: number): Promise<number | undefined> {
  const held = final - first + 1
  const widths = [...new Set(LOG_RANGES.map((width) => Math.min(width, held)))]
  for (const width of widths) {
    const filter = { address: NOBODY, fromBlock: toQuantity(final - width + 1), toBlock: toQuantity(final) }
    if (await answers(sender, 'eth_getLogs', filter)) return width
  }
  return undefined
}

async function takesBatches(url: URL): Promise<boolean> {
  await using cleanup = new AsyncDisposableStack()
  const transport = cleanup.adopt(new Transport(url, ''), (each) => each.close())
  const calls = Array.from({ length: BATCH_CALLS }, (_, id) => ({
    jsonrpc: '2.0',
    id,
    method: 'eth_chainId',
    params: [],
  }))
  const reply = await transport
    .post(calls, 'a batch', { bytes: 1 << 20, silenceMs: 10_000 })
    .catch(() => undefined)
  return (
    [...splitBatch(reply?.body ?? Buffer.of()).values()].filter((body) => body.includes('"result"'))
      .length === BATCH_CALLS
  )
}

export async function abilitiesOf(url: URL, { endpoint, final: lastFinal }: Probed): Promise<Abilities> {
  const final = Math.max(0, lastFinal)
  const newest = toQuantity(final)
  const firstBlock = await firstWith(
    (block) => answers(endpoint, 'eth_getBlockByNumber', block, false),
    final,
  )
  return {
    firstBlock,
    firstState: await firstWith((block) => answers(endpoint, 'eth_getBalance', NOBODY, block), final),
    hasBlockReceipts: await answers(endpoint, 'eth_getBlockReceipts', newest),
    traceMethod: (await answers(endpoint, 'trace_block', newest))
      ? 'trace_block'
      : (await answers(endpoint, 'debug_traceBlockByNumber', newest, { tracer: 'callTracer' }))
        ? 'debug_traceBlockByNumber'
        : undefined,
    logRange: await widestLogRange(endpoint, firstBlock ?? final, final),
    takesBatches: await takesBatches(url),
  }
}
