/** No group is empty, which the built-in type does not say. */
export const groupBy = <T, K>(items: Iterable<T>, keyOf: (item: T) => K) =>
  Map.groupBy(items, keyOf) as Map<K, [T, ...T[]]>

export const chunked = <T>(items: readonly T[], size: number): T[][] =>
  Array.from({ length: Math.ceil(items.length / size) }, (_, i) => items.slice(i * size, (i + 1) * size))

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0)
