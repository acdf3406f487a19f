import { promisify } from 'node:util'
import { gzip } from 'node:zlib'
import type { Request } from '../../rpc/reply.js'
import type { Line } from './slice.js'

/** Keeps the replies that rows are made from, as JSON lines of method, params and the node's reply. */
export function recording(line: Line): Line & { compressed(): Promise<Buffer> } {
  const lines: Buffer[] = []
  function keep({ method, params, purpose }: Request, body: Buffer): Buffer {
    if (purpose) return body
    // JSON has line breaks only between its tokens, so removing them changes no value.
    const reply = body.toString('latin1').replace(/[\r\n]+/g, '')
    lines.push(
      Buffer.from(`{"method":"${method}","params":${JSON.stringify(params)},"reply":${reply}}\n`, 'latin1'),
    )
    return body
  }
  return {
    send: async (request) => keep(request, await line.send(request)),
    sendTogether: async (requests) =>
      (await line.sendTogether(requests)).map((body, i) => keep(requests[i] as Request, body)),
    // Gzip streams may follow one another in a file, so each range is compressed alone.
    compressed: () => promisify(gzip)(Buffer.concat(lines), { level: 3 }),
  }
}
