import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

// Tests import the source, which lies deeper than the build.
const root = fileURLToPath(new URL(import.meta.url.endsWith('.ts') ? '../../..' : '..', import.meta.url))

/** A file that ships with ethlake. */
export const packagePath = (...parts: string[]): string => join(root, ...parts)
