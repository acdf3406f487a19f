import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process'

// The shell keeps our pipe as descriptor 9, and stops the program when it closes.
const WATCH_PARENT = `exec 9<&0
"$@" & program=$!
(read -r _ <&9; kill $program) >/dev/null 2>&1 & watcher=$!
wait $program 2>/dev/null; status=$?
kill $watcher 2>/dev/null
exit $status`

type Descriptor = 'ignore' | 'pipe' | number

export interface Tethered extends AsyncDisposable {
  process: ChildProcess
  exitCode: Promise<number>
}

/** Starts a program that ends when it is disposed of or this process dies, even by SIGKILL. */
export function startTethered(
  command: string,
  args: string[],
  { outputs, ...options }: Pick<SpawnOptions, 'cwd' | 'env' | 'detached'> & { outputs: Descriptor[] },
): Tethered {
  const child = spawn('sh', ['-c', WATCH_PARENT, 'sh', command, ...args], {
    ...options,
    stdio: ['pipe', ...outputs],
  })
  const exitCode = new Promise<number>((resolve, reject) => {
    child.on('error', reject).on('close', (code) => resolve(code ?? 1))
  })
  return {
    process: child,
    exitCode,
    async [Symbol.asyncDispose]() {
      child.stdin?.destroy()
      await exitCode
    },
  }
}
