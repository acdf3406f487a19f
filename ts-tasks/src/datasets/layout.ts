import { UsageError } from '../support/errors.js'
import { type Column, type Dataset, decimal } from './dataset.js'
import { datasetNamed } from './index.js'

export const U256_FORMS = ['binary', 'string', 'f64', 'f32', 'u32', 'u64'] as const
export type U256Form = (typeof U256_FORMS)[number]

/** What a dataset's files hold. Plain data, so that it can be sent to a worker. */
export interface Layout {
  dataset: string
  columns: string[]
  format: 'parquet' | 'csv' | 'json'
  hex: boolean
  /** Empty for the chain's order. */
  sort: string[]
  /** Any file but the lake's own kind is an export, and never counts as coverage. */
  isExport: boolean
}

export interface LayoutFlags {
  csv?: boolean
  json?: boolean
  hex?: boolean
  columns?: string[]
  includeColumns?: string[]
  excludeColumns?: string[]
  u256Types?: U256Form[]
  sort?: string[]
}

export const lakeLayout = (dataset: Dataset): Layout => ({
  dataset: dataset.name,
  columns: dataset.columns.map(({ name }) => name),
  format: 'parquet',
  hex: false,
  sort: [],
  isExport: false,
})

function narrowForm(binary: Column, type: 'f32' | 'u32' | 'u64'): Column {
  const name = `${binary.family}_${type}`
  const read: Column['read'] = (row, chainId) => {
    const value = binary.read(row, chainId) as string | undefined
    if (type === 'f32' || value == null || BigInt(value) < 2n ** BigInt(type.slice(1))) return value
    throw new UsageError(`${decimal(value)} does not fit ${name}. Use --u256-types binary or string.`)
  }
  return { ...binary, name, type, read }
}

/** The declared columns, and the forms of 256-bit integers that only exports have. */
const possibleColumns = (dataset: Dataset): Column[] =>
  (dataset.columns as Column[]).flatMap((column) =>
    column.family && column.type === 'u256'
      ? [column, ...(['f32', 'u32', 'u64'] as const).map((type) => narrowForm(column, type))]
      : column,
  )

export function columnsOf<Row>(layout: Layout): Column<Row>[] {
  const possible = possibleColumns(datasetNamed(layout.dataset))
  return layout.columns.map((name) => possible.find((column) => column.name === name) as Column<Row>)
}

function chooseColumns(dataset: Dataset, flags: LayoutFlags): string[] {
  const possible = possibleColumns(dataset)
  const forms: readonly string[] = flags.u256Types ?? ['binary', 'string', 'f64']
  const offered = possible.filter(
    ({ name, family }) => !family || forms.includes(name.slice(family.length + 1)),
  )
  const named = (names: string[] = []) =>
    names.flatMap((wanted) => [
      ...offered.filter(({ family }) => wanted === 'all' || wanted === family),
      ...possible.filter(({ name }) => wanted === name),
    ])
  const chosen = flags.columns ? named(flags.columns) : offered.filter(({ optIn }) => !optIn)
  const excluded = named(flags.excludeColumns)
  const kept = [...chosen, ...named(flags.includeColumns)].filter((column) => !excluded.includes(column))
  if (kept.length === 0)
    throw new UsageError(`The column flags leave ${dataset.name} with no column. Keep at least one.`)
  return [...new Set(kept.map(({ name }) => name))]
}

function chooseSort(dataset: Dataset, columns: string[], sort: string[] = []): string[] {
  if (`${sort}` === 'none' || sort.every((name, i) => name === dataset.key[i])) return []
  const absent = sort.find((name) => !columns.includes(name))
  if (absent)
    throw new UsageError(
      `--sort names "${absent}", which ${dataset.name} lacks. Choose from ${columns.join(', ')}.`,
    )
  return sort
}

/** As in cryo, a column flag may name any column that at least one of the datasets has. */
export function layoutsFor(datasets: Dataset[], flags: LayoutFlags): Layout[] {
  const known = new Set(
    datasets.flatMap((dataset) => (dataset.columns as Column[]).map((c) => c.family ?? c.name)),
  )
  const forms = datasets.flatMap(possibleColumns).map(({ name }) => name)
  const unknown = [flags.columns, flags.includeColumns, flags.excludeColumns]
    .flatMap((names) => names ?? [])
    .find((name) => name !== 'all' && !known.has(name) && !forms.includes(name))
  if (unknown)
    throw new UsageError(`"${unknown}" is not a column here. Choose from ${[...known].join(', ')}.`)

  return datasets.map((dataset) => {
    const lake = lakeLayout(dataset)
    const format = flags.csv ? 'csv' : flags.json ? 'json' : 'parquet'
    const columns = chooseColumns(dataset, flags)
    const sort = chooseSort(dataset, columns, flags.sort)
    const dropsColumns = Boolean(flags.columns ?? flags.excludeColumns ?? flags.u256Types)
    const differs = dropsColumns
      ? `${columns.toSorted()}` !== `${lake.columns.toSorted()}`
      : columns.some((name) => !lake.columns.includes(name))
    const isExport = format !== 'parquet' || flags.hex || sort.length > 0 || differs
    const hex = format !== 'parquet' || Boolean(flags.hex)
    return isExport ? { dataset: dataset.name, columns, format, hex, sort, isExport: true } : lake
  })
}
