import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import type { Browser } from 'puppeteer-core'
import { afterAll, beforeAll } from 'vitest'
import { launchBrowser } from '../../../scripts/bench/browsers.mjs'

export const BROWSERS = ['chromium', 'firefox'] as const
type BrowserName = (typeof BROWSERS)[number]

const PATIENCE_MS = 150_000

/** Keeps both browsers open for a file's tests. Gives a reader of the JSON in a page's <output>. */
export function useBrowsers(): (name: BrowserName, url: string) => Promise<unknown> {
  const browsers = new Map<BrowserName, Browser>()
  beforeAll(async () => {
    for (const name of BROWSERS) browsers.set(name, await launchBrowser(name))
  })
  afterAll(async () => {
    for (const browser of browsers.values()) await browser.close()
  })
  return async (name, url) => {
    const page = await (browsers.get(name) as Browser).newPage()
    // These only explain a failure: Firefox also reports errors that the package recovers from.
    const errors: unknown[] = []
    page.on('pageerror', (error) => void errors.push(error))
    try {
      await page.goto(url, { timeout: 0 })
      const output = await page.waitForSelector('output:not(:empty)', { timeout: PATIENCE_MS })
      return JSON.parse(String(await output?.evaluate(({ textContent }) => textContent)))
    } catch (cause) {
      throw new Error(`The page gave no result. ${errors.join('\n')}`, { cause })
    } finally {
      await page.close()
    }
  }
}

/**
 * Under remote control, Firefox 153 can hang in any `new Worker` within a worker. So this lets go of
 * the browser first, and the page reports its JSON by going to the address in `reportTo`.
 */
export async function readInFreeFirefox(url: string): Promise<unknown> {
  const relay = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? '', url)
    if (pathname === '/start') relay.emit('waiting', response)
    else response.end(() => relay.emit(pathname, searchParams.get('json')))
  })
  await once(relay.listen(0, '127.0.0.1'), 'listening')
  const origin = `http://127.0.0.1:${(relay.address() as AddressInfo).port}`
  const signal = AbortSignal.timeout(PATIENCE_MS)
  const browser = await launchBrowser('firefox')
  try {
    const waiting = once(relay, 'waiting', { signal })
    const page = await browser.newPage()
    await page.evaluate((start) => void setTimeout(() => location.assign(start)), `${origin}/start`)
    const [response] = await waiting
    await browser.disconnect()
    const target = `${url}&${new URLSearchParams({ reportTo: `${origin}/result` })}`
    response.writeHead(302, { location: target }).end()
    const [json] = await once(relay, '/result', { signal })
    return JSON.parse(json)
  } finally {
    browser.process()?.kill()
    relay.close()
    relay.closeAllConnections()
  }
}
