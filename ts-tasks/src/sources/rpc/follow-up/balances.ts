/** Closing balances, from which the transfers give every earlier one. Unlike opening ones, they need no archive node. */
import { loadLabels } from '../../../config/labels.js'
import { ZERO_ADDRESS } from '../../../config/mainnet.js'
import type { Token } from '../../../config/project.js'
import { contractReads } from '../../../datasets/contract-reads.js'
import { blocksIn } from '../../../lake/coverage.js'
import { sourceId, sourcesOf, transferFiles } from '../../../lake/follow-ups.js'
import { balancesReadIn, startsAtOrigin } from '../../../lake/subjects.js'
import { balanceCall, supplyCall } from '../../../rpc/balances.js'
import { fingerprint } from '../../../support/digest.js'
import { describe, overlaps } from '../../../support/intervals.js'
import { log } from '../../../support/log.js'
import type { FollowUpContext } from './context.js'
import { saveAt } from './files.js'
import { partiesIn } from './parties.js'
import type { Pin } from './pin.js'

async function readHolders(
  context: FollowUpContext,
  pin: Pin,
  token: string,
  holders: string[],
  sources: string[],
) {
  const reads = await pin.read([
    { name: 'totalSupply', ...supplyCall(token) },
    ...[ZERO_ADDRESS, ...holders].map((holder) => ({ name: 'balanceOf', ...balanceCall(token, holder) })),
  ])
  if (!(await pin.isStillThere())) return
  const rows = reads.filter((read) => read !== undefined)
  await saveAt(context, pin.block, {
    dataset: contractReads,
    filter: { address: [token] },
    rows,
    followUp: { sources },
  })
}

export async function readBalances(context: FollowUpContext, token: Token): Promise<void> {
  const { lake, node, pins, project, scope } = context
  const { address } = token
  const manifests = await lake.manifests()
  const files = transferFiles(manifests, address)
  const stretches = blocksIn(files)
  // The large holders that have names may not move for months.
  const labelled = (await loadLabels(project)).map((label) => label.address)
  const labelsId = fingerprint(labelled)

  for (const stretch of stretches) {
    const [, last] = stretch
    const isNewest = stretch === stretches.at(-1)
    if (last > node.final || !(isNewest || overlaps([stretch], scope))) continue
    if (startsAtOrigin(token, node.chainId, stretch)) continue
    const own = files.filter(({ blocks }) => overlaps(blocks, [stretch]))
    // An earlier balance cannot be carried forward where balances do not follow transfers.
    const drifts = own.some(({ reconciled }) => reconciled?.[address] === 'unexplained')
    const done = sourcesOf(balancesReadIn(manifests, address, drifts ? [last, last] : stretch))
    const left = (isNewest ? files : own).filter((file) => !done.has(sourceId(file)))
    const lacksLabelled = isNewest && !done.has(labelsId)
    if (left.length === 0 && !lacksLabelled) continue

    const pin = await pins.at(last)
    if (!pin) {
      const name = token.symbol ?? address
      log(`The balances of ${name} in blocks ${describe([stretch])} cannot be read: ${pins.whyNoState}`)
      continue
    }
    for await (const group of partiesIn(lake, left, address)) {
      const sources = group.files.map((file) => sourceId(file))
      await readHolders(context, pin, address, [...group.parties], sources)
    }
    if (lacksLabelled) await readHolders(context, pin, address, labelled, [labelsId])
  }
}
