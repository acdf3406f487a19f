import { setTimeout as sleep } from 'node:timers/promises'
import { Transport } from '../rpc/transport.js'
import { IncompleteError } from '../support/errors.js'
import { printable } from '../support/log.js'
import type { Notice } from './record.js'

const LIMITS = { bytes: 1 << 20, silenceMs: 10_000 }
const MOST_TRIES = 3
const LONGEST_PAUSE_SECONDS = 10
/** Discord refuses more than 2,000 characters. */
const LONGEST_TEXT = 1800
const DISCORD_NO_EMBEDS = 4

/**
 * Anyone can name a token "@everyone". Slack and Discord escape differently and get the same words, so whatever either
 * reads as a mention, markup or a link becomes a look-alike.
 */
const inert = (text: string): string =>
  printable(text.replace(/\p{Cf}/gu, ''))
    .replace(/[@#<>&*_~`|[\]\\/]|:(?=[a-z+-])/gi, (mark) => String.fromCharCode(mark.charCodeAt(0) + 0xfee0))
    .replace(/\.(?=\p{L})/gu, '\u2024')
    .slice(0, LONGEST_TEXT)
    .toWellFormed()

/** Slack reads `text` and Discord `content`. Each ignores the other's fields and ours. */
export function payloadOf(notice: Notice, chainId?: number): object {
  const hash = notice.details.transaction_hash
  const place = hash ? ` in block ${notice.details.block_number}` : ''
  const link = hash && chainId === 1 ? `\nhttps://etherscan.io/tx/${hash}` : ''
  const text = inert(`${notice.title}${place}: ${notice.message}`) + link
  return {
    text,
    mrkdwn: false,
    unfurl_links: false,
    content: text,
    allowed_mentions: { parse: [] },
    flags: DISCORD_NO_EMBEDS,
    chain_id: chainId,
    ...notice,
  }
}

/** Only a 429 is tried again at once. After any other failure the message may have arrived, or the server needs time. */
export async function post(url: URL, payload: object): Promise<void> {
  await using cleanup = new AsyncDisposableStack()
  const transport = cleanup.adopt(new Transport(url, 'The webhook'), (each) => each.close())
  for (let tries = 1; ; tries++) {
    const { status, retryAfter } = await transport.post(payload, 'an alert', LIMITS)
    if (status >= 200 && status < 300) return
    const pause = Number(retryAfter) || 1
    if (status !== 429 || tries === MOST_TRIES || pause > LONGEST_PAUSE_SECONDS)
      throw new IncompleteError(`The webhook answered with HTTP ${status}`)
    await sleep(pause * 1000)
  }
}
