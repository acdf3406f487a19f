/** From what the user typed to sets of final blocks. */
import { readFile } from 'node:fs/promises'
import type { Project } from '../../config/project.js'
import { projectNeeds } from '../../lake/coverage.js'
import type { Lake } from '../../lake/lake.js'
import { lastBlockBy } from '../../rpc/block-at-time.js'
import { findHeader } from '../../rpc/headers.js'
import type { Node } from '../../rpc/node.js'
import { IncompleteError, messageOf, UsageError } from '../../support/errors.js'
import {
  type Blocks,
  describe,
  extent,
  type Interval,
  intersect,
  subtract,
  union,
} from '../../support/intervals.js'
import { log } from '../../support/log.js'
import { boundsOf, parseRange, type RangeSpec, thinOut, type Unit } from './block-syntax.js'

/** A range, or the values in a column of a Parquet file. */
export type Pick = RangeSpec | { unit: Unit; values: number[] }

export interface Selection {
  /** One set for each range that was given, since files are counted from each range's start. */
  pieces: Blocks[]
  /** Asked for, but not final yet. */
  notFinal: Blocks
}

const FIRST_RUN_BLOCKS = 7200
/** A time this far past the head's is in the future rather than within the head block. */
const SECONDS_PER_BLOCK = 12

async function readValues(text: string, unit: Unit): Promise<Pick> {
  const [, path = '', column = unit === 'blocks' ? 'block_number' : 'timestamp'] =
    /^(.*\.parquet)(?::(\w+))?$/i.exec(text) ?? []
  try {
    const { readColumn } = await import('../../files/parquet.js')
    const values = readColumn(await readFile(path), column)?.map((value) => Number(value ?? Number.NaN))
    if (!values) throw new Error(`it has no column ${column}`)
    if (!values.every((value) => Number.isInteger(value) && value >= 0))
      throw new Error(`${column} must hold whole numbers`)
    return { unit, values: [...new Set(values)] }
  } catch (error) {
    throw new UsageError(
      `--${unit} "${text}" cannot be read: ${messageOf(error)}. Give FILE.parquet or FILE.parquet:COLUMN.`,
    )
  }
}

/** Needs no node, so that bad input is refused before anything else happens. */
export async function parsePicks(flags: {
  blocks?: string[]
  timestamps?: string[]
}): Promise<Pick[] | undefined> {
  const unit = flags.blocks ? 'blocks' : 'timestamps'
  const picks = flags[unit]?.flatMap((text): (Pick | Promise<Pick>)[] =>
    /\.parquet(:\w+)?$/i.test(text)
      ? [readValues(text, unit)]
      : text
          .trim()
          .split(/\s+/)
          .map((word) => parseRange(word, unit)),
  )
  return picks && Promise.all(picks)
}

async function blockAt(node: Node, time: number): Promise<number> {
  const header = await lastBlockBy(node, time)
  return header?.number === node.head && time > header.timestamp + SECONDS_PER_BLOCK
    ? node.head + 1
    : (header?.number ?? -1)
}

async function timesToBlocks(node: Node, spec: RangeSpec): Promise<Interval> {
  const latest = await findHeader(node.at(node.final), Math.max(0, node.final))
  if (!latest)
    throw new IncompleteError(
      `The node does not have its final block, ${node.final}. Try again, or use another node.`,
    )
  const [from, to] = boundsOf(spec, latest.timestamp)
  const [first, last] = await Promise.all([
    blockAt(node, from),
    to === latest.timestamp ? node.final : blockAt(node, to),
  ])
  if (last < 0)
    throw new UsageError(
      `--timestamps "${spec.text}" ends before the chain begins. Give Unix seconds, such as 1700000000:+1d.`,
    )
  return [Math.max(0, first), last]
}

/** Keeps the whole chunks. */
function aligned([first, last]: Interval, chunkSize: number): Interval {
  const kept: Interval = [
    Math.ceil(first / chunkSize) * chunkSize,
    Math.floor((last + 1) / chunkSize) * chunkSize - 1,
  ]
  const dropped = subtract([[first, last]], union([kept]))
  if (dropped.length > 0) log(`--align leaves out blocks ${describe(dropped)}`)
  return kept
}

async function resolve(node: Node, pick: Pick, alignTo: number | undefined): Promise<Blocks> {
  if ('values' in pick) {
    const blocks =
      pick.unit === 'blocks' ? pick.values : await Promise.all(pick.values.map((time) => blockAt(node, time)))
    return union(blocks.map((block) => [Math.max(0, block), Math.max(0, block)]))
  }
  const range =
    pick.unit === 'blocks' ? boundsOf(pick, Math.max(0, node.final)) : await timesToBlocks(node, pick)
  if (range[0] > range[1])
    throw new UsageError(`--${pick.unit} "${pick.text}" ends before it starts. Give a later end.`)
  const isPlain = pick.end !== undefined && !pick.every && !pick.samples
  return union(alignTo && isPlain ? [aligned(range, alignTo)] : thinOut(pick, range))
}

function finalPart(node: Node, pieces: Blocks[]): Selection {
  const final = union([[0, node.final]])
  return {
    pieces: pieces.map((piece) => intersect(piece, final)),
    notFinal: subtract(union(pieces.flat()), final),
  }
}

/** `latest` means the last final block. */
export const select = async (node: Node, picks: Pick[], alignTo?: number): Promise<Selection> =>
  finalPart(node, await Promise.all(picks.map((pick) => resolve(node, pick, alignTo))))

async function firstBlockFrom(node: Node, time: number): Promise<number> {
  const before = await lastBlockBy(node, time)
  return before?.timestamp === time ? before.number : (before?.number ?? -1) + 1
}

/** From the first block stamped at or after `time` to the last final one that is stamped before `until`. */
export async function selectSince(node: Node, time: number, until?: number): Promise<Selection> {
  const first = await firstBlockFrom(node, time)
  const next = until === undefined ? Number.POSITIVE_INFINITY : await firstBlockFrom(node, until)
  if (next === 0) throw new UsageError('The dates end before the chain begins. Give later ones.')
  return finalPart(node, [[[first, Math.max(first, Math.min(next - 1, node.final))]]])
}

/** The ranges that the project wants, carried on to the last final block. */
export async function selectOnwards(
  node: Node,
  lake: Lake,
  project: Project,
  wanted: Blocks = [],
): Promise<Selection> {
  const next = wanted.length > 0 ? extent(wanted)[1] + 1 : Math.max(0, node.final - FIRST_RUN_BLOCKS + 1)
  const blocks = union([...wanted, [next, node.final]])
  // With nothing final and nothing stored, there is nothing to show, which must not pass for success.
  if (blocks.length === 0) return finalPart(node, [[[0, node.head]]])
  const { pieces, notFinal } = finalPart(
    node,
    blocks.map((interval) => [interval]),
  )
  if (notFinal.length === 0) return { pieces, notFinal }
  // This node is behind an earlier one, which matters only for blocks that the lake lacks.
  const { intact } = await lake.survey(await lake.manifests())
  const needs = projectNeeds(project, node.chainId, notFinal, intact)
  return { pieces, notFinal: union(needs.flatMap(({ missing }) => missing)) }
}

export function assertFinal(node: Node, notFinal: Blocks): void {
  if (notFinal.length === 0) return
  const state = node.final < 0 ? 'no block is yet' : `the last that is, is ${node.final}`
  throw new IncompleteError(
    `Blocks ${describe(notFinal)} were left out, because only final blocks enter the lake and ${state}. Run again later, or end the range earlier. On a node with no finalized tag, --reorg-buffer sets the wait.`,
  )
}
