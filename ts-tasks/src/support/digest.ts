import { createHash } from 'node:crypto'
import { createReadStream } from 'node:fs'

/** A short, stable name for any JSON value. */
export const fingerprint = (value: unknown): string =>
  createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 20)

export interface FileDigest {
  bytes: number
  sha256: string
}

/** `each` sees every piece on the way. */
export async function digest(
  content: AsyncIterable<Uint8Array | string>,
  each?: (piece: Uint8Array | string) => void,
): Promise<FileDigest> {
  const hash = createHash('sha256')
  let bytes = 0
  for await (const piece of content) {
    each?.(piece)
    hash.update(piece)
    bytes += Buffer.byteLength(piece)
  }
  return { bytes, sha256: hash.digest('hex') }
}

export const digestFile = (path: string): Promise<FileDigest> =>
  digest(createReadStream(path, { highWaterMark: 1 << 18 }))
