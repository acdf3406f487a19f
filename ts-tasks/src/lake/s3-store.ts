import { createReadStream, createWriteStream } from 'node:fs'
import { rm } from 'node:fs/promises'
import type { Readable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import { paginateListObjectsV2, S3, S3ServiceException } from '@aws-sdk/client-s3'
import { Upload } from '@aws-sdk/lib-storage'
import pRetry from 'p-retry'
import { IncompleteError, messageOf, UsageError } from '../support/errors.js'
import { type LocalFile, type Store, type StoredObject, scratchPath } from './store.js'

const PART_BYTES = 8 << 20
const MISCONFIGURED =
  /^(NoSuchBucket|AccessDenied|InvalidAccessKeyId|SignatureDoesNotMatch|CredentialsProviderError)$/

const lostRace = (error: unknown) =>
  error instanceof S3ServiceException && [409, 412].includes(error.$metadata.httpStatusCode ?? 0)

function ifNoSuchKey(error: Error): undefined {
  if (error.name === 'NoSuchKey') return undefined
  throw error
}

export class S3Store implements Store {
  readonly location: string
  readonly #s3: S3

  constructor(
    private readonly bucket: string,
    private readonly prefix: string,
    readonly scratch: string,
  ) {
    const { env } = process
    this.location = `s3://${bucket}/${prefix}`.replace(/\/$/, '')
    this.#s3 = new S3({
      // Any region will do to start with, since S3 redirects to the bucket's own.
      region: env.AWS_REGION || env.AWS_DEFAULT_REGION || (env.AWS_PROFILE ? undefined : 'us-east-1'),
      followRegionRedirects: true,
      forcePathStyle: Boolean(env.AWS_ENDPOINT_URL_S3 || env.AWS_ENDPOINT_URL),
      // Some S3 servers would store the framing of the SDK's checksums. Manifests hold a SHA-256 instead.
      requestChecksumCalculation: 'WHEN_REQUIRED',
      responseChecksumValidation: 'WHEN_REQUIRED',
      maxAttempts: 5,
      requestHandler: { connectionTimeout: 10_000, socketTimeout: 120_000 },
    })
  }

  ensureBucket(): Promise<void> {
    return this.#explained('create the bucket', async () => {
      await this.#s3
        .headBucket({ Bucket: this.bucket })
        .catch(() => this.#s3.createBucket({ Bucket: this.bucket }))
    })
  }

  read(key: string): Promise<string | undefined> {
    return this.#explained(`read ${key}`, async () => (await this.#get(key))?.Body?.transformToString())
  }

  update(key: string, change: (current: string | undefined) => Promise<string | undefined>): Promise<void> {
    const attempt = async () => {
      const current = await this.#get(key)
      const Body = await change(await current?.Body?.transformToString())
      const unchanged = current ? { IfMatch: current.ETag } : { IfNoneMatch: '*' }
      if (Body !== undefined) await this.#s3.putObject({ ...this.#at(key), Body, ...unchanged })
    }
    const backoff = { retries: 40, minTimeout: 20, maxTimeout: 1000, randomize: true }
    return this.#explained(`update ${key}`, () =>
      pRetry(attempt, { ...backoff, shouldRetry: ({ error }) => lostRace(error) }),
    )
  }

  put(key: string, path: string): Promise<void> {
    return this.#explained(`write ${key}`, async () => {
      const params = { ...this.#at(key), Body: createReadStream(path) }
      await new Upload({ client: this.#s3, params, partSize: PART_BYTES, queueSize: 2 }).done()
      await rm(path)
    })
  }

  move(from: string, to: string): Promise<void> {
    return this.#explained(`write ${to}`, async () => {
      const CopySource = `${this.bucket}/${this.prefix}${from}`.split('/').map(encodeURIComponent).join('/')
      await this.#s3.copyObject({ ...this.#at(to), CopySource }).catch(async (error) => {
        // Servers differ in how they say that the source is gone: SeaweedFS calls it an invalid argument.
        if ((await this.list(from)).length > 0) throw error
      })
      await this.remove(from)
    })
  }

  async remove(key: string): Promise<void> {
    await this.#explained(`delete ${key}`, () => this.#s3.deleteObject(this.#at(key)))
  }

  list(folder: string): Promise<StoredObject[]> {
    return this.#explained(`list ${folder}`, async () => {
      const objects: StoredObject[] = []
      const query = { Bucket: this.bucket, Prefix: this.prefix + folder }
      for await (const page of paginateListObjectsV2({ client: this.#s3 }, query)) {
        for (const { Key = '', Size = 0, LastModified = new Date() } of page.Contents ?? []) {
          objects.push({ key: Key.slice(this.prefix.length), bytes: Size, modified: LastModified })
        }
      }
      return objects
    })
  }

  localFile(key: string): Promise<LocalFile | undefined> {
    return this.#explained(`read ${key}`, async () => {
      const object = await this.#get(key)
      if (!object) return undefined
      const path = scratchPath(this)
      await pipeline(object.Body as Readable, createWriteStream(path))
      return { path, [Symbol.asyncDispose]: () => rm(path, { force: true }) }
    })
  }

  #at(key: string) {
    return { Bucket: this.bucket, Key: this.prefix + key }
  }

  #get(key: string) {
    return this.#s3.getObject(this.#at(key)).catch(ifNoSuchKey)
  }

  async #explained<T>(action: string, operation: () => Promise<T>): Promise<T> {
    try {
      return await operation()
    } catch (cause) {
      if (cause instanceof UsageError || cause instanceof IncompleteError) throw cause
      const Failure = MISCONFIGURED.test((cause as Error).name) ? UsageError : IncompleteError
      const reason = messageOf(cause).replace(/\.$/, '')
      throw new Failure(
        `Could not ${action} in ${this.location}: ${reason}. Check S3_PATH and the AWS_* settings.`,
        { cause },
      )
    }
  }
}
