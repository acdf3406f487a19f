/** WBTC's own contracts: whether the chain has them, and the requests and merchants from before the stored logs. */
import { parseAbi } from 'viem'
import { WBTC, WBTC_CONTRACTS } from '../../../config/mainnet.js'
import { startBlockOf, wbtcContractsOf } from '../../../config/project.js'
import { contractReads } from '../../../datasets/contract-reads.js'
import { blocksIn } from '../../../lake/coverage.js'
import { blocksNoted, transferFiles } from '../../../lake/follow-ups.js'
import { hasCode } from '../../../rpc/tokens.js'
import { BadReplyError } from '../../../support/errors.js'
import { extent, intersect, LAST_BLOCK, numbers, overlaps, subtract } from '../../../support/intervals.js'
import { log } from '../../../support/log.js'
import type { FollowUpContext } from './context.js'
import { saveAt } from './files.js'
import { callOf, decoded, type Pin } from './pin.js'

const ABI = parseAbi([
  'function getMintRequestsLength() view returns (uint256)',
  'function getBurnRequestsLength() view returns (uint256)',
  'function getMintRequest(uint256)',
  'function getBurnRequest(uint256)',
  'function getMerchants()',
  'function factory()',
  'function members()',
])
const GETTERS = { wbtc_controller: ['factory', 'members'], wbtc_members: ['getMerchants'], wbtc_factory: [] }
/** Mainnet has about a thousand. */
const MOST_REQUESTS = 100_000
const FOLDER = { address: [WBTC_CONTRACTS.wbtc_factory] }

async function findContracts(context: FollowUpContext, addresses: string[]): Promise<string[]> {
  const { lake, node, pins, scope } = context
  const found = blocksNoted(await lake.manifests({ datasets: [contractReads.name] }), 'found')
  const exists = await Promise.all(addresses.map((address) => found.has(address) || hasCode(node, address)))
  const present = addresses.filter((_, i) => exists[i])
  const blocks = intersect(scope, [[startBlockOf(WBTC, node.chainId), LAST_BLOCK]])
  const left = present
    .map((address) => [address, subtract(blocks, found.get(address) ?? [])] as const)
    .filter(([, missing]) => missing.length > 0)
  if (left.length > 0) {
    const followUp = { found: Object.fromEntries(left) }
    await saveAt(context, await pins.header(extent(blocks)[1]), {
      dataset: contractReads,
      filter: FOLDER,
      rows: [],
      followUp,
    })
  }
  return present
}

async function requestCalls(pin: Pin, factory: string) {
  const kinds = ['getMintRequest', 'getBurnRequest']
  const lengths = await pin.read(kinds.map((kind) => callOf(ABI, factory, `${kind}sLength`)))
  return kinds.flatMap((kind, i) => {
    const length = Number(decoded(ABI, lengths[i]) ?? 0)
    if (length > MOST_REQUESTS)
      throw new BadReplyError(`${factory} claims ${length} requests, past the limit of ${MOST_REQUESTS}`)
    return numbers([0, length - 1]).map((nonce) => callOf(ABI, factory, kind, nonce))
  })
}

/** One reading serves an unbroken range of blocks, whose logs then keep it current. */
export async function readWbtc(context: FollowUpContext): Promise<void> {
  const { lake, node, pins, project } = context
  const contracts = wbtcContractsOf(project)
  const present = await findContracts(
    context,
    contracts.map(({ address }) => address),
  )
  const manifests = await lake.manifests()
  const [first, last] = blocksIn(transferFiles(manifests, WBTC.address)).at(-1) ?? []
  if (first === undefined || last === undefined) return
  const examined = blocksNoted(manifests, 'examined')
  const left = contracts.filter(
    ({ address }) =>
      present.includes(address) && !overlaps(examined.get(address) ?? [], [[first, LAST_BLOCK]]),
  )
  if (left.length === 0) return
  const pin = (await pins.at(Math.min(last, node.final))) ?? (await pins.newest())
  if (!pin) return log(`Earlier mint and burn requests cannot be read: ${pins.whyNoState}`)

  const calls = await Promise.all(
    left.map(({ address, role }) =>
      role === 'wbtc_factory'
        ? requestCalls(pin, address)
        : GETTERS[role].map((name) => callOf(ABI, address, name)),
    ),
  )
  const rows = (await pin.read(calls.flat())).filter((read) => read !== undefined)
  if (!(await pin.isStillThere())) return
  const { number } = pin.block
  const followUp = {
    examined: Object.fromEntries(left.map(({ address }) => [address, [[number, number] as const]])),
  }
  await saveAt(context, pin.block, { dataset: contractReads, filter: FOLDER, rows, followUp })
}
