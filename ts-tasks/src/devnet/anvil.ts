import { createRequire } from 'node:module'
import { createInterface } from 'node:readline'
import type { Readable } from 'node:stream'
import { Endpoint } from '../rpc/endpoint.js'
import { resultOf } from '../rpc/reply.js'
import { IncompleteError } from '../support/errors.js'
import { startTethered } from '../support/tether.js'

export interface Anvil extends AsyncDisposable {
  url: URL
  call<T>(method: string, ...params: unknown[]): Promise<T>
}

function anvilBinary(): string {
  const name = `@foundry-rs/anvil-${process.platform}-${process.arch === 'x64' ? 'amd64' : process.arch}`
  try {
    return createRequire(import.meta.url).resolve(`${name}/bin/anvil`)
  } catch (cause) {
    throw new IncompleteError(
      `The demo needs the package ${name}. Install ethlake with its optional dependencies.`,
      { cause },
    )
  }
}

/** A local EVM on a free loopback port. */
export async function startAnvil(args: string[]): Promise<Anvil> {
  const program = startTethered(anvilBinary(), ['--host', '127.0.0.1', '--port', '0', '--no-cors', ...args], {
    env: { PATH: process.env.PATH, HOME: process.env.HOME, NO_COLOR: '1' },
    outputs: ['pipe', 2],
  })
  const output = program.process.stdout as Readable
  let address: string | undefined
  for await (const line of createInterface(output)) {
    address = /^Listening on (\S+)/.exec(line)?.[1]
    if (address) break
  }
  output.resume()
  if (!address)
    throw new IncompleteError(
      `anvil exited with ${await program.exitCode} before it was ready. See its message above.`,
    )

  const url = new URL(`http://${address}`)
  const endpoint = new Endpoint(url, {})
  return {
    url,
    call: async <T>(method: string, ...params: unknown[]) =>
      resultOf<T>(await endpoint.send({ method, params })) as T,
    async [Symbol.asyncDispose]() {
      await endpoint.close()
      await program[Symbol.asyncDispose]()
    },
  }
}
