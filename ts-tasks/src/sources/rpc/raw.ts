import { promisify } from 'node:util'
import { gzip } from 'node:zlib'
import type { Sender } from '../../rpc/reply.js'

/** Keeps what passes through a sender, as JSON lines of method, params and the node's reply. */
export function recording(sender: Sender): Sender & { compressed(): Promise<Buffer> } {
  const lines: Buffer[] = []
  return {
    async send(request) {
      const body = await sender.send(request)
      // JSON has line breaks only between its tokens, so removing them changes no value.
      const reply = body.toString('latin1').replace(/[\r\n]+/g, '')
      lines.push(
        Buffer.from(
          `{"method":"${request.method}","params":${JSON.stringify(request.params)},"reply":${reply}}\n`,
          'latin1',
        ),
      )
      return body
    },
    // Gzip streams may follow one another in a file, so each range is compressed alone.
    compressed: () => promisify(gzip)(Buffer.concat(lines), { level: 3 }),
  }
}
