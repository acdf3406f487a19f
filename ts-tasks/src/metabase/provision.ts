import type { Login } from '../config/settings.js'
import { log } from '../support/log.js'
import type { Metabase } from './api.js'
import { CARD, keepCard } from './cards.js'
import { keepCollection } from './collections.js'
import { connect } from './connection.js'
import { DASHBOARD, keepDashboard } from './dashboards.js'
import type { Keeper } from './keeper.js'
import { keepNotifications } from './notifications.js'
import type { Page, Question } from './questions.js'

export interface Plan {
  clickhouseUrl: URL
  reader: Login
  pages: Page[]
  digests: Question[]
  webhook?: URL
  /** The token filter's choices. */
  symbols: string[]
  isMainnet: boolean
}

export interface Report {
  /** Those that are not in the trash. */
  dashboards: { id: number; name: string }[]
  outcomes: Keeper['outcomes']
}

export async function provision(metabase: Metabase, plan: Plan): Promise<Report> {
  const { keeper, databaseId } = await connect(metabase, plan.clickhouseUrl, plan.reader)
  const report: Report = { dashboards: [], outcomes: keeper.outcomes }
  const top = await keepCollection(keeper, {
    name: 'ethlake',
    description: 'Dashboards over the models in analytics.',
  })
  const shelf = top.archived
    ? top
    : await keepCollection(keeper, {
        name: 'Cards',
        description: 'What the dashboards and alerts ask.',
        parent_id: top.id,
      })
  if (shelf.archived) {
    log(
      `The collection "${shelf.name}" is in Metabase's trash, so nothing is added or updated until it is restored`,
    )
    return report
  }

  const cards = new Map<string, { id: number; archived?: boolean }>()
  const place = { databaseId, collectionId: shelf.id, isMainnet: plan.isMainnet }
  for (const question of [...plan.pages.flatMap(({ tiles }) => tiles), ...plan.digests])
    if (!cards.has(question.id)) cards.set(question.id, await keepCard(keeper, question, place))

  for (const page of plan.pages) {
    const dashboard = await keepDashboard(keeper, page, {
      collectionId: top.id,
      cards,
      symbols: plan.symbols,
    })
    if (!dashboard.archived) report.dashboards.push(dashboard)
  }

  const digests = plan.digests.flatMap(({ id, title }) => {
    const card = cards.get(id)
    return card && !card.archived ? { key: id, title, cardId: card.id } : []
  })
  if (plan.webhook) await keepNotifications(keeper, plan.webhook, digests)

  await keeper.retireOthers(DASHBOARD)
  await keeper.retireOthers(CARD, ({ dashboard_count }) => Boolean(dashboard_count))
  return report
}
