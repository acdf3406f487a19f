import type { Keeper, Kind } from './keeper.js'

const CHANNEL_NAME = 'ethlake alerts'
const HTTP = 'channel/http'
/** Quartz's form of 06:00 each day, which leaves the pipeline six hours to load the end of yesterday. */
const SCHEDULE = '0 0 6 * * ? *'

interface Channel {
  name: string
  type: string
  details: { url: string; 'auth-method': string }
  active?: boolean
}

const CHANNEL: Kind<Channel> = {
  path: 'channel',
  essence: ({ details, active = true }) => [details.url, details['auth-method'], active],
}

interface Notification {
  payload_type: string
  payload: { card_id: number; send_condition: string; send_once: boolean }
  subscriptions: { type: string; cron_schedule: string }[]
  handlers: { channel_type: string; channel_id: number; recipients: unknown[] }[]
  active?: boolean
}

const NOTIFICATION: Kind<Notification> = {
  path: 'notification',
  essence: ({ payload, subscriptions, handlers, active = true }) => [
    [payload.card_id, payload.send_condition, payload.send_once, active],
    subscriptions.map(({ cron_schedule }) => cron_schedule),
    handlers.map(({ channel_type, channel_id }) => [channel_type, channel_id]),
  ],
}

function keepChannel(keeper: Keeper, webhook: URL) {
  const details = { url: webhook.href, 'auth-method': 'none' }
  return keeper.keep(CHANNEL, {
    key: 'alerts',
    title: CHANNEL_NAME,
    body: { name: CHANNEL_NAME, type: HTTP, details },
    lookalikes: async () =>
      (await keeper.metabase.get<{ id: number; name: string }[]>('channel')).filter(
        ({ name }) => name === CHANNEL_NAME,
      ),
    toUpdate: () => ({ type: HTTP, details }),
  })
}

/** Has each card's rows sent to the webhook once a day, when there are any. */
export async function keepNotifications(
  keeper: Keeper,
  webhook: URL,
  digests: { key: string; title: string; cardId: number }[],
): Promise<void> {
  const channel = await keepChannel(keeper, webhook)
  if (channel.active === false) return
  for (const { key, title, cardId } of digests) {
    const body: Notification = {
      payload_type: 'notification/card',
      payload: { card_id: cardId, send_condition: 'has_result', send_once: false },
      subscriptions: [{ type: 'notification-subscription/cron', cron_schedule: SCHEDULE }],
      handlers: [{ channel_type: HTTP, channel_id: channel.id, recipients: [] }],
    }
    await keeper.keep(NOTIFICATION, {
      key,
      title,
      body,
      async lookalikes() {
        const path = `notification?card_id=${cardId}&include_inactive=true`
        const all = await keeper.metabase.get<(Notification & { id: number })[]>(path)
        return all.filter(({ handlers }) => handlers.some(({ channel_id }) => channel_id === channel.id))
      },
      // Without its ids, Metabase would delete the notification and make another.
      toUpdate: (found) => ({ ...found, ...body, payload: { ...found.payload, ...body.payload } }),
    })
  }
}
