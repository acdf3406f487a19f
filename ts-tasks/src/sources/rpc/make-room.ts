import type { Layout } from '../../datasets/layout.js'
import type { Manifest } from '../../lake/documents.js'
import { fileName, lakeFolder } from '../../lake/names.js'
import { scratchPath } from '../../lake/store.js'
import { fetchHeader } from '../../rpc/headers.js'
import type { Node } from '../../rpc/node.js'
import { type Blocks, extent, intersect, search, subtract, union } from '../../support/intervals.js'
import type { Destination } from './chunk-files.js'
import { type Job, without } from './jobs.js'

async function split(
  destination: Destination,
  node: Node,
  layout: Layout,
  manifest: Manifest,
  sets: Blocks[],
): Promise<void> {
  const { lake, workers, chainId } = destination
  await using source = await lake.verifiedFile(manifest)
  const pieces = await Promise.all(
    sets.map(async (blocks) => {
      const last = extent(blocks)[1]
      const key = lakeFolder(manifest) + fileName(chainId, layout, blocks)
      const isEnd = last === extent(manifest.blocks)[1]
      const lastBlockHash = isEnd
        ? manifest.lastBlockHash
        : (await fetchHeader(node.at(last), last, node.rules)).hash
      return { blocks, key, path: scratchPath(lake.store), lastBlockHash }
    }),
  )
  const written = await workers.run('splitFile', { layout, source: source.path, pieces })
  const manifests = pieces.map(({ blocks, key, lastBlockHash }, i) => {
    const { rows, ...digest } = written[i] as (typeof written)[number]
    return { ...manifest, blocks, lastBlockHash, rows, file: { key, ...digest } }
  })
  const moves = await lake.stage(new Map(pieces.map(({ key, path }) => [key, path])))
  await lake.commit({ manifests: manifests as [Manifest], moves, replaces: true })
}

/**
 * Cuts stored files where the job's chunks begin and end. Each new file can then replace whole old ones,
 * so no row is lost or repeated wherever the job stops.
 */
export async function makeRoom(destination: Destination, node: Node, job: Job): Promise<void> {
  const extents = job.chunks.map(extent)
  for (const { layout, folder } of job.outputs.filter((output) => !output.layout.isExport)) {
    for (const manifest of await destination.lake.manifests({ datasets: [layout.dataset] })) {
      if (lakeFolder(manifest) !== folder) continue
      const [first, last] = extent(manifest.blocks)
      const nearby = job.chunks.slice(search(extents, first), search(extents, last) + 1)
      const replaced = nearby
        .map((chunk) => intersect(manifest.blocks, chunk))
        .filter((blocks) => blocks.length > 0)
      if (replaced.length === 0) continue
      const taken = union(replaced.flat())
      const isSampled = replaced.some((blocks) => blocks.length > 1)
      const kept = isSampled ? [subtract(manifest.blocks, taken)] : without([manifest.blocks], taken)
      const sets = [...replaced, ...kept].filter((blocks) => blocks.length > 0)
      if (sets.length > 1) await split(destination, node, layout, manifest, sets)
    }
  }
}
