import { mkdir } from 'node:fs/promises'
import { dirname } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import type { Warehouse } from '../warehouse/warehouse.js'
import { renderHtml } from './html.js'
import { takeSnapshot } from './take-snapshot.js'

/** Writes the dashboards as one HTML file. A reader sees the old file or the new one, never a part. */
export async function writeDashboard(
  warehouse: Warehouse,
  { path, isDemo }: { path: string; isDemo: boolean },
): Promise<void> {
  const html = await renderHtml(await takeSnapshot(warehouse, isDemo), { isServed: false })
  await mkdir(dirname(path), { recursive: true })
  await writeFileAtomic(path, html)
}
