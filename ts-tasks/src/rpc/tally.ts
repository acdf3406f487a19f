import { groupBy, sum } from '../support/collections.js'
import { counted } from '../support/log.js'
import { type Calls, creditsFor, type Provider } from './providers.js'

/** Why a call was made, if not for the rows themselves. */
export type Purpose = 'checks' | 'reconciliation' | 'contract reads' | 'swaps'

interface Entry {
  method: string
  purpose?: Purpose
  provider?: Provider
  times: number
}

function callsIn(entries: Entry[]): Calls {
  const methods = [...groupBy(entries, ({ method }) => method)].sort(([a], [b]) => a.localeCompare(b))
  return new Map(methods.map(([method, group]) => [method, sum(group.map(({ times }) => times))]))
}

export const describeCalls = (calls: Calls): string =>
  [...calls].map(([method, times]) => `${method} ${times}`).join(', ')

/** Every call that was sent, answered or not. */
export class Tally {
  readonly #entries = new Map<string, Entry>()

  add({ method, purpose }: Pick<Entry, 'method' | 'purpose'>, provider: Provider | undefined): void {
    const key = `${method} ${purpose} ${provider?.name}`
    const entry = this.#entries.get(key) ?? { method, purpose, provider, times: 0 }
    entry.times++
    this.#entries.set(key, entry)
  }

  describe(): string {
    const entries = [...this.#entries.values()]
    const total = counted(sum(entries.map(({ times }) => times)), 'RPC call')
    const purposes = [...groupBy(entries, ({ purpose }) => purpose)].flatMap(([purpose, group]) =>
      purpose ? `Of those, for ${purpose}: ${describeCalls(callsIn(group))}` : [],
    )
    const bills = [...groupBy(entries, ({ provider }) => provider)].flatMap(([provider, group]) =>
      provider ? `About ${counted(creditsFor(provider, callsIn(group)), `${provider.name} credit`)}` : [],
    )
    return [`${total}: ${describeCalls(callsIn(entries))}`, ...purposes, ...bills].join('. ')
  }
}
