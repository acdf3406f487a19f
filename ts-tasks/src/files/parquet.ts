import * as arrow from 'apache-arrow'
import { type Batch, buildBatch, type ColumnBuffers } from '../datasets/batch.js'
import type { Column, ColumnType } from '../datasets/dataset.js'
import { sum } from '../support/collections.js'
import { type Blocks, search } from '../support/intervals.js'

// Importing this large CommonJS file would make every worker parse it twice.
import wasm = require('parquet-wasm/node')

const ARROW_TYPES: Record<ColumnType, arrow.DataType> = {
  u32: new arrow.Uint32(),
  u64: new arrow.Uint64(),
  f32: new arrow.Float32(),
  f64: new arrow.Float64(),
  bool: new arrow.Bool(),
  text: new arrow.Utf8(),
  bytes: new arrow.Binary(),
  address: new arrow.Binary(),
  hash: new arrow.Binary(),
  u256: new arrow.Binary(),
}

/** Consecutive rows of a file. */
interface Run {
  offset: number
  limit: number
}

/** A row group is held in memory until it is full. */
const ROW_GROUP = { rows: 128 * 1024, bytes: 16 << 20 }
/** What readers skip row groups by. Statistics on hashes would cost time and prune nothing. */
const PRUNED_BY = ['block_number', 'block_timestamp', 'timestamp']
/** Long values full of zeros. On hashes and numbers, zstd takes twice LZ4's time and saves little. */
const WORTH_ZSTD: ColumnType[] = ['bytes', 'text', 'u256']

function writerProperties(columns: Column[]): wasm.WriterProperties {
  let builder = new wasm.WriterPropertiesBuilder()
    .setCompression(wasm.Compression.LZ4_RAW)
    .setDictionaryEnabled(false)
    .setStatisticsEnabled(wasm.EnabledStatistics.None)
    .setMaxRowGroupSize(ROW_GROUP.rows)
    .setMaxRowGroupBytes(ROW_GROUP.bytes)
  for (const name of PRUNED_BY)
    builder = builder.setColumnStatisticsEnabled(name, wasm.EnabledStatistics.Chunk)
  for (const { name } of columns.filter(({ type }) => WORTH_ZSTD.includes(type)))
    builder = builder.setColumnCompression(name, wasm.Compression.ZSTD)
  return builder.build()
}

function toWasm(batch: Batch, columns: Column[]): wasm.RecordBatch[] {
  const fields = columns.map(
    ({ name, type, nullable }) => new arrow.Field(name, ARROW_TYPES[type], Boolean(nullable)),
  )
  const children = fields.map(({ name, type }) => {
    const { values, offsets, validity } = batch.columns[name] as ColumnBuffers
    return arrow.makeData({
      type,
      length: batch.rows,
      data: values,
      valueOffsets: offsets,
      nullBitmap: validity,
    } as never)
  })
  const data = arrow.makeData({ type: new arrow.Struct(fields), length: batch.rows, children })
  const table = new arrow.Table(new arrow.RecordBatch(new arrow.Schema(fields), data))
  return batchesOf(wasm.Table.fromIPCStream(arrow.tableToIPC(table, 'stream')))
}

function batchesOf(table: wasm.Table): wasm.RecordBatch[] {
  const batches = table.recordBatches()
  table.free()
  return batches
}

async function* encode(
  batches: AsyncIterable<wasm.RecordBatch> | Iterable<wasm.RecordBatch>,
  columns: Column[],
): AsyncGenerator<Uint8Array> {
  const input = (ReadableStream as unknown as { from(source: typeof batches): ReadableStream }).from(batches)
  yield* await wasm.transformParquetStream(input, writerProperties(columns))
}

export function encodeParquet(batches: AsyncIterable<Batch>, columns: Column[]): AsyncGenerator<Uint8Array> {
  async function* converted() {
    let rows = 0
    for await (const batch of batches) {
      rows += batch.rows
      if (batch.rows > 0) yield* toWasm(batch, columns)
    }
    // The writer takes its schema from the first batch, so an empty file needs one too.
    if (rows === 0) yield* toWasm(buildBatch(columns, [], 0), columns)
  }
  return encode(converted(), columns)
}

export function readColumn(file: Uint8Array, name: string): unknown[] | undefined {
  const { fields } = arrow.tableFromIPC(wasm.readSchema(file).intoIPCStream()).schema
  if (!fields.some((field) => field.name === name)) return undefined
  return [
    ...(arrow.tableFromIPC(wasm.readParquet(file, { columns: [name] }).intoIPCStream()).getChild(name) ?? []),
  ]
}

/** Some columns of a lake file, a row group at a time. */
export function* readBatches(file: Uint8Array, columns: Column[], rows: number): Generator<Batch> {
  const names = columns.map(({ name }) => name)
  for (let offset = 0; offset < rows; offset += ROW_GROUP.rows) {
    const options = { columns: names, offset, limit: ROW_GROUP.rows, batchSize: ROW_GROUP.rows }
    for (const batch of arrow.tableFromIPC(wasm.readParquet(file, options).intoIPCStream()).batches) {
      const buffers = batch.schema.fields.map(({ name }, i) => {
        const { values, valueOffsets, nullBitmap, nullCount } = batch.data.children[i] as arrow.Data
        return [name, { values, offsets: valueOffsets, validity: nullCount > 0 ? nullBitmap : undefined }]
      })
      yield { rows: batch.numRows, columns: Object.fromEntries(buffers) }
    }
  }
}

/** Re-encodes a lake file with other rows for some blocks, which ascend. `blockNumbers` is that column of the file. */
export function patchParquet(
  file: Uint8Array,
  blockNumbers: number[],
  patches: Map<number, Batch>,
  columns: Column[],
) {
  const pieces: (Batch | Run)[] = []
  let at = 0
  for (const [block, batch] of [...patches, [Number.POSITIVE_INFINITY, undefined] as const]) {
    const offset = at
    while ((blockNumbers[at] ?? block) < block) at++
    if (at > offset) pieces.push({ offset, limit: at - offset })
    while (blockNumbers[at] === block) at++
    if (batch?.rows) pieces.push(batch)
  }
  return assemble(file, pieces, columns)
}

/** Encodes new batches and runs of the file's rows as one file. */
function assemble(file: Uint8Array, pieces: (Batch | Run)[], columns: Column[]) {
  function* batches() {
    if (pieces.length === 0) yield* toWasm(buildBatch(columns, [], 0), columns)
    for (const piece of pieces)
      yield* 'rows' in piece ? toWasm(piece, columns) : batchesOf(wasm.readParquet(file, piece))
  }
  const rows = sum(pieces.map((piece) => ('rows' in piece ? piece.rows : piece.limit)))
  return { rows, bytes: encode(batches(), columns) }
}

/** Re-encodes the rows of a lake file that lie in `blocks`. `blockNumbers` is that column of the file. */
export function excerptParquet(file: Uint8Array, blockNumbers: number[], blocks: Blocks, columns: Column[]) {
  const runs: Run[] = []
  blockNumbers.forEach((block, offset) => {
    if (!(block >= (blocks[search(blocks, block)]?.[0] ?? Number.NaN))) return
    const run = runs.at(-1)
    if (run && run.offset + run.limit === offset) run.limit++
    else runs.push({ offset, limit: 1 })
  })
  return assemble(file, runs, columns)
}
