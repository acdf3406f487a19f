import type { Dashboard } from './card.js'
import { overview } from './overview.js'

export * from './card.js'
export { cardSql, fillIn } from './sql.js'

export const DASHBOARDS: Dashboard[] = [overview]
