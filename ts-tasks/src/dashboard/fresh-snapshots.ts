import PQueue from 'p-queue'
import type { Warehouse } from '../warehouse/warehouse.js'
import type { Snapshot } from './snapshot.js'
import { takeSnapshot } from './take-snapshot.js'

/** A build replaces a mart or appends to it, and either changes this. */
const VERSION = `
  SELECT toString(groupBitXor(cityHash64(name, uuid, metadata_modification_time, coalesce(total_rows, 0)))) AS version
  FROM system.tables WHERE database = 'analytics'`

/** Gives the current snapshot, and runs the cards only when the marts have changed. */
export class FreshSnapshots implements AsyncDisposable {
  readonly #oneAtATime = new PQueue({ concurrency: 1 })
  #warehouse?: Warehouse
  #latest?: { version?: string; snapshot: Snapshot }

  constructor(
    private readonly open: () => Promise<Warehouse>,
    private readonly isDemo: boolean,
  ) {}

  current(): Promise<Snapshot> {
    return this.#oneAtATime.add(async () => {
      try {
        this.#warehouse ??= await this.open()
        const [{ version } = {}] = await this.#warehouse.rows<{ version: string }>(VERSION)
        if (!this.#latest || this.#latest.version !== version)
          this.#latest = { version, snapshot: await takeSnapshot(this.#warehouse, this.isDemo) }
        return this.#latest.snapshot
      } catch (error) {
        // An embedded server that has died comes back on another port.
        await this.#disconnect()
        throw error
      }
    })
  }

  async #disconnect(): Promise<void> {
    await this.#warehouse?.[Symbol.asyncDispose]()
    this.#warehouse = undefined
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#oneAtATime.add(() => this.#disconnect())
  }
}
