/** One dbt run at a time in a warehouse, from whichever machine. Two would replace each other's tables half way. */
import { fstatSync } from 'node:fs'
import { hostname } from 'node:os'
import { join } from 'node:path'
import { setInterval, setTimeout as sleep } from 'node:timers/promises'
import { fingerprint } from '../support/digest.js'
import { IncompleteError } from '../support/errors.js'
import { lock } from '../support/lock.js'
import { log } from '../support/log.js'
import { AUDIT_PREFIX } from './schema.js'
import type { Warehouse } from './warehouse.js'

const LEASES = `eth_raw.${AUDIT_PREFIX}dbt_leases`
const LEASE_SECONDS = 30
const RENEWAL_MS = 5000
/** The holder stops this long after its last renewal, which is before another can begin. */
const GIVE_UP_MS = 25_000
const POLL_MS = 1000

export interface HeldTurn extends AsyncDisposable {
  /** Aborts if the turn is lost. */
  signal: AbortSignal
}

const onWait = () => log('Waiting for another command to finish with dbt')

/** Each contender writes its claim before it reads the others', so two can never both find themselves alone. */
class Lease {
  constructor(
    private readonly warehouse: Warehouse,
    private readonly owner: string,
  ) {}

  async acquire(): Promise<void> {
    await this.warehouse.execute(`CREATE TABLE IF NOT EXISTS ${LEASES} (owner String, at DateTime64(6), is_held Bool)
      ENGINE = Memory SETTINGS max_rows_to_keep = 1000`)
    for (let tries = 0; ; tries++) {
      if (!(await this.#hasRival())) {
        await this.write(true)
        if (!(await this.#hasRival())) return
        await this.write(false)
      }
      if (tries === 0) onWait()
      await sleep(POLL_MS * (0.5 + Math.random()))
    }
  }

  write(isHeld: boolean): Promise<void> {
    return this.warehouse.execute(`INSERT INTO ${LEASES} SELECT '${this.owner}', now64(6), ${isHeld}`)
  }

  /** Renews it until `stop`, and tells `onLost` if the server was out of reach for too long. */
  async keep(stop: AbortSignal, onLost: () => void): Promise<void> {
    const deadline = setTimeout(onLost, GIVE_UP_MS)
    try {
      for await (const _ of setInterval(RENEWAL_MS, undefined, { signal: stop }))
        await this.write(true).then(
          () => deadline.refresh(),
          () => {},
        )
    } catch {
      clearTimeout(deadline)
    }
  }

  async #hasRival(): Promise<boolean> {
    const rivals = await this.warehouse.rows(`SELECT owner FROM ${LEASES} WHERE owner != '${this.owner}'
      GROUP BY owner HAVING argMax(is_held, at) AND max(at) > now64(6) - INTERVAL ${LEASE_SECONDS} SECOND`)
    return rivals.length > 0
  }
}

export async function takeTurn(warehouse: Warehouse, home: string): Promise<HeldTurn> {
  await using held = new AsyncDisposableStack()
  // This guards dbt's own files too, and is enough for a server that only this data folder reaches.
  const { fd } = held.use(await lock(join(home, 'dbt', 'dbt.lock'), { onWait }))
  const lost = new AbortController()
  if (!warehouse.isEmbedded) {
    // Named after the lock file, so that a killed command's lease passes at once to its next holder on this host.
    const { ino, birthtimeMs } = fstatSync(fd)
    const lease = new Lease(warehouse, fingerprint([hostname(), ino, birthtimeMs]))
    await lease.acquire()
    const done = new AbortController()
    const keeping = lease.keep(done.signal, () =>
      lost.abort(
        new IncompleteError(
          'dbt was stopped, since ClickHouse was out of reach for so long that another run could have begun. Run the command again.',
        ),
      ),
    )
    held.defer(async () => {
      done.abort()
      await keeping
      // If this fails, the lease runs out by itself.
      await lease.write(false).catch(() => {})
    })
  }
  return Object.assign(held.move(), { signal: lost.signal })
}
