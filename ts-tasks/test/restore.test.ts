/** The procedure of docs/operations.md: the lake is the only backup. */
import { cpSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { demoWorkspace, martsIn } from './support/demo.js'
import { serve } from './support/servers.js'
import { workspace } from './support/workspace.js'

test('a copy of the lake alone gives equal marts, with no node, and repeats no alert', async () => {
  const received = []
  using hook = await serve((_, body, response) => {
    received.push(JSON.parse(body).kind)
    response.end()
  })
  const lost = await demoWorkspace()
  await lost.run('alerts', { ETHLAKE_HOME: lost.home, ALERT_WEBHOOK_URL: hook.url })
  expect(received.splice(0)).toContain('summary')
  const marts = await martsIn(lost)
  expect(marts.dex_arbitrages.length).toBeGreaterThan(0)

  const restored = workspace({ ALERT_WEBHOOK_URL: hook.url })
  cpSync(join(lost.home, 'lake'), restored.lake, { recursive: true })
  rmSync(lost.folder, { recursive: true })
  for (const command of ['load', 'transform', 'alerts']) await restored.run(command)
  expect(await martsIn({ home: join(restored.folder, '.ethlake') })).toEqual(marts)
  expect(received).toEqual([])
})
