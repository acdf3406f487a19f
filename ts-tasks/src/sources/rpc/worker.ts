import { on } from 'node:events'
import type { MessagePort } from 'node:worker_threads'
import { move, transferableSymbol, valueSymbol } from 'piscina'
import { type Batch, buffersOf } from '../../datasets/batch.js'
import type { Layout } from '../../datasets/layout.js'
import { patchFile, splitFile, writeFile } from '../../files/write.js'
import { BadReplyError, messageOf, ProofError, UsageError } from '../../support/errors.js'
import { type BlocksTask, decodeBlocks, decodeLogs, type LogsTask, type Part } from './decode.js'

/** A batch comes in on the port, and an empty message goes back once it is written. Null ends the file. */
async function* batchesFrom(port: MessagePort): AsyncGenerator<Batch> {
  for await (const [batch] of on(port, 'message')) {
    if (!batch) return
    yield batch
    port.postMessage(null)
  }
}

const TASKS = {
  decodeLogs: (task: LogsTask) => decodeLogs(task),
  decodeBlocks: (task: BlocksTask) => decodeBlocks(task),
  writeFile: (task: { port: MessagePort; layout: Layout; path: string }) =>
    writeFile(batchesFrom(task.port), task.layout, task.path),
  splitFile,
  patchFile,
}

export type Tasks = typeof TASKS

/** An error loses its class on the way to another thread, so its kind travels as data. */
export type Outcome<T> = { value: T } | { failure: 'usage' | 'proof' | 'reply' | 'other'; message: string }

export default async function perform({
  name,
  input,
}: {
  name: keyof Tasks
  input: never
}): Promise<unknown> {
  try {
    const value = await TASKS[name](input)
    const parts: Part[] = 'parts' in value ? value.parts : []
    const buffers = parts.flatMap(({ batches }) => batches.flatMap(buffersOf))
    return move({ [transferableSymbol]: buffers, [valueSymbol]: { value } })
  } catch (error) {
    // Decoding reads nothing but the reply, so a type error there means that a field has the wrong shape.
    const isMalformed =
      name.startsWith('decode') && (error instanceof TypeError || error instanceof SyntaxError)
    if (isMalformed) return { failure: 'reply', message: `the reply is malformed (${error.message})` }
    if (error instanceof ProofError) return { failure: 'proof', message: error.message }
    const failure = error instanceof UsageError ? 'usage' : error instanceof BadReplyError ? 'reply' : 'other'
    return { failure, message: messageOf(error) }
  }
}
