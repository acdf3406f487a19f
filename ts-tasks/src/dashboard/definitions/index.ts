import type { Dashboard } from './card.js'
import { flows } from './flows.js'
import { health } from './health.js'
import { overview } from './overview.js'
import { reserves } from './reserves.js'
import { trading } from './trading.js'

export * from './card.js'
export { cardSql, fillIn } from './sql.js'

export const DASHBOARDS: Dashboard[] = [overview, flows, reserves, trading, health]
