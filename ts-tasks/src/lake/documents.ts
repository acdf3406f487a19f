/** The JSON that a lake holds about itself. */
import * as z from 'zod'
import { FILTER_FIELDS } from '../datasets/filter.js'
import { IncompleteError, UsageError } from '../support/errors.js'
import type { Blocks } from '../support/intervals.js'

export const FORMAT_VERSION = 1

const format = z.literal(FORMAT_VERSION)
const blocks: z.ZodType<Blocks> = z.array(z.tuple([z.int(), z.int()]))
/** Keys are moved and deleted, so none may lead out of the lake. */
const key = z.string().regex(/^\w[\w.-]*(\/\w[\w.-]*)*$/)
const storedFile = z.object({ key, bytes: z.int(), sha256: z.string() })

const followUpNote = z.object({
  /** The stored files, or parts of them, that it has gone through. */
  sources: z.array(z.string()).optional(),
  /** By contract: the blocks for which its state has been read. */
  examined: z.record(z.string(), blocks).optional(),
  /** By contract or pool: the blocks in which its logs matter. */
  found: z.record(z.string(), blocks).optional(),
})

const manifest = z.object({
  format,
  chainId: z.int(),
  dataset: z.string(),
  filter: z.partialRecord(z.enum(FILTER_FIELDS), z.array(z.string())),
  blocks,
  lastBlockHash: z.string(),
  rows: z.int(),
  file: storedFile,
  raw: storedFile.optional(),
  source: z.string(),
  checks: z.array(z.string()),
  /** The checks that the chain or the node did not allow. */
  unchecked: z.array(z.string()).optional(),
  /** By token. `unexplained`: its balances moved in ways that its transfers, though proved there, do not show. */
  reconciled: z.record(z.string(), z.enum(['balanced', 'unexplained'])).optional(),
  /** Its logs came by range, in a command that has not ended. They go if that command, resumed, catches the node lying. */
  provisional: z.literal(true).optional(),
  /** Some of its blocks were wrong, and were replaced from their receipts. */
  mended: z.literal(true).optional(),
  /** The file may be wrong, so it is to be fetched again. */
  doubted: z.literal(true).optional(),
  followUp: followUpNote.optional(),
})

export const indexDocument = z.object({
  format,
  manifests: z.array(manifest),
  /** A commit that has been decided. Whoever finds it carries it out. */
  pending: z
    .object({
      add: z.array(manifest),
      replace: z.array(key),
      moves: z.array(z.object({ from: key, to: key })),
      trash: z.array(key),
    })
    .optional(),
})

export const recordDocument = z.object({
  format,
  id: z.string(),
  chainId: z.int(),
  genesisHash: z.string().optional(),
  wanted: blocks,
  /** By address: what the chain said of each token, where it was asked. */
  tokens: z.record(z.string(), z.object({ symbol: z.string().optional(), decimals: z.int().optional() })),
})

/** The record that one file is complete. */
export type Manifest = z.infer<typeof manifest>
export type FollowUpNote = z.infer<typeof followUpNote>
export type Index = z.infer<typeof indexDocument>
export type LakeRecord = z.infer<typeof recordDocument>

/** False for a document that is missing or was cut short. */
export function isWhole(text = ''): boolean {
  try {
    JSON.parse(text)
    return true
  } catch {
    return false
  }
}

export function parseDocument<T>(schema: z.ZodType<T>, text: string, path: string): T {
  const damaged = (cause: unknown) =>
    new IncompleteError(`${path} is damaged. Restore it from a backup, or extract into a new lake.`, {
      cause,
    })
  let json: { format?: unknown } | null
  try {
    json = JSON.parse(text)
  } catch (cause) {
    throw damaged(cause)
  }
  if (typeof json?.format === 'number' && json.format > FORMAT_VERSION) {
    throw new UsageError(
      `${path} has format ${json.format}, and this ethlake reads up to ${FORMAT_VERSION}. Upgrade ethlake.`,
    )
  }
  const result = schema.safeParse(json)
  if (!result.success) throw damaged(result.error)
  return result.data
}
