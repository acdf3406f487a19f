import { expect, test } from 'vitest'
import { failureIn } from '../../src/rpc/failure.js'

test.each([
  [403, 'rpc method is not whitelisted', 'unsupported'],
  [401, 'method trace_block is not allowed for this API key', 'unsupported'],
  [500, 'Unsupported method: eth_getBlockReceipts', 'unsupported'],
  [200, 'finalized block not found', 'refused'],
  [200, 'Internal error', 'failing'],
  [200, 'Cannot fulfill request', 'failing'],
  [200, 'request timed out', 'failing'],
  [429, 'Too many connections. Please try again later.', 'throttled'],
  [403, 'API key is not allowed to access blockchain', 'denied'],
  [429, 'daily request limit reached', 'denied'],
])('HTTP %i with "%s" counts as %s', (status, message, kind) => {
  expect(failureIn(status, Buffer.from(JSON.stringify({ error: { message } }))).kind).toBe(kind)
})
