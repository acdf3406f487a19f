import { stringify } from 'csv-stringify/sync'
import type { Batch } from '../datasets/batch.js'
import type { Column } from '../datasets/dataset.js'
import { rowsOf } from './cells.js'

// A quoted empty string is text and a bare one is null. A node's error text must not run as a formula.
const CSV_OPTIONS = { cast: { boolean: String }, quoted_match: /^$/, escape_formulas: true }

export async function* encodeCsv(batches: AsyncIterable<Batch>, columns: Column[]): AsyncGenerator<string> {
  yield stringify([columns.map(({ name }) => name)])
  for await (const batch of batches) yield stringify(rowsOf(batch, columns), CSV_OPTIONS)
}

/** One array, as cryo writes it. */
export async function* encodeJson(batches: AsyncIterable<Batch>, columns: Column[]): AsyncGenerator<string> {
  let separator = ''
  yield '['
  for await (const batch of batches) {
    const objects = rowsOf(batch, columns).map((row) => {
      const fields = row.map(
        (cell, i) => `"${columns[i]?.name}":${typeof cell === 'bigint' ? cell : JSON.stringify(cell)}`,
      )
      return `{${fields.join(',')}}`
    })
    if (objects.length === 0) continue
    yield separator + objects.join(',')
    separator = ','
  }
  yield ']\n'
}
