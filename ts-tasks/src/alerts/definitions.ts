import { readFileSync } from 'node:fs'
import type { Thresholds } from '../config/project.js'
import { packagePath } from '../support/paths.js'

export interface Alert {
  id: string
  title: string
  /** It lasts for a spell, which is one row, with an `ended_at` that is null while it holds. */
  isCondition: boolean
  /** One row for each alert in the loaded history: `key`, `time`, `message`, `block_number` and figures of its own. */
  sql(thresholds: Thresholds): string
}

const define = (id: string, title: string, isCondition: boolean): Alert => ({
  id,
  title,
  isCondition,
  sql: (thresholds) =>
    readFileSync(packagePath('dbt/alerts', `${id}.sql`), 'utf8').replace(
      /\{\{ (\w+) \}\}/g,
      (_, name: keyof Thresholds) => String(thresholds[name]),
    ),
})

export const STALE_PIPELINE = define('stale_pipeline', 'Stale pipeline', true)

/** What counts as a whale is settled when `whale_moves` is built. */
export const ALERTS: Alert[] = [
  define('whale_transfer', 'Whale transfer', false),
  define('mint_or_burn', 'Mint or burn', false),
  define('reserves_below_supply', 'Reserves below supply', true),
  define('depeg', 'Depeg', true),
  STALE_PIPELINE,
]
