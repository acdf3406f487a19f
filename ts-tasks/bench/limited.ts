/** How well `extract` uses a provider's limits when it is told nothing about them. */
import { mkdtemp } from 'node:fs/promises'
import { join } from 'node:path'
import { sum } from '../src/support/collections.js'
import { fewestCalls, logsInRange, type Shape } from './chain.js'
import type { Calls, Limits } from './node.js'
import { extractLogs, inspect, measure, rounded, startNode } from './tools.js'

const LIMITS = { latencyMs: 50, perSecond: 25, mostLogs: 10_000 }

async function extractUnder(limits: Limits, shape: Shape, url: string, scratch: string): Promise<object> {
  const callsSoFar = async (next?: Limits) =>
    (await fetch(url, { headers: { limits: JSON.stringify(next ?? null) } })).json() as Promise<Calls>
  console.error(`limited: ${shape.activity}, ${limits.hints ? 'with' : 'no'} hints`)
  await callsSoFar(limits)
  const folder = await mkdtemp(join(scratch, 'run-'))
  const { seconds } = await measure(extractLogs(shape), folder, { RPC_URL: url })
  const { taken, throttled } = await callsSoFar()
  const { rows, files } = await inspect(folder)
  if (rows !== logsInRange(shape))
    throw new Error(`ethlake wrote ${rows} rows, but the chain has ${logsInRange(shape)}`)
  const [total, getLogs = 0] = [sum(Object.values(taken)), taken.eth_getLogs]
  const fewest = fewestCalls(shape, limits.mostLogs)
  return {
    activity: shape.activity,
    hints: limits.hints,
    logs: rows,
    seconds: rounded(seconds),
    '% of rate': rounded((100 * total) / (limits.perSecond * seconds), 1),
    throttled,
    eth_getLogs: getLogs,
    fewest,
    ratio: rounded(getLogs / fewest),
    'other calls': total - getLogs,
    'per chunk': rounded((total - getLogs) / files),
  }
}

export async function underLimits(scratch: string): Promise<object[]> {
  const results: object[] = []
  for (const activity of ['steady', 'drifting', 'bursty'] as const) {
    const shape = { logsPerBlock: 2, blocks: 1_000_000, activity }
    await using node = await startNode(shape)
    for (const hints of [false, true])
      results.push(await extractUnder({ ...LIMITS, hints }, shape, node.url, scratch))
  }
  return results
}
