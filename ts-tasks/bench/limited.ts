/** How well `extract` uses a provider's limits when it is told nothing about them. */
import { mkdtemp } from 'node:fs/promises'
import { join } from 'node:path'
import { sum } from '../src/support/collections.js'
import { fewestCalls, logsInRange, type Shape } from './chain.js'
import type { Calls, Limits } from './node.js'
import { extractLogs, inspect, measure, rounded, startNode } from './tools.js'

const SHAPE: Shape = { logsPerBlock: 2, blocks: 1_000_000, isBursty: true }
const LIMITS = { latencyMs: 50, perSecond: 25, mostLogs: 10_000 }

export async function underLimits(scratch: string): Promise<object[]> {
  await using node = await startNode(SHAPE)
  const callsSoFar = async (limits?: Limits) =>
    (await fetch(node.url, { headers: { limits: JSON.stringify(limits ?? null) } })).json() as Promise<Calls>
  const results: object[] = []
  for (const hints of [false, true]) {
    console.error(`limited: ethlake, ${hints ? 'with' : 'no'} hints`)
    await callsSoFar({ ...LIMITS, hints })
    const folder = await mkdtemp(join(scratch, 'run-'))
    const { seconds } = await measure(extractLogs(SHAPE), folder, node.url)
    const { taken, throttled } = await callsSoFar()
    const { rows, files } = await inspect(folder)
    if (rows !== logsInRange(SHAPE))
      throw new Error(`ethlake wrote ${rows} rows, but the chain has ${logsInRange(SHAPE)}`)
    const [total, getLogs = 0] = [sum(Object.values(taken)), taken.eth_getLogs]
    const fewest = fewestCalls(SHAPE, LIMITS.mostLogs)
    results.push({
      hints,
      logs: rows,
      seconds: rounded(seconds),
      '% of rate': rounded((100 * total) / (LIMITS.perSecond * seconds), 1),
      throttled,
      eth_getLogs: getLogs,
      fewest,
      ratio: rounded(getLogs / fewest),
      'other calls': total - getLogs,
      'per chunk': rounded((total - getLogs) / files),
    })
  }
  return results
}
