/** Holds each token's stored transfers against the change in its supply and balances. */
import type { Token } from '../../config/project.js'
import { blocksIn, coversContract } from '../../lake/coverage.js'
import type { Manifest } from '../../lake/documents.js'
import { lakeFolder } from '../../lake/names.js'
import { Balances } from '../../rpc/balances.js'
import { explained, ifRefused, isRefusal, mayGoAnotherWay } from '../../rpc/failure.js'
import { groupBy } from '../../support/collections.js'
import { IncompleteError } from '../../support/errors.js'
import { type Blocks, count, describe, extent, intersect, overlaps, union } from '../../support/intervals.js'
import { log } from '../../support/log.js'
import { MOST_BLOCKS_PROVED_UNASKED } from './doubts.js'
import type { Session } from './extract.js'
import { findImbalance, narrowDown, openingBlock, storedTransfers } from './ledger.js'
import { asBlocks, compareWithReceipts, correct, describeRepair, holdsLogs } from './mend.js'
import { proveNearRepairs } from './near-repairs.js'

export interface ReconcileOptions {
  scope?: Blocks
  /** Otherwise wrong blocks are only reported. */
  repair: boolean
}

/** Files are reconciled together up to this many rows, which bounds memory and the work that a crash loses. */
const ROWS_AT_ONCE = 500_000
/** Blocks that are looked into at first. A token that rebases is off in nearly all of them. */
const FIRST_SUSPECTS = 8
const MOST_IDLE_ROUNDS = 4

const openingOf = (file: Manifest) => openingBlock(extent(file.blocks))

function inGroups(files: Manifest[]): Manifest[][] {
  let rows = 0
  const groups = groupBy(files, (file) => {
    rows += file.rows
    return Math.floor(rows / ROWS_AT_ONCE)
  })
  return [...groups.values()]
}

class Reconciliation {
  readonly wrong: Blocks[] = []
  readonly #balances: Balances
  readonly #name: string
  #whyNoState = ''

  constructor(
    private readonly session: Session,
    private readonly token: Token,
    private readonly options: ReconcileOptions,
  ) {
    this.#balances = new Balances(session.node, token.address)
    this.#name = token.symbol ?? token.address
  }

  /** The files of one folder, oldest first. */
  async run(files: Manifest[]): Promise<void> {
    const start = await this.#firstWithState(files)
    const left = files.slice(0, start)
    for (const group of inGroups(files.slice(start))) if (!(await this.#settle(group))) left.push(...group)
    if (left.length > 0)
      log(`${this.#name} is not reconciled in blocks ${describe(blocksIn(left))}: ${this.#whyNoState}`)
  }

  /** Most nodes keep only recent state. */
  async #firstWithState(files: Manifest[]): Promise<number> {
    const hasState = (i: number) =>
      this.#balances.totalSupply(openingOf(files[i] as Manifest)).then(
        () => true,
        (error) => {
          if (!isRefusal(error) && !mayGoAnotherWay(error)) throw error
          this.#whyNoState = `the node has no state that old (${error.message})`
          return false
        },
      )
    let [lacks, has] = [0, files.length - 1]
    if (!(await hasState(has))) return files.length
    if (has === 0 || (await hasState(0))) return 0
    while (has - lacks > 1) {
      const middle = (lacks + has) >> 1
      if (await hasState(middle)) has = middle
      else lacks = middle
    }
    return has
  }

  /** Gives false where there is nothing to hold the files against. */
  async #settle(group: Manifest[]): Promise<boolean> {
    const { lake } = this.session
    const blocks = blocksIn(group)
    if (!(await this.#hasSupplyAt(extent(blocks)[1]))) return false
    let [files, most, confirmed] = [group, FIRST_SUSPECTS, '']
    for (let idleRounds = 0; idleRounds < MOST_IDLE_ROUNDS; ) {
      const suspects = await this.#findSuspects(files, most)
      // Off at the same blocks on a second reading, though their receipts agree, so the node is not to blame.
      if (suspects.length === 0 || `${suspects}` === confirmed) {
        // Some nodes answer for state that they lack as if the token had no code.
        if (suspects.length > 0 && !(await this.#hasSupplyAt(extent(suspects)[0]))) return false
        const outcome = suspects.length === 0 ? 'balanced' : 'unexplained'
        await lake.amend(files, ({ reconciled }) => ({
          reconciled: { ...reconciled, [this.token.address]: outcome },
        }))
        log(
          outcome === 'balanced'
            ? `${this.#name} is reconciled in blocks ${describe(blocks)}`
            : `${this.#name} is not reconciled in blocks ${describe(blocks)}: its balances do not follow its transfers, as with a rebasing token. The logs of blocks ${describe(suspects)}, where they part, equal their receipts.`,
        )
        return true
      }
      const mended = await this.#mend(files, suspects)
      if (mended && !this.options.repair) return true
      if (mended) [files, most] = [mended, 4 * most]
      else [confirmed, idleRounds] = [`${suspects}`, idleRounds + 1]
    }
    throw new IncompleteError(
      `${this.#name} does not reconcile in blocks ${describe(blocks)}: the node's balances change from one call to the next. Run again, or use another node.`,
    )
  }

  async #hasSupplyAt(block: number): Promise<boolean> {
    if ((await this.#balances.totalSupply(block).catch(ifRefused)) !== undefined) return true
    this.#whyNoState = `the node gives no totalSupply for it at block ${block}`
    return false
  }

  async #findSuspects(files: Manifest[], most: number): Promise<Blocks> {
    const transfers = await storedTransfers(this.session.lake, files, this.token.address)
    const suspects: Blocks[] = []
    for (const range of blocksIn(files)) {
      const imbalance = await findImbalance(this.#balances, range, transfers)
      const found = await narrowDown(this.#balances, imbalance, most).then(asBlocks, (error) => {
        // With no state in between, every block is a suspect.
        if (isRefusal(error) && count([range]) <= MOST_BLOCKS_PROVED_UNASKED) return [range]
        throw error
      })
      suspects.push(found)
    }
    return union(suspects.flat())
  }

  /** Gives the files as they are afterwards, or undefined if none was wrong. */
  async #mend(files: Manifest[], suspects: Blocks): Promise<Manifest[] | undefined> {
    const { session, options } = this
    const holders = (await session.lake.manifests({ settle: true })).filter(
      (file) => holdsLogs(file) && (file.filter.address?.includes(this.token.address) ?? true),
    )
    const latest = new Map(holders.map((file) => [file.file.key, file]))
    const own = new Set(files.map(({ file }) => file.sha256))
    let hasChanged = files.some(({ file }) => latest.get(file.key)?.file.sha256 !== file.sha256)
    // The warehouse holds the union of all folders, so a wrong row must go from each.
    for (const file of holders.filter(({ blocks }) => overlaps(blocks, suspects))) {
      const { corrections } = await compareWithReceipts(
        session,
        file,
        intersect(file.blocks, suspects),
        'every block',
      )
      if (corrections.size === 0) continue
      const wrong = asBlocks(corrections.keys())
      this.wrong.push(wrong)
      hasChanged ||= own.has(file.file.sha256)
      if (!options.repair) continue
      latest.set(file.file.key, await correct(session, file, corrections))
      log(describeRepair(file, wrong))
    }
    return hasChanged ? files.map((file) => latest.get(file.file.key) ?? file) : undefined
  }
}

/** Reconciles the files that have not been yet, and gives the blocks whose stored logs were wrong. */
export async function reconcile(
  session: Session,
  tokens: Token[],
  options: ReconcileOptions,
): Promise<Blocks> {
  const wrong: Blocks[] = []
  for (const token of tokens) {
    const files = (await session.lake.manifests({ datasets: ['logs'], settle: true }))
      .filter(
        (file) => coversContract(file, token.address) && !file.reconciled?.[token.address] && !file.doubted,
      )
      .filter(
        ({ blocks }) => extent(blocks)[1] <= session.node.final && overlaps(blocks, options.scope ?? blocks),
      )
      .sort((a, b) => openingOf(a) - openingOf(b))
    const reconciliation = new Reconciliation(session, token, options)
    for (const folder of groupBy(files, lakeFolder).values()) {
      await reconciliation.run(folder).catch((error) => {
        throw explained(
          error,
          `${token.symbol ?? token.address} could not be reconciled in blocks ${describe(blocksIn(folder))}`,
        )
      })
    }
    wrong.push(...reconciliation.wrong)
  }
  if (options.repair)
    wrong.push(await proveNearRepairs(session, tokens, options.scope ?? [[0, session.node.final]]))
  return union(wrong.flat())
}
