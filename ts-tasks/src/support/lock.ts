import { mkdir, open } from 'node:fs/promises'
import { dirname } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { tryLock } from 'fs-native-extensions'

/** Held by the operating system, so it ends with its process and can never go stale. */
export interface Lock extends AsyncDisposable {
  fd: number
}

export async function lockIfFree(
  path: string,
  options: { shared?: boolean } = {},
): Promise<Lock | undefined> {
  await mkdir(dirname(path), { recursive: true })
  const file = await open(path, 'a+')
  if (tryLock(file.fd, options)) return { fd: file.fd, [Symbol.asyncDispose]: () => file.close() }
  await file.close()
  return undefined
}

/** Polls, because a blocking wait would take a thread that the lock's holder may need for its files. */
export async function lock(
  path: string,
  options: { shared?: boolean; onWait?: () => void } = {},
): Promise<Lock> {
  for (let tries = 0; ; tries++) {
    const held = await lockIfFree(path, { shared: options.shared })
    if (held) return held
    if (tries === 0) options.onWait?.()
    await sleep(20)
  }
}
