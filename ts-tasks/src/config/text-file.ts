import { readFile } from 'node:fs/promises'
import { ifMissing, messageOf, UsageError } from '../support/errors.js'

const LARGEST_FILE = 1 << 20

/** A configuration file's text without its byte order mark, or undefined where there is no such file. */
export async function readConfigText(path: string): Promise<string | undefined> {
  const bytes = await readFile(path)
    .catch(ifMissing)
    .catch((error) => {
      throw new UsageError(
        `${path} cannot be read (${messageOf(error)}). Make it a readable file, or remove it.`,
      )
    })
  if (!bytes) return undefined
  if (bytes.length > LARGEST_FILE)
    throw new UsageError(`${path} is larger than 1 MiB. Check that it is the right file.`)
  if (bytes.includes(0)) throw new UsageError(`${path} is UTF-16 or not text. Save it as UTF-8.`)
  return new TextDecoder().decode(bytes)
}
