import { unescape as percentDecoded } from 'node:querystring'

const MASK = '***'
/** Hiding anything shorter would garble ordinary words and numbers. */
const SHORTEST_SECRET = 6
const SHORTEST_KEY_IN_HOST = 16

const secrets = new Set<string>()

export function keepSecret(value: string | undefined): void {
  if (value && value.length >= SHORTEST_SECRET) secrets.add(value).add(percentDecoded(value))
}

/** Providers put keys in the user, password, path, query or a long host label, and may quote them in errors. */
export function keepUrlSecrets(url: URL): void {
  const labels = url.hostname.split('.').filter((label) => label.length >= SHORTEST_KEY_IN_HOST)
  const words = `${url.pathname}${url.search}`.split(/[/?&=]/).filter((word) => !/^[a-z]{1,10}$/.test(word))
  for (const part of [url.username, url.password, ...labels, ...words]) keepSecret(part)
}

/** Hides every known secret, and all but the host of any URL, since a mistyped one was never registered. */
export function redact(text: string): string {
  let safe = text.replace(
    /\b((?:http|ws)s?:\/\/)(?:[^\s"']*@)?([\w.:[\]*-]*)([/?#][^\s"']*)?/gi,
    (_, scheme, host, rest) => (rest && rest !== '/' ? `${scheme}${host}/${MASK}` : `${scheme}${host}`),
  )
  for (const secret of [...secrets].sort((a, b) => b.length - a.length)) safe = safe.replaceAll(secret, MASK)
  return safe
}
