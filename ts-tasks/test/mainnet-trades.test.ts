import { formatUnits } from 'viem'
import { beforeAll, describe, expect, test } from 'vitest'
import { QUOTES, UNISWAP_V4 } from '../src/config/mainnet.js'
import { logsIn, makeChain, WBTC } from './support/chain.js'
import { storedTrades, tradesIn } from './support/chain-truth.js'
import { hasMainnet, realBlocks, realReceipts } from './support/mainnet.js'
import { answeringAs, realPools, sharedJson } from './support/real-pools.js'
import { replayNode } from './support/replay-node.js'
import { workspace } from './support/workspace.js'

/** The token that both of block 12914944's arbitrages go through. */
const YGG = '0x25f8087ead173b73d6e8b84329989a8eea16cf73'
const V4_BLOCK = 23_839_610

describe.skipIf(!hasMainnet)('real swaps (needs ../shared/mainnet)', () => {
  let [space, blocks, wbtcPools] = []
  beforeAll(async () => {
    const real = realBlocks('ethereum', (n) => n === 12914944 || (n >= 17686110 && n <= 17686132))
    // These have receipts but no headers, so their logs are put into blocks of our own.
    const logsOf = (number) =>
      realReceipts(number)
        .flatMap(({ logs }) => logs)
        .filter(({ address }) => address === UNISWAP_V4.poolManager || address === WBTC)
        .map(({ address, topics, data }) => ({ address, topics, data }))
    blocks = [...real, ...makeChain({ first: V4_BLOCK, count: 6, logsOf })]
    const pools = realPools(real)
    const { tokens, pools: listed } = sharedJson('reference/wbtc-mainnet.json')
    wbtcPools = new Map(
      listed.map(({ address, poolId, token0, token1 }) => [
        (address ?? poolId).toLowerCase(),
        [token0, token1].map((symbol) => tokens[symbol].address.toLowerCase()),
      ]),
    )
    using node = await replayNode(blocks, {
      chainId: 1,
      deployed: [UNISWAP_V4.poolManager],
      contracts: answeringAs(pools),
    })
    space = workspace({ RPC_URL: node.url })
    space.write('ethlake.yaml', `tokens: [WBTC, {address: ${YGG}, symbol: YGG, decimals: 18}]`)
    await space.run(`run --blocks 12914944 17686110:17686133 ${V4_BLOCK}:+6`)
  })

  test('the 27 Uniswap swaps and one on SushiSwap in blocks 17686110 to 17686132 come out exactly, with signers', async () => {
    const where = "token = 'WBTC' AND block_number BETWEEN 17686110 AND 17686132"
    const expected = tradesIn(logsIn(blocks, 17686110, 17686132), wbtcPools)
    expect(await storedTrades(space, where)).toEqual(expected)
    expect(await storedTrades(space, `${where} AND venue LIKE 'uniswap%'`)).toHaveLength(27)
    expect(await storedTrades(space, `${where} AND venue = 'sushiswap_v2'`)).toHaveLength(1)

    const signers = new Map(
      blocks.flatMap(({ receipts }) => receipts.map((r) => [r.transactionHash, r.from])),
    )
    const dollars = [QUOTES.USDC.address, QUOTES.USDT.address]
    for (const trade of await space.query(`SELECT * FROM analytics.dex_trades WHERE ${where}`)) {
      expect(trade.tx_from).toBe(signers.get(trade.transaction_hash))
      const side = ['bought', 'sold'].find((each) => dollars.includes(trade[`token_${each}_address`]))
      if (side)
        expect(trade.amount_usd).toBeCloseTo(
          Number(formatUnits(BigInt(trade[`token_${side}_amount_raw`]), 6)),
          6,
        )
    }
  })

  test("Uniswap V4's swaps are told apart by pool id, also where WBTC is token1 against ether", async () => {
    const expected = tradesIn(logsIn(blocks, V4_BLOCK), wbtcPools)
    expect(expected).toHaveLength(13)
    expect(await storedTrades(space, `block_number >= ${V4_BLOCK}`)).toEqual(expected)
  })

  test('arbitrages are those that mev-inspect-py finds', async () => {
    const { arbitrages } = sharedJson('mainnet/expected/arbitrages-12914944.json')
    const found = await space.query(`SELECT transaction_hash AS transactionHash, toUInt32(legs) AS swaps,
      profit_token_address AS profitToken, profit_amount_raw AS profitAmount
      FROM analytics.dex_arbitrages WHERE block_number = 12914944 ORDER BY transaction_hash`)
    expect(found).toEqual(arbitrages.map(({ secondSwapTokenIn: _, secondSwapTokenOut: __, ...rest }) => rest))
  })
})
