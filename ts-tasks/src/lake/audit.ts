/** Holds the lake's files against its manifests. */
import pMap from 'p-map'
import { keysOf } from './commit.js'
import type { Manifest } from './documents.js'
import { DamagedFileError, type Lake } from './lake.js'
import { rangeInName, STRAYS } from './names.js'

const PARALLEL_FILES = 8

export interface Damage {
  manifest: Manifest
  key: string
  problem: string
}

/** Reads every file whole, which finds what a look at its size cannot. */
export async function findDamage(lake: Lake, manifests: Manifest[]): Promise<Damage[]> {
  async function inspect(manifest: Manifest): Promise<Damage[]> {
    if (manifest.doubted) return [{ manifest, key: manifest.file.key, problem: 'is in doubt' }]
    for (const file of [manifest.file, manifest.raw].filter((each) => each !== undefined)) {
      try {
        await using _ = await lake.verifiedFile({ file })
      } catch (error) {
        if (error instanceof DamagedFileError) return [{ manifest, key: file.key, problem: error.problem }]
        throw error
      }
    }
    return []
  }
  const found = (await pMap(manifests, inspect, { concurrency: PARALLEL_FILES })).flat()
  // Another process may have replaced a file in the meantime, which is no damage.
  const current = new Set(
    found.length > 0
      ? (await lake.manifests({ settle: true })).map(({ file }) => file.key + file.sha256)
      : [],
  )
  return found
    .filter(({ manifest: { file } }) => current.has(file.key + file.sha256))
    .sort((a, b) => a.key.localeCompare(b.key))
}

/** Files with a lake's names that no manifest lists, as after an index was lost. A glob would repeat their rows. */
export async function findStrays(lake: Lake, folders: string[]): Promise<string[]> {
  // Listed first, since a file is in place just before its manifest is.
  const listings = await pMap(folders, (folder) => lake.store.list(folder), { concurrency: PARALLEL_FILES })
  const datasets = [...new Set(folders.map((folder) => folder.split('/')[0] as string))]
  const listed = new Set((await lake.manifests({ settle: true, datasets })).flatMap(keysOf))
  return listings.flat().flatMap(({ key }) => (rangeInName(key) && !listed.has(key) ? key : []))
}

export async function setAside(lake: Lake, keys: string[]): Promise<void> {
  await pMap(keys, (key) => lake.store.move(key, STRAYS + key), { concurrency: PARALLEL_FILES })
}
