import { parse } from 'yaml'
import * as z from 'zod'
import { groupBy } from '../support/collections.js'
import { messageOf, UsageError } from '../support/errors.js'
import { readConfigText } from './text-file.js'
import { WBTC } from './wbtc.js'

export interface Contract {
  /** Lower case. */
  address: string
  /** Nothing before this block is fetched for the contract. */
  startBlock?: number
  /** The same, on chain 1 only. */
  mainnetStartBlock?: number
}

/** A symbol or decimals left out are read from the chain. */
export interface Token extends Contract {
  symbol?: string
  decimals?: number
}

/** What `ethlake.yaml` asks for. */
export interface Project {
  tokens: Token[]
  contracts: Contract[]
  /** Datasets to extract, unfiltered, besides the contracts' logs. */
  datasets: string[]
}

export const DEFAULT_PROJECT: Project = { tokens: [WBTC], contracts: [], datasets: [] }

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

const list = <Item extends z.ZodType>(item: Item) =>
  z.preprocess(
    (value) => value || undefined,
    z.array(item, expecting('a list, each item after a dash')).optional(),
  )

const contractFields = {
  address: text(/^0x[0-9a-f]{40}$/i, '0x and 40 hex digits').transform((address) => address.toLowerCase()),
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
      }),
    ),
  ),
  contracts: list(z.preprocess(shorthand, fields({ name: z.string().optional(), ...contractFields }))),
  datasets: list(text(/./, 'the name of a dataset')),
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
  const tokens = result.data.tokens?.map(({ start_block, ...token }) => ({
    ...(token.address === WBTC.address && WBTC),
    ...token,
    startBlock: start_block,
  }))
  const project = {
    tokens: tokens ?? DEFAULT_PROJECT.tokens,
    contracts: (result.data.contracts ?? []).map(({ address, start_block }) => ({
      address,
      startBlock: start_block,
    })),
    datasets: result.data.datasets ?? [],
  }
  for (const [address, entries] of groupBy(
    [...project.tokens, ...project.contracts],
    (entry) => entry.address,
  )) {
    if (entries.length > 1) throw new UsageError(`${file} lists ${address} twice. Keep one entry.`)
  }
  return project
}

export async function loadProject(): Promise<Project> {
  for (const file of ['ethlake.yaml', 'ethlake.yml']) {
    const source = await readConfigText(file)
    if (source !== undefined) return parseProject(source, file)
  }
  return DEFAULT_PROJECT
}

export const startBlockOf = (contract: Contract, chainId: number): number =>
  contract.startBlock ?? (chainId === 1 ? contract.mainnetStartBlock : undefined) ?? 0
