import { randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, statSync } from 'node:fs'
import { open, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { ifMissing } from '../support/errors.js'
import { lock } from '../support/lock.js'
import { STAGING } from './names.js'
import type { LocalFile, Store, StoredObject } from './store.js'

export class FolderStore implements Store {
  /** Inside the lake, so that a rename moves a file into place. */
  readonly scratch: string

  constructor(readonly location: string) {
    this.scratch = join(location, STAGING)
  }

  read(key: string): Promise<string | undefined> {
    return readFile(join(this.location, key), 'utf8').catch(ifMissing)
  }

  async update(
    key: string,
    change: (current: string | undefined) => Promise<string | undefined>,
  ): Promise<void> {
    await using _ = await lock(join(this.location, '_locks', `${key.replaceAll('/', '-')}.lock`))
    const next = await change(await this.read(key))
    if (next === undefined) return
    // Not write-file-atomic, which takes a short write on a full disk for a whole one.
    const path = this.#prepare(`${STAGING}${randomUUID()}.tmp`)
    try {
      await writeFile(path, next)
      await this.put(key, path)
    } finally {
      await rm(path, { force: true })
    }
  }

  async put(key: string, path: string): Promise<void> {
    const file = await open(path, 'r+')
    await file.sync().finally(() => file.close())
    await rename(path, this.#prepare(key))
  }

  async move(from: string, to: string): Promise<void> {
    await rename(join(this.location, from), this.#prepare(to)).catch(ifMissing)
  }

  remove(key: string): Promise<void> {
    return rm(join(this.location, key), { force: true })
  }

  async list(folder: string): Promise<StoredObject[]> {
    const names = await readdir(join(this.location, folder), { recursive: true }).catch(ifMissing)
    return (names ?? []).flatMap((name) => {
      const stats = statSync(join(this.location, folder, name), { throwIfNoEntry: false })
      return stats?.isFile() ? { key: folder + name, bytes: stats.size, modified: stats.mtime } : []
    })
  }

  async localFile(key: string): Promise<LocalFile | undefined> {
    const path = join(this.location, key)
    return existsSync(path) ? { path, [Symbol.asyncDispose]: async () => {} } : undefined
  }

  #prepare(key: string): string {
    const path = join(this.location, key)
    mkdirSync(dirname(path), { recursive: true })
    return path
  }
}
