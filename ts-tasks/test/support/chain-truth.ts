/** What the marts must hold, worked out by viem from logs alone. */
import { decodeEventLog, parseAbi } from 'viem'

const SWAPS = parseAbi([
  'event Swap(address indexed sender, uint256 in0, uint256 in1, uint256 out0, uint256 out1, address indexed to)',
  'event Swap(address indexed sender, address indexed to, int256 amount0, int256 amount1, uint160 price, uint128 liquidity, int24 tick)',
  'event Swap(bytes32 indexed id, address indexed sender, int128 delta0, int128 delta1, uint160 price, uint128 liquidity, int24 tick, uint24 fee)',
])

function swapIn(log) {
  try {
    return decodeEventLog({ abi: SWAPS, ...log }).args
  } catch {
    return undefined
  }
}

const TRADE_COLUMNS = `block_number, log_index, pool, token_bought_address, token_sold_address,
  token_bought_amount_raw, token_sold_amount_raw`

/** `pools` gives the two tokens of each pool that counts, by its address or id. Swaps of nothing are left out. */
export function tradesIn(logs, pools) {
  return logs.flatMap((log) => {
    const swap = swapIn(log)
    const pool = swap?.id ?? log.address
    if (!swap || !pools.has(pool)) return []
    const paid = [0, 1].map(
      (i) => swap[`amount${i}`] ?? (swap.id ? -swap[`delta${i}`] : swap[`in${i}`] - swap[`out${i}`]),
    )
    if (paid.every((amount) => amount === 0n)) return []
    const [sold, bought] = paid[0] > 0n ? [0, 1] : [1, 0]
    return {
      block_number: Number(log.blockNumber),
      log_index: Number(log.logIndex),
      pool,
      token_bought_address: pools.get(pool)[bought],
      token_sold_address: pools.get(pool)[sold],
      token_bought_amount_raw: `${-paid[bought]}`,
      token_sold_amount_raw: `${paid[sold]}`,
    }
  })
}

export const storedTrades = (space, where = '1') =>
  space.query(`SELECT ${TRADE_COLUMNS} FROM analytics.dex_trades
    WHERE token_bought_amount_raw + token_sold_amount_raw > 0 AND ${where} ORDER BY block_number, log_index`)
