/** Writes follow-ups to the lake. */
import { type Batch, buildBatch } from '../../../datasets/batch.js'
import type { Column, FollowUpDataset } from '../../../datasets/dataset.js'
import type { Filter } from '../../../datasets/filter.js'
import { lakeLayout } from '../../../datasets/layout.js'
import { batchOf, rowsOf } from '../../../files/cells.js'
import { FORMAT_VERSION, type FollowUpNote, type Manifest } from '../../../lake/documents.js'
import { blocksNoted, sourcesOf } from '../../../lake/follow-ups.js'
import { fileName, lakeFolder } from '../../../lake/names.js'
import { scratchPath } from '../../../lake/store.js'
import type { Blocks } from '../../../support/intervals.js'
import type { Header } from '../../../verify/blocks.js'
import type { Session } from '../extract.js'
import { storedBatches } from '../mend.js'

interface Content<Row> {
  dataset: FollowUpDataset<Row>
  filter: Filter
  rows: Row[]
  followUp: FollowUpNote
}

type Description = Pick<Manifest, 'filter' | 'blocks' | 'lastBlockHash' | 'checks' | 'followUp'>

/** Takes the place of any file within its blocks. */
export async function saveBatch(
  { lake, node: { chainId }, workers }: Session,
  dataset: FollowUpDataset,
  batch: Batch,
  description: Description,
): Promise<void> {
  const { rows } = batch
  const [layout, path] = [lakeLayout(dataset), scratchPath(lake.store)]
  const writer = workers.openFile(layout, path)
  await writer.write(batch)
  const scope = { dataset: dataset.name, filter: description.filter }
  const file = {
    key: lakeFolder(scope) + fileName(chainId, layout, description.blocks),
    ...(await writer.end()),
  }
  const manifest = {
    format: FORMAT_VERSION,
    chainId,
    source: 'rpc',
    ...scope,
    ...description,
    rows,
    file,
  } as const
  await lake.commit({
    manifests: [manifest],
    moves: await lake.stage(new Map([[file.key, path]])),
    replaces: true,
  })
}

function withoutRepeats({ columns, key }: FollowUpDataset, batches: Batch[]): Batch {
  const positions = key.map((name) => columns.findIndex((column) => column.name === name))
  const rows = batches.flatMap((batch) => rowsOf(batch, columns))
  const byKey = new Map(rows.map((row) => [positions.map((i) => row[i]).join(), row]))
  return batchOf([...byKey.values()], columns)
}

/** Adds rows to the file of the block whose state they were read from. */
export async function saveAt<Row>(
  session: Session,
  block: Header,
  { dataset, filter, rows, followUp }: Content<Row>,
): Promise<void> {
  const { lake, node } = session
  const blocks: Blocks = [[block.number, block.number]]
  const key =
    lakeFolder({ dataset: dataset.name, filter }) + fileName(node.chainId, lakeLayout(dataset), blocks)
  const manifests = await lake.manifests({ datasets: [dataset.name], settle: true })
  const earlier = manifests.find(({ file }) => file.key === key)
  const batches = [
    ...(earlier ? await storedBatches(lake, earlier, dataset.columns as Column[]) : []),
    buildBatch(dataset.columns, rows, node.chainId),
  ]
  const notes = [earlier ?? {}, { followUp }]
  await saveBatch(session, dataset, withoutRepeats(dataset, batches), {
    filter,
    blocks,
    lastBlockHash: block.hash,
    checks: ['pinned'],
    followUp: {
      sources: [...sourcesOf(notes)],
      found: Object.fromEntries(blocksNoted(notes, 'found')),
      examined: Object.fromEntries(blocksNoted(notes, 'examined')),
    },
  })
}
