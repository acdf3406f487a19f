import { availableParallelism } from 'node:os'
import { setFlagsFromString } from 'node:v8'
import { MessageChannel, type Transferable } from 'node:worker_threads'
import { Piscina } from 'piscina'
import { type Batch, buffersOf } from '../../datasets/batch.js'
import type { Layout } from '../../datasets/layout.js'
import type { FileDigest } from '../../support/digest.js'
import { awaitedLater, BadReplyError, IncompleteError, ProofError, UsageError } from '../../support/errors.js'
import { packagePath } from '../../support/paths.js'
import type { Outcome, Tasks } from './worker.js'

/** Each thread has a heap of its own, and more than this many outrun any node. */
const MOST_THREADS = 4
const ERRORS = { usage: UsageError, proof: ProofError, reply: BadReplyError, other: IncompleteError }

export interface FileWriter {
  /** Takes over the batch's memory. Resolves once the batch is encoded. */
  write(batch: Batch): Promise<void>
  end(): Promise<FileDigest>
}

/** The threads that decode replies and encode files. */
export class Workers implements AsyncDisposable {
  #pool?: Piscina

  /** The first task would start the threads too, but later. */
  start(): Piscina {
    if (this.#pool) return this.#pool
    // Replies count against a heap's limit. With V8's usual growth, these small heaps are collected in full many times a second.
    setFlagsFromString('--heap-growing-percent=300')
    const threads = Math.min(availableParallelism(), MOST_THREADS)
    this.#pool = new Piscina({
      filename: packagePath('dist/worker.js'),
      minThreads: threads,
      maxThreads: threads,
      // A file's writer waits for batches most of the time, and its thread must go on decoding meanwhile.
      concurrentTasksPerWorker: 1024,
      atomics: 'disabled',
      resourceLimits: { maxYoungGenerationSizeMb: 48 },
    })
    return this.#pool
  }

  async run<Name extends keyof Tasks>(
    name: Name,
    input: Parameters<Tasks[Name]>[0],
    transferList: Transferable[] = [],
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    const outcome: Outcome<Awaited<ReturnType<Tasks[Name]>>> = await this.start().run(
      { name, input },
      { transferList: transferList as never },
    )
    if ('value' in outcome) return outcome.value
    throw new ERRORS[outcome.failure](outcome.message)
  }

  openFile(layout: Layout, path: string): FileWriter {
    const { port1: port, port2: theirs } = new MessageChannel()
    const waiting: { resolve(): void; reject(error: unknown): void }[] = []
    port.on('message', () => waiting.shift()?.resolve())
    const written = awaitedLater(this.run('writeFile', { port: theirs, layout, path }, [theirs]))
    let outcome: Promise<void> | undefined
    const release = () => {
      outcome = awaitedLater(written.then(() => {}))
      for (const { resolve, reject } of waiting.splice(0)) outcome.then(resolve, reject)
      port.close()
    }
    written.then(release, release)
    return {
      write: (batch) =>
        outcome ??
        new Promise((resolve, reject) => {
          waiting.push({ resolve, reject })
          port.postMessage(batch, buffersOf(batch))
        }),
      end() {
        port.postMessage(null)
        return written
      },
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#pool?.destroy()
  }
}

/** Replies that fill most of their memory can be moved to a thread. Small ones share a pool, and are copied. */
export const movable = (bodies: Uint8Array[]): ArrayBuffer[] =>
  bodies
    .filter((body) => body.byteLength > Buffer.poolSize && 2 * body.byteLength > body.buffer.byteLength)
    .map((body) => body.buffer as ArrayBuffer)
