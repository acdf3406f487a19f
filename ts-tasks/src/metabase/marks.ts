/**
 * What ethlake wrote to Metabase, as one line of its connection's `caveats`. Marks on the objects themselves
 * would be copied with them, and lost to an edit.
 */
import * as z from 'zod'
import { UsageError } from '../support/errors.js'
import type { Metabase } from './api.js'

const PREFIX = 'Kept by "ethlake metabase", do not edit: '

const mark = z.object({
  id: z.number(),
  /** Fingerprints of the definition that was last written, and of what Metabase made of it. */
  sent: z.string(),
  stored: z.string(),
})
export type Mark = z.infer<typeof mark>

export interface MarkHolder {
  id: number
  caveats?: string | null
  is_on_demand?: boolean
}

const linesOf = ({ caveats }: MarkHolder) => (caveats ? caveats.split('\n') : [])
const isMarks = (line: string) => line.startsWith(PREFIX)

export const hasMarks = (holder: MarkHolder): boolean => linesOf(holder).some(isMarks)

export class Marks {
  readonly #byKey: Map<string, Mark>

  constructor(
    private readonly metabase: Metabase,
    private readonly holder: MarkHolder,
  ) {
    const json = linesOf(holder).find(isMarks)?.slice(PREFIX.length) ?? '{}'
    try {
      this.#byKey = new Map(Object.entries(z.record(z.string(), mark).parse(JSON.parse(json))))
    } catch {
      throw new UsageError(
        `The line of marks at ${metabase.url}, under "Things to be aware of" for database ${holder.id}, is damaged. Delete it, and objects will be found by their names.`,
      )
    }
  }

  get all(): ReadonlyMap<string, Mark> {
    return this.#byKey
  }

  /** Saves at once, so that an interruption leaves at most one object unmarked. */
  async set(key: string, value: Mark | undefined): Promise<void> {
    if (value) this.#byKey.set(key, value)
    else this.#byKey.delete(key)
    const others = linesOf(this.holder).filter((line) => !isMarks(line))
    await this.metabase.send('PUT', `database/${this.holder.id}`, {
      caveats: [...others, PREFIX + JSON.stringify(Object.fromEntries(this.#byKey))].join('\n'),
      // Metabase resets this when it is left out.
      is_on_demand: this.holder.is_on_demand,
    })
  }
}
