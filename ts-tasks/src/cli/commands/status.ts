import { networkName } from '../../lake/names.js'
import { describe } from '../../support/intervals.js'
import { counted } from '../../support/log.js'
import { storedContext } from '../context.js'
import { readStatus, type Status } from '../status-report.js'

function describeStatus({
  lake,
  chainId,
  demo,
  wanted,
  folders,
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
  const missing = gaps.map(
    ({ dataset, filter, blocks }) =>
      `${dataset}${filter.address ? ` of ${filter.address}` : ''}: ${describe(blocks, 20)}`,
  )
  return [
    ['Lake', lake],
    ['Chain', `${chainId} (${demo ? 'DEMO, made-up data' : networkName(chainId)})`],
    ['Wanted', describe(wanted, 20)],
    ...folders.flatMap(({ folder, blocks, rows, files, checks }) => [
      ['Holds', folder],
      ['', `blocks ${describe(blocks, 20)}: ${counted(rows, 'row')} in ${counted(files, 'file')}`],
      ['', `passed: ${checks.join(', ')}`],
    ]),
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
