import { randomUUID } from 'node:crypto'
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import type { Settings } from '../config/settings.js'
import { FolderStore } from './folder-store.js'

export interface StoredObject {
  key: string
  bytes: number
  modified: Date
}

/** A file on this machine, which may be a copy that goes away when disposed of. */
export interface LocalFile extends AsyncDisposable {
  path: string
}

/** A folder or an S3 prefix. Keys are relative to it. */
export interface Store {
  /** For messages. */
  readonly location: string
  /** A local folder for files on their way in or out. */
  readonly scratch: string
  read(key: string): Promise<string | undefined>
  /** Replaces a small object, unless `change` gives undefined. No update is lost; `change` may run more than once. */
  update(key: string, change: (current: string | undefined) => Promise<string | undefined>): Promise<void>
  /** Takes over a finished file from `scratch`. */
  put(key: string, path: string): Promise<void>
  /** Does nothing if `from` is gone, so that it can be repeated. */
  move(from: string, to: string): Promise<void>
  remove(key: string): Promise<void>
  /** Everything under a folder, whose key ends with a slash. */
  list(folder: string): Promise<StoredObject[]>
  localFile(key: string): Promise<LocalFile | undefined>
}

export async function openStore({ lake, home }: Pick<Settings, 'lake' | 'home'>): Promise<Store> {
  if (lake.kind === 'folder') return new FolderStore(lake.path)
  const { S3Store } = await import('./s3-store.js')
  return new S3Store(lake.bucket, lake.prefix, join(home, 'scratch'))
}

export function scratchPath(store: Store): string {
  mkdirSync(store.scratch, { recursive: true })
  return join(store.scratch, `${randomUUID()}.tmp`)
}
