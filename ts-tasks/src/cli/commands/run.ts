import { Lake } from '../../lake/lake.js'
import { Node } from '../../rpc/node.js'
import { extract } from '../../sources/rpc/extract.js'
import { confirmChain } from '../../sources/rpc/identity.js'
import { planProject } from '../../sources/rpc/plan-project.js'
import { assertFinal, parsePicks, select, selectOnwards, selectSince } from '../../sources/rpc/selection.js'
import { resolveTokens } from '../../sources/rpc/tokens.js'
import { union } from '../../support/intervals.js'
import { transform } from '../../warehouse/dbt.js'
import { assertSameLake, load } from '../../warehouse/load.js'
import { Warehouse } from '../../warehouse/warehouse.js'
import { type Context, realContext } from '../context.js'
import type { PacingFlags } from '../options.js'
import { topSenders } from '../top-senders.js'

export interface RunFlags extends PacingFlags {
  blocks?: string[]
  /** Unix seconds. */
  from?: number
}

export async function runProject(context: Context, flags: RunFlags): Promise<void> {
  const { settings, project } = context
  const picks = await parsePicks(flags)
  const lake = await Lake.open(settings)
  const record = await lake.record()
  await using node = await Node.connect(settings.rpcUrls, flags)
  const chain = await confirmChain(lake, node, { settle: true })
  const tokens = await resolveTokens(node, project, record?.tokens)
  const { pieces, notFinal } = picks
    ? await select(node, picks)
    : flags.from === undefined
      ? await selectOnwards(node, lake, project, record?.wanted)
      : await selectSince(node, flags.from)
  if (pieces.every((piece) => piece.length === 0)) assertFinal(node, notFinal)
  const makePlan = () => planProject(lake, node.chainId, project, pieces, flags)
  const plan = await makePlan()

  // Opened before anything is written, so that a wrong setting does not show only after hours of extraction.
  await using warehouse = await Warehouse.open(settings)
  await assertSameLake(warehouse, lake, record)
  await lake.claim(chain, (current) => ({
    ...current,
    wanted: union([...current.wanted, ...pieces.flat()]),
    tokens: { ...current.tokens, ...tokens },
  }))
  await extract(lake, node, plan, makePlan, flags)
  await load(warehouse, lake, project)
  await transform(warehouse, settings.home)
  console.log(await topSenders(warehouse, lake, context))
  assertFinal(node, notFinal)
}

export const runCommand = async (flags: RunFlags): Promise<void> =>
  runProject(await realContext(flags), flags)
