/** The one rule for every object: create it if it is missing, and update it only while nobody else has changed it. */
import { fingerprint } from '../support/digest.js'
import type { Metabase } from './api.js'
import type { Marks } from './marks.js'

/** One type of object in Metabase. */
export interface Kind<Body> {
  path: 'database' | 'collection' | 'card' | 'dashboard' | 'channel' | 'notification'
  /** All that an update would overwrite, in a form that is the same for what is sent and what is read back. */
  essence(body: Body): unknown
  /** Created, but still without what only an update can give it. */
  isUnfinished?(body: Body): boolean
}

export type Stored<Body> = Body & { id: number }

export interface Definition<Body> {
  key: string
  title: string
  body: Body
  /** The objects that might be this one, from a run that ended before it could mark it. */
  lookalikes(): Promise<{ id: number }[]>
  /** The requests' bodies, where they differ from `body`. */
  toCreate?: object
  toUpdate?(found: Stored<Body>): object
}

export type Outcome = 'created' | 'updated' | 'unchanged' | 'spared' | 'retired'

const withSortedKeys = (_: string, value: unknown) =>
  value && typeof value === 'object' && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value

const printOf = <Body>(kind: Kind<Body>, body: Body) =>
  fingerprint(JSON.stringify(kind.essence(body), withSortedKeys))

export class Keeper {
  readonly outcomes = new Map<string, { title: string; outcome: Outcome }>()

  constructor(
    readonly metabase: Metabase,
    private readonly marks: Marks,
  ) {}

  async keep<Body extends object>(
    kind: Kind<Body>,
    definition: Definition<Body>,
  ): Promise<Stored<Body> & { isSpared: boolean }> {
    const key = `${kind.path}/${definition.key}`
    const [found, outcome] = await this.#bringUpToDate(kind, key, definition)
    this.outcomes.set(key, { title: `${kind.path} "${definition.title}"`, outcome })
    return { ...found, isSpared: outcome === 'spared' }
  }

  /** Moves to the trash what has no definition any more, unless somebody has changed it or uses it. */
  async retireOthers<Body extends { name: string }>(
    kind: Kind<Body>,
    isInUse: (found: Body) => boolean = () => false,
  ): Promise<void> {
    for (const [key, { id, stored }] of this.#marksOf(kind)) {
      const found = this.outcomes.has(key) ? undefined : await this.#read(kind, id)
      if (!found || printOf(kind, found) !== stored || isInUse(found)) continue
      await this.metabase.send('PUT', `${kind.path}/${id}`, { archived: true })
      await this.marks.set(key, undefined)
      this.outcomes.set(key, { title: `${kind.path} "${found.name}"`, outcome: 'retired' })
    }
  }

  async #bringUpToDate<Body extends object>(
    kind: Kind<Body>,
    key: string,
    definition: Definition<Body>,
  ): Promise<[Stored<Body>, Outcome]> {
    const { body, toCreate = body, toUpdate = () => body } = definition
    const sent = printOf(kind, body)
    const markAs = async (outcome: Outcome, id: number): Promise<[Stored<Body>, Outcome]> => {
      const found = await this.metabase.get<Stored<Body>>(`${kind.path}/${id}`)
      await this.marks.set(key, { id, sent, stored: printOf(kind, found) })
      return [found, outcome]
    }
    const update = async (outcome: Outcome, found: Stored<Body>) => {
      await this.metabase.send('PUT', `${kind.path}/${found.id}`, toUpdate(found))
      return markAs(outcome, found.id)
    }

    const mark = this.marks.all.get(key)
    const marked = mark && (await this.#read(kind, mark.id))
    if (marked) {
      const actual = printOf(kind, marked)
      if (actual === mark.stored)
        return sent === mark.sent ? [marked, 'unchanged'] : update('updated', marked)
      // A run may have ended between an update and its mark.
      return actual === sent ? markAs('updated', marked.id) : [marked, 'spared']
    }

    const unmarked = await this.#unmarked(kind, definition)
    const found = unmarked ?? (await this.metabase.send<Stored<Body>>('POST', kind.path, toCreate))
    if (kind.isUnfinished?.(found)) return update('created', found)
    if (!unmarked || printOf(kind, found) === sent) return markAs('created', found.id)
    await this.marks.set(key, { id: found.id, sent, stored: sent })
    return [found, 'spared']
  }

  async #unmarked<Body>(kind: Kind<Body>, definition: Definition<Body>): Promise<Stored<Body> | undefined> {
    const taken = new Set(this.#marksOf(kind).map(([, { id }]) => id))
    const free = (await definition.lookalikes()).map(({ id }) => id).filter((id) => !taken.has(id))
    return free.length > 0 ? this.#read(kind, Math.min(...free)) : undefined
  }

  #marksOf<Body>({ path }: Kind<Body>) {
    return [...this.marks.all].filter(([key]) => key.startsWith(`${path}/`))
  }

  #read<Body>({ path }: Kind<Body>, id: number): Promise<Stored<Body> | undefined> {
    return this.metabase.find(`${path}/${id}`)
  }
}
