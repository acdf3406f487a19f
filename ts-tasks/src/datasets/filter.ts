import { fingerprint } from '../support/digest.js'
import type { RpcLog } from './replies.js'

export const FILTER_FIELDS = ['address', 'topic0', 'topic1', 'topic2', 'topic3'] as const

/** For each field that is set, the values that a log may have there. `{}` takes every log. */
export type Filter = Partial<Record<(typeof FILTER_FIELDS)[number], string[]>>

/** One spelling for each filter: lower case, sorted, and without repeats. */
export function canonicalFilter(filter: Filter): Filter {
  const canonical: Filter = {}
  for (const field of FILTER_FIELDS) {
    const values = filter[field]?.map((value) => value.toLowerCase())
    if (values?.length) canonical[field] = [...new Set(values)].sort()
  }
  return canonical
}

export const isUnfiltered = (filter: Filter): boolean => FILTER_FIELDS.every((field) => !filter[field])

/** The filter's folder in the lake. */
export function filterName(filter: Filter): string {
  const { address, ...topics } = filter
  if (isUnfiltered(filter)) return 'all'
  if (address?.length === 1 && isUnfiltered(topics)) return `${address[0]}`
  return `filter_${fingerprint(FILTER_FIELDS.map((field) => filter[field] ?? null))}`
}

/** Whether everything that `narrow` matches is matched by `wide`. */
export const includesFilter = (wide: Filter, narrow: Filter): boolean =>
  FILTER_FIELDS.every((field) => {
    const allowed = wide[field]
    return !allowed || narrow[field]?.every((value) => allowed.includes(value))
  })

export function logMatcher(filter: Filter): (log: RpcLog) => boolean {
  const conditions = FILTER_FIELDS.flatMap((field, i) =>
    filter[field] ? { topic: i - 1, allowed: new Set(filter[field]) } : [],
  )
  return (log) =>
    conditions.every(({ topic, allowed }) => {
      const value = (topic < 0 ? log.address : log.topics[topic])?.toString() ?? ''
      return allowed.has(value) || allowed.has(value.toLowerCase())
    })
}

/** The filter as `eth_getLogs` takes it. */
export function rpcFilter(filter: Filter): {
  address?: string | string[]
  topics?: (string | string[] | null)[]
} {
  const compact = (values: string[] | undefined) => (values?.length === 1 ? values[0] : values)
  const topics = [filter.topic0, filter.topic1, filter.topic2, filter.topic3].map(
    (values) => compact(values) ?? null,
  )
  // A trailing null would demand that the log has a topic there.
  while (topics.at(-1) === null) topics.pop()
  return { address: compact(filter.address), topics: topics.length > 0 ? topics : undefined }
}
