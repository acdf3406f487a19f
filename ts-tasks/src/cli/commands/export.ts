import { join } from 'node:path'
import type { AskNode } from '../../export/block-hash.js'
import type { Format } from '../../export/columns.js'
import { writeExport } from '../../export/export.js'
import { MANIFEST } from '../../export/folder.js'
import { chooseTokens } from '../../export/scope.js'
import { Lake } from '../../lake/lake.js'
import { projectTokens } from '../../lake/tokens.js'
import { fetchHeader } from '../../rpc/headers.js'
import { Node } from '../../rpc/node.js'
import { confirmChain } from '../../sources/rpc/identity.js'
import { IncompleteError, UsageError } from '../../support/errors.js'
import { counted, log } from '../../support/log.js'
import { Warehouse } from '../../warehouse/warehouse.js'
import { storedContext } from '../context.js'

interface ExportFlags {
  block?: string
  token?: string
  format: Format
  output?: string
  demo?: boolean
}

function parseBlock(text: string): number {
  const block = /^\d+(_\d+)*$|^\d{1,3}(,\d{3})+$/.test(text) ? Number(text.replace(/\D/g, '')) : Number.NaN
  if (block < 2 ** 32) return block
  throw new UsageError(`--block is "${text}". Give one block's number, such as 18000000.`)
}

const askNodeAt =
  (urls: URL[], lake: Lake): AskNode =>
  async (block, later) => {
    await using node = await Node.connect(urls, { isGlance: true })
    await confirmChain(lake, node, { writes: false })
    // One endpoint answers both, since its word on the later block is what vouches for the earlier.
    const { endpoint, rules } = node.probed.find(({ head }) => head >= later.number) ?? node.probed[0]
    const { hash } = await fetchHeader(endpoint, later.number, rules)
    if (hash !== later.hash) throw new IncompleteError(`its block ${later.number} is not the lake's`)
    return (await fetchHeader(endpoint, block, rules)).hash
  }

export async function exportCommand(flags: ExportFlags): Promise<void> {
  const block = flags.block === undefined ? undefined : parseBlock(flags.block)
  const { settings, project, isDemo } = await storedContext(flags)
  const lake = await Lake.open(settings)
  const { known, unknown } = projectTokens(project, (await lake.existingRecord()).tokens)
  if (unknown.length > 0)
    throw new IncompleteError(`The lake has nothing on the token ${unknown[0]}. Use "ethlake run" first.`)
  if (known.length === 0) throw new UsageError('ethlake.yaml lists no tokens. Add one to export.')
  const tokens = chooseTokens(known, flags.token)

  await using warehouse = await Warehouse.open(settings)
  const { folder, manifest } = await writeExport(warehouse, lake, {
    tokens,
    block,
    format: flags.format,
    folder: flags.output,
    isDemo,
    askNode: settings.rpcUrls.length > 0 ? askNodeAt(settings.rpcUrls, lake) : undefined,
  })
  for (const caveat of manifest.caveats) log(caveat)
  console.log(`As of block ${manifest.block.number}, ${manifest.block.hash}`)
  for (const { name, rows } of manifest.files) console.log('%s: %s', join(folder, name), counted(rows, 'row'))
  console.log(join(folder, MANIFEST))
}
