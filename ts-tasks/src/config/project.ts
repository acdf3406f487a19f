import { parse } from 'yaml'
import * as z from 'zod'
import { groupBy } from '../support/collections.js'
import { messageOf, UsageError } from '../support/errors.js'
import { FEEDS, WBTC, WBTC_CONTRACTS } from './mainnet.js'
import { readConfigText } from './text-file.js'

export interface Contract {
  /** Lower case. */
  address: string
  /** Nothing before this block is fetched for the contract. */
  startBlock?: number
  /** The same, on chain 1 only. */
  mainnetStartBlock?: number
  /** It has taken the place of one of WBTC's own contracts. */
  role?: (typeof ROLES)[number]
}

const ROLES = ['wbtc_factory', 'wbtc_members'] as const

/** A symbol or decimals left out are read from the chain. */
export interface Token extends Contract {
  symbol?: string
  decimals?: number
  /** A Chainlink proxy that gives its price in USD. */
  priceFeed?: string
  /** In whole tokens. It takes the place of `whaleUsd`. */
  whaleAmount?: number
}

export interface Thresholds {
  whaleUsd: number
  depegPercent: number
  staleMinutes: number
}

/** What `ethlake.yaml` asks for. */
export interface Project {
  tokens: Token[]
  contracts: Contract[]
  /** Datasets to extract, unfiltered, besides the contracts' logs. */
  datasets: string[]
  /** The path of a CSV file. */
  labels?: string
  alerts: Thresholds
}

export const DEFAULT_PROJECT: Project = {
  tokens: [WBTC],
  contracts: [],
  datasets: [],
  alerts: { whaleUsd: 1_000_000, depegPercent: 1, staleMinutes: 120 },
}

/** Amounts have 76 digits, and this leaves 40 of them before the point. */
export const MOST_DECIMALS = 36

const expecting = (what: string) => ({
  error: ({ input }: { input?: unknown }) =>
    `${input === undefined ? 'is missing' : `is ${JSON.stringify(input)?.slice(0, 80)}`}. Give ${what}.`,
})

const fields = <Shape extends z.ZodRawShape>(shape: Shape) => {
  const known = Object.keys(shape).join(', ')
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `has the unknown key "${issue.keys[0]}". Use ${known}.`
        : expecting(`keys from ${known}`).error(issue),
  })
}

const text = (pattern: RegExp, what: string) => z.string(expecting(what)).regex(pattern, expecting(what))

const wholeNumber = (most: number) => {
  const what = `a whole number from 0 to ${most}`
  return text(/^\d+(_\d+)*$|^\d{1,3}(,\d{3})+$/, what)
    .transform((digits) => Number(digits.replace(/\D/g, '')))
    .refine((value) => value <= most, expecting(what))
}

const POSITIVE = 'a number above 0, such as 2.5 or 1_000_000'
const positiveNumber = text(/^(\d+(_\d+)*|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?$/, POSITIVE)
  .transform((digits) => Number(digits.replace(/[_,]/g, '')))
  .refine((value) => value > 0 && Number.isFinite(value), expecting(POSITIVE))

const anAddress = text(/^0x[0-9a-f]{40}$/i, '0x and 40 hex digits').transform((address) =>
  address.toLowerCase(),
)

const list = <Item extends z.ZodType>(item: Item) =>
  z.preprocess(
    (value) => value || undefined,
    z.array(item, expecting('a list, each item after a dash')).optional(),
  )

const contractFields = {
  address: anAddress,
  start_block: wholeNumber(2 ** 32 - 1).optional(),
}

/** An entry may be just its address, or the name of the built-in token. */
const shorthand = (entry: unknown) =>
  typeof entry === 'string' ? { address: entry.toUpperCase() === WBTC.symbol ? WBTC.address : entry } : entry

const projectFile = fields({
  tokens: list(
    z.preprocess(
      shorthand,
      fields({
        ...contractFields,
        symbol: text(/^.{1,64}$/, 'a symbol of 1 to 64 characters').optional(),
        decimals: wholeNumber(MOST_DECIMALS).optional(),
        price_feed: anAddress.optional(),
        whale_amount: positiveNumber.optional(),
      }),
    ),
  ),
  contracts: list(
    z.preprocess(
      shorthand,
      fields({
        name: z.string().optional(),
        ...contractFields,
        role: z.enum(ROLES, expecting(ROLES.join(' or '))).optional(),
      }),
    ),
  ),
  datasets: list(text(/./, 'the name of a dataset')),
  labels: text(/./, 'the path of a CSV file').optional(),
  alerts: z.preprocess(
    (value) => value || {},
    fields({
      whale_usd: positiveNumber.default(DEFAULT_PROJECT.alerts.whaleUsd),
      depeg_percent: positiveNumber.default(DEFAULT_PROJECT.alerts.depegPercent),
      stale_minutes: positiveNumber.default(DEFAULT_PROJECT.alerts.staleMinutes),
    }),
  ),
})

function parseYaml(file: string, source: string): unknown {
  try {
    // The failsafe schema reads every value as text. Any other would turn an unquoted address into a number.
    return parse(source.replace(/\r\n?/g, '\n'), { schema: 'failsafe', logLevel: 'error' }) || {}
  } catch (error) {
    throw new UsageError(
      `${file} is not valid YAML: ${messageOf(error).split('\n')[0]?.replace(/:$/, '')}. Fix that line.`,
    )
  }
}

export function parseProject(source: string, file = 'ethlake.yaml'): Project {
  const result = projectFile.safeParse(parseYaml(file, source))
  if (!result.success) {
    const { issues } = result.error
    const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0]
    throw new UsageError(
      `${file}${issue?.path.length ? `: ${z.core.toDotPath(issue.path)}` : ''} ${issue?.message}`,
    )
  }
  const tokens = result.data.tokens?.map(({ start_block, price_feed, whale_amount, ...token }) => ({
    ...(token.address === WBTC.address && WBTC),
    ...token,
    startBlock: start_block,
    priceFeed: price_feed,
    whaleAmount: whale_amount,
  }))
  const { whale_usd, depeg_percent, stale_minutes } = result.data.alerts
  const project = {
    tokens: tokens ?? DEFAULT_PROJECT.tokens,
    contracts: (result.data.contracts ?? []).map(({ address, start_block, role }) => ({
      address,
      role,
      startBlock: start_block,
    })),
    datasets: result.data.datasets ?? [],
    labels: result.data.labels,
    alerts: { whaleUsd: whale_usd, depegPercent: depeg_percent, staleMinutes: stale_minutes },
  }
  for (const [address, entries] of groupBy(
    [...project.tokens, ...project.contracts],
    (entry) => entry.address,
  )) {
    if (entries.length > 1) throw new UsageError(`${file} lists ${address} twice. Keep one entry.`)
  }
  return project
}

export const PROJECT_FILES = ['ethlake.yaml', 'ethlake.yml']

export async function loadProject(): Promise<Project> {
  for (const file of PROJECT_FILES) {
    const source = await readConfigText(file)
    if (source !== undefined) return parseProject(source, file)
  }
  return DEFAULT_PROJECT
}

/** The proxies of the built-in feeds and of the project's own. */
export const feedsOf = ({ tokens }: Project): string[] => [
  ...new Set([...Object.values(FEEDS), ...tokens.flatMap(({ priceFeed }) => priceFeed ?? [])]),
]

export function wbtcContractsOf({
  tokens,
  contracts,
}: Project): { address: string; role: keyof typeof WBTC_CONTRACTS }[] {
  if (!tokens.some(({ address }) => address === WBTC.address)) return []
  const roles = new Map<string, string>(
    Object.entries(WBTC_CONTRACTS).map(([role, address]) => [address, role]),
  )
  for (const { address, role } of contracts) if (role) roles.set(address, role)
  return [...roles].map(([address, role]) => ({ address, role: role as keyof typeof WBTC_CONTRACTS }))
}

export const startBlockOf = (contract: Contract, chainId: number): number =>
  contract.startBlock ?? (chainId === 1 ? contract.mainnetStartBlock : undefined) ?? 0
