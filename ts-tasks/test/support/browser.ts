import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { chromium } from 'playwright-core'

export const chromiumPath = (process.env.PATH ?? '')
  .split(delimiter)
  .flatMap((folder) => ['chromium', 'chromium-browser'].map((name) => join(folder, name)))
  .find((path) => existsSync(path))

export const launchChromium = () =>
  chromium.launch({
    executablePath: chromiumPath,
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
    ],
  })

/** An open page, with all that it has complained of and asked for. */
export async function visit(browser, url, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1360, height: 900 }, ...options })
  const [problems, requests] = [[], []]
  page.on('console', (message) => problems.push(message.text()))
  page.on('pageerror', (error) => problems.push(error.message))
  page.on('request', (request) => requests.push(request.url()))
  await page.goto(url)
  const card = (id) => page.locator(`[data-card="${id}"]`)
  return {
    page,
    problems,
    requests,
    card,
    textOf: (id) => card(id).innerText(),
    async show(tab) {
      await page.click(`#tab-${tab}`)
      await page.waitForSelector(`#tab-${tab}[aria-current="true"]`)
      await page.waitForFunction(() => !document.querySelector('.plot:not(:has(canvas))'))
    },
    overflow: () => page.evaluate(() => document.documentElement.scrollWidth - innerWidth),
    [Symbol.asyncDispose]: () => page.close(),
  }
}
