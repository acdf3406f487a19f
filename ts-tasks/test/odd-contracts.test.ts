import { pad, toEventSelector } from 'viem'
import { expect, test } from 'vitest'
import { WBTC_CONTRACTS } from '../src/config/mainnet.js'
import { ContractCalls } from '../src/rpc/contract-calls.js'
import { Node } from '../src/rpc/node.js'
import { holder, makeChain, OTHER, usualLogs, word } from './support/chain.js'
import { on, refusal } from './support/faults.js'
import { replayNode } from './support/replay-node.js'
import { answerCall } from './support/token-state.js'
import { workspace } from './support/workspace.js'

test('a new WBTC factory stops the run until it is listed, and a rebasing token has only the balances that were read', {
  tags: ['extended'],
}, async () => {
  const factory = holder(77)
  const replacement = {
    address: WBTC_CONTRACTS.wbtc_controller,
    topics: [toEventSelector('FactorySet(address)'), pad(factory)],
    data: '0x',
  }
  using node = await replayNode(
    makeChain({ logsOf: (block) => (block === 20 ? [replacement] : usualLogs(block)) }),
    {
      deployed: Object.values(WBTC_CONTRACTS),
      rebase: (account, block, token) => (token === OTHER && account ? BigInt(block) : 0n),
    },
  )
  const space = workspace({ RPC_URL: node.url })
  const tokens = `tokens: [WBTC, {address: ${OTHER}, symbol: REBASING, decimals: 0}]\n`
  space.write('ethlake.yaml', tokens)
  expect(await space.attempt('run -b 10:40')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/wbtc_contracts_are_known/),
  })

  space.write('ethlake.yaml', `${tokens}contracts: [{address: ${factory}, role: wbtc_factory}]`)
  await space.run('run')
  const rows = await space.query(`SELECT address, balance_raw FROM analytics.token_balances
    WHERE token = 'REBASING' AND address IN ('${holder(0)}', '${holder(1)}', '${holder(9)}')`)
  expect(rows).toHaveLength(3)
  for (const { address, balance_raw } of rows)
    expect(word(balance_raw)).toBe(
      answerCall(node, { to: OTHER, data: `0x70a08231${pad(address).slice(2)}` }, 59),
    )
  expect(
    await space.query("SELECT DISTINCT balance_raw FROM analytics.daily_balances WHERE token = 'REBASING'"),
  ).toEqual([{ balance_raw: null }])
})

test('a contract that burns all the gas costs a few more calls, and hides no other answer', async () => {
  const contracts = Array.from({ length: 400 }, (_, i) => holder(100 + i))
  const burner = contracts[123]
  using replay = await replayNode(makeChain(), {
    contracts: (to) => (contracts.includes(to) ? pad(to) : undefined),
    intercept: on('eth_call', ({ params }) =>
      JSON.stringify(params).includes(burner.slice(2)) ? refusal('words unknown') : undefined,
    ),
  })
  await using node = await Node.connect([new URL(replay.url)])
  const calls = contracts.map((to) => ({ to, data: '0x0dfe1681' }))
  const outputs = await new ContractCalls(node, 'contract reads').all(
    calls,
    { number: 50 },
    { areStrangers: true },
  )
  expect(outputs).toEqual(contracts.map((to) => (to === burner ? undefined : pad(to))))
  expect(replay.callsOf('eth_call').length).toBeLessThan(30)
})
