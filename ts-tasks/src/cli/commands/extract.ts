import { canonicalFilter, type Filter, isUnfiltered } from '../../datasets/filter.js'
import { datasetNamed, datasetsNamed } from '../../datasets/index.js'
import { layoutsFor, U256_FORMS, type U256Form } from '../../datasets/layout.js'
import { Lake } from '../../lake/lake.js'
import { parseRange } from '../../sources/rpc/block-syntax.js'
import { extract } from '../../sources/rpc/extract.js'
import { confirmChain } from '../../sources/rpc/identity.js'
import { planProject } from '../../sources/rpc/plan-project.js'
import { folderOf, planTargets, type Target } from '../../sources/rpc/plan-targets.js'
import { proveAndMend } from '../../sources/rpc/prove-files.js'
import { assertFinal, parsePicks, select, selectOnwards } from '../../sources/rpc/selection.js'
import { resolveTokens } from '../../sources/rpc/tokens.js'
import { UsageError } from '../../support/errors.js'
import { union } from '../../support/intervals.js'
import { realContext } from '../context.js'
import type { ExtractFlags } from '../extract-options.js'
import { describePlan, openSession, storedToProve } from '../session.js'

const U256_ALIASES: Record<string, U256Form> = {
  str: 'string',
  float: 'f64',
  float64: 'f64',
  float32: 'f32',
  uint32: 'u32',
  uint64: 'u64',
}

function u256Form(given: string): U256Form {
  const name = given.toLowerCase()
  const form = U256_FORMS.find((known) => known === name || known === U256_ALIASES[name])
  if (!form) throw new UsageError(`--u256-types is "${given}". Choose from ${U256_FORMS.join(', ')}.`)
  return form
}

function filterIn({
  contract = [],
  address = [],
  event = [],
  topic0 = [],
  topic1,
  topic2,
  topic3,
}: ExtractFlags): Filter {
  const hex = (digits: number, values: string[] = []) =>
    values.map((value) => `0x${value.replace(/^0x/i, '').padStart(digits, '0')}`)
  return canonicalFilter({
    address: hex(40, [...contract, ...address]),
    topic0: hex(64, [...topic0, ...event]),
    topic1: hex(64, topic1),
    topic2: hex(64, topic2),
    topic3: hex(64, topic3),
  })
}

/** Empty for the project's own datasets and contracts. */
function targetsIn(names: string[], flags: ExtractFlags): Target[] {
  const datasets = datasetsNamed(names)
  const filter = filterIn(flags)
  if (!isUnfiltered(filter) && !datasets.some(({ source }) => source === 'logs')) {
    const asked = names.length > 0 ? `not to ${names.join(', ')}` : 'and no dataset is named'
    throw new UsageError(
      `--contract and --topic0 to --topic3 apply to logs and erc20_transfers, ${asked}. Name one of those.`,
    )
  }
  const { csv, json, hex, columns, includeColumns, excludeColumns, u256Types, sort } = flags
  if (
    names.length === 0 &&
    [csv, json, hex, columns, includeColumns, excludeColumns, u256Types, sort].some(Boolean)
  ) {
    throw new UsageError(
      'Formats and column flags need a dataset. Name one, as in "ethlake extract logs --csv".',
    )
  }
  return layoutsFor(datasets, { ...flags, u256Types: u256Types?.map(u256Form) }).map((layout) => {
    const dataset = datasetNamed(layout.dataset)
    if (dataset.source !== 'logs') return { layout, filter: {} }
    if (!dataset.topic0) return { layout, filter }
    const { topic0 = [dataset.topic0], topic3, ...rest } = filter
    if (topic3 || !topic0.includes(dataset.topic0)) {
      throw new UsageError(
        `No row of ${dataset.name} can match that ${topic3 ? '--topic3' : '--topic0'}. Leave it out, or extract logs.`,
      )
    }
    return { layout, filter: rest }
  })
}

export async function extractCommand(names: string[], flags: ExtractFlags): Promise<void> {
  const { settings, project } = await realContext({
    rpc: flags.rpc,
    outputDir: flags.outputDir ?? flags.output,
  })
  const targets = targetsIn(names, flags)
  const isProject = targets.length === 0
  const picks = (await parsePicks(flags)) ?? (isProject ? undefined : [parseRange('0:latest', 'blocks')])
  if (flags.align && !picks)
    throw new UsageError('--align needs a range. Give one with --blocks or --timestamps.')

  const lake = await Lake.open(settings)
  const record = await lake.record()
  await using session = await openSession(lake, settings, flags)
  const { node } = session
  const chain = await confirmChain(lake, node, { writes: !flags.dry })
  const tokens = isProject ? await resolveTokens(node, project, record?.tokens) : {}
  const { pieces, notFinal } = picks
    ? await select(node, picks, flags.align ? flags.chunkSize : undefined)
    : await selectOnwards(node, lake, project, record?.wanted)
  const makePlan = (overwrite = false) =>
    isProject
      ? planProject(lake, node.chainId, project, pieces, { ...flags, overwrite })
      : planTargets(lake, node.chainId, targets, pieces, { ...flags, overwrite })

  const plan = await makePlan(flags.overwrite)
  const { jobs } = plan
  const ownFolders = isProject ? undefined : targets.map((target) => folderOf(target, pieces))
  const toProve = async () => (flags.prove ? storedToProve(session, pieces, ownFolders) : [])
  const described = async () => describePlan(session, jobs, flags.overwrite ? [] : await toProve(), notFinal)
  if (flags.dry) return console.log(await described())
  if (flags.verbose) console.error(await described())
  if (pieces.some((piece) => piece.length > 0)) {
    await lake.claim(chain, (current) => ({ ...current, tokens: { ...current.tokens, ...tokens } }))
    await extract(session, plan, makePlan)
    await proveAndMend(session, await toProve())
    if (isProject) {
      const { followUp } = await import('../../sources/rpc/follow-up/index.js')
      const rest = await followUp(session, { project, scope: union(pieces.flat()), plan: makePlan })
      await rest.fetchReceipts()
    }
    const folders = ownFolders ?? jobs.flatMap(({ outputs }) => outputs.map(({ folder }) => folder))
    for (const folder of new Set(folders)) console.log(`${lake.store.location}/${folder}`)
  }
  assertFinal(node, notFinal)
}
