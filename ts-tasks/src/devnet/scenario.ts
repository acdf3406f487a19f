/** What happens on the demo chain. The same seed gives the same story, and so the same block hashes. */
import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64'
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus'

/** Accounts are numbered, and anvil gives them their addresses. */
export type Account = number

export interface TokenCall {
  from: Account
  name: 'initialize' | 'mint' | 'burn' | 'approve' | 'transfer' | 'transferFrom'
  /** A number is an account, and a bigint an amount in satoshis. */
  args: (Account | bigint)[]
}

export const ACCOUNTS = 24
export const START_TIME = Date.UTC(2024, 0, 1) / 1000
export const SECONDS_PER_BLOCK = 2 * 3600

const SEED = 20181124
const DAYS = 21
const CONTROLLER = 0
const MERCHANTS = 3
const BITCOIN = 100_000_000

/** The calls of each block. */
export function scenario(): TokenCall[][] {
  const generator = xoroshiro128plus(SEED)
  const random = () => uniformFloat64(generator)
  const merchant = () => 1 + Math.floor(random() * MERCHANTS)
  // Squaring makes a few accounts far busier than the rest.
  const trader = () => 1 + Math.floor(random() * random() * (ACCOUNTS - 1))
  const balances = new Array<number>(ACCOUNTS).fill(0)

  /** Takes up to `share` of the sender's balance, and gives the amount. */
  function spend(from: Account, to: Account | undefined, share: number): bigint {
    const amount = Math.floor((balances[from] ?? 0) * share * random() * random())
    balances[from] = (balances[from] ?? 0) - amount
    if (to !== undefined) balances[to] = (balances[to] ?? 0) + amount
    return BigInt(amount)
  }

  function mint(to: Account): TokenCall[] {
    const amount = Math.floor((20 + 280 * random()) * BITCOIN)
    balances[to] = (balances[to] ?? 0) + amount
    return [{ from: CONTROLLER, name: 'mint', args: [to, BigInt(amount)] }]
  }

  function burn(from: Account): TokenCall[] {
    const amount = spend(from, undefined, 0.6)
    return [
      { from, name: 'transfer', args: [CONTROLLER, amount] },
      { from: CONTROLLER, name: 'burn', args: [amount] },
    ]
  }

  function payment(): TokenCall[] {
    const [from, to] = [trader(), trader()]
    if (from === to || !balances[from]) return []
    const amount = spend(from, to, 0.4)
    if (random() < 0.9) return [{ from, name: 'transfer', args: [to, amount] }]
    return [
      { from, name: 'approve', args: [to, amount] },
      { from: to, name: 'transferFrom', args: [from, to, amount] },
    ]
  }

  const opening: TokenCall[] = [
    { from: CONTROLLER, name: 'initialize', args: [] },
    ...mint(1),
    ...mint(2),
    ...mint(3),
  ]
  const days = Array.from({ length: (DAYS * 86400) / SECONDS_PER_BLOCK }, () => [
    ...(random() < 0.05 ? mint(merchant()) : []),
    ...Array.from({ length: Math.floor(random() * 8) }, payment).flat(),
    ...(random() < 0.04 ? burn(merchant()) : []),
  ])
  return [opening, ...days]
}
