// What the scenarios with a server share.
import { createServer, type ServerOptions } from 'cipherloom/server'
import * as spam from 'cipherloom/spam'
import { onTestFinished } from 'vitest'
import type { Shelf } from './shelf.js'

/** Never dialled: the `fetch` option answers in its place. */
export const ADDRESS = 'http://localhost'
export const MAIL = 'free pills today'
export const NOTES = ['the quarterly report', 'lunch on friday']
const CENTURY_MS = 100 * 365 * 24 * 3600 * 1000

export const filter = spam.train([
  { text: 'free pills and free money', label: 'spam' },
  { text: 'the meeting is today', label: 'ham' },
])

export async function serveSamples(shelf: Shelf, names: string[], storage: ServerOptions) {
  const server = await createServer({
    ...storage,
    services: Object.fromEntries(names.map((name) => [name, shelf.get(`${name}-service`)])),
    workers: 1,
    limits: { sessionIdleMs: CENTURY_MS, dataIdleMs: CENTURY_MS },
  })
  onTestFinished(() => server.close())
  return { server, fetch: (url, init) => server.fetch(new Request(url, init)) }
}
