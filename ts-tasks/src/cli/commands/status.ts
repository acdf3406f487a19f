import { describeNeed } from '../../lake/coverage.js'
import { networkName } from '../../lake/names.js'
import { groupBy } from '../../support/collections.js'
import { type Blocks, describe } from '../../support/intervals.js'
import { counted } from '../../support/log.js'
import { storedContext } from '../context.js'
import { readStatus, type Status } from '../status-report.js'

/** One line for each set of blocks. */
function describeChecks(outcome: string, blocksByCheck: Record<string, Blocks>): string[][] {
  const groups = groupBy(Object.entries(blocksByCheck), ([, blocks]) => describe(blocks, 20))
  return [...groups].map(([blocks, checks]) => [
    '',
    `${outcome} in ${blocks}: ${checks.map(([name]) => name).join(', ')}`,
  ])
}

function describeReconciliation({
  token,
  balanced,
  unexplained,
  notReconciled,
}: Status['reconciliation'][number]) {
  const lines = Object.entries({
    reconciled: balanced,
    'not reconciled, since its balances do not follow its transfers,': unexplained,
    'not reconciled': notReconciled,
  }).flatMap(([outcome, blocks]) =>
    blocks.length > 0 ? [['', `${outcome} in ${describe(blocks, 20)}`]] : [],
  )
  return lines.length > 0 ? [['Token', token], ...lines] : []
}

function describeStatus({
  lake,
  chainId,
  demo,
  wanted,
  folders,
  reconciliation,
  gaps,
  damaged,
  warehouse,
  node,
}: Status): string[][] {
  if (chainId === null) return [['Lake', `${lake}: nothing extracted yet`]]
  const loaded =
    'error' in warehouse
      ? warehouse.error
      : warehouse.bucketsToLoad > 0
        ? `${counted(warehouse.bucketsToLoad, 'bucket')} to load`
        : 'equal to the lake'
  const lag = !node
    ? 'unknown without RPC_URL'
    : 'error' in node
      ? node.error
      : `${counted(node.lag, 'block')} behind the last final one, ${node.final}`
  const missing = gaps.map((gap) => `${describeNeed(gap)}: ${describe(gap.blocks, 20)}`)
  return [
    ['Lake', lake],
    ['Chain', `${chainId} (${demo ? 'DEMO, made-up data' : networkName(chainId)})`],
    ['Wanted', describe(wanted, 20)],
    ...folders.flatMap(({ folder, blocks, rows, files, passed, unchecked }) => [
      ['Holds', folder],
      ['', `blocks ${describe(blocks, 20)}: ${counted(rows, 'row')} in ${counted(files, 'file')}`],
      ...describeChecks('passed', passed),
      ...describeChecks('unchecked', unchecked),
    ]),
    ...reconciliation.flatMap(describeReconciliation),
    ...(missing.length > 0 ? missing : ['none']).map((gap) => ['Gaps', gap]),
    ...damaged.map((key) => ['Damaged', key]),
    ['Warehouse', loaded],
    ['Lag', lag],
  ]
}

export async function statusCommand(flags: { json?: boolean; demo?: boolean }): Promise<void> {
  const status = await readStatus(await storedContext(flags))
  if (flags.json) return console.log(JSON.stringify(status))
  for (const [label = '', text] of describeStatus(status)) console.log('%s %s', label.padEnd(10), text)
}
