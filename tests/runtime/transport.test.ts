import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { expect, it, onTestFinished, vi } from 'vitest'
import { openChannel } from '../../ts/runtime/transport.js'

type Handler = (response: ServerResponse, request: IncomingMessage) => void

/** A server that answers each route as the test says, and logs the routes that were called. */
async function serve(handlers: Partial<Record<'manifest' | 'sessions' | 'requests', Handler>>) {
  const routes: Record<string, Handler> = {
    manifest: (response) => response.end('manifest'),
    sessions: (response) => response.end('{"session":"id"}'),
    id: (response) => response.destroy(),
    ...handlers,
  }
  const calls: string[] = []
  const server = createServer((request, response) => {
    const route = request.url?.split(/[/?]/).findLast((part) => part in routes) ?? ''
    calls.push(route)
    request.resume().on('end', () => routes[route](response, request))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/net`, calls }
}

async function exchangeWith(requests: Handler, maxReplyBytes?: number) {
  const { url, calls } = await serve({ requests })
  const channel = await openChannel(url, { retries: 1 })
  await channel.uploadKeys(Uint8Array.of(1))
  const outcome = await channel.exchange(Uint8Array.of(2), maxReplyBytes).catch((error) => error)
  return { outcome, calls, channel }
}

const refuse =
  (status: number, code: string, message = 'No.'): Handler =>
  (response) =>
    response.writeHead(status).end(JSON.stringify({ error: { code, message } }))

it("gives the reply and the server's own time", async () => {
  const { outcome } = await exchangeWith((response) =>
    response.writeHead(200, { 'server-timing': 'proxy;dur=3, compute;dur=12.5' }).end('ab'),
  )
  expect(outcome).toEqual({ reply: Uint8Array.of(97, 98), serverMs: 12.5 })
})

it('keeps the query and drops a final slash', async () => {
  const { url } = await serve({ manifest: (response, request) => response.end(request.url) })
  const { manifest } = await openChannel(`${url}/?token=1`)
  expect(new TextDecoder().decode(manifest)).toBe('/net/manifest?token=1')
})

it('uploads the keys again only once', async () => {
  const { outcome, calls } = await exchangeWith(refuse(410, 'SESSION_EXPIRED'))
  expect(outcome.code).toBe('SESSION_EXPIRED')
  expect(calls).toEqual(['manifest', 'sessions', 'requests', 'sessions', 'requests'])
})

it.each<[string, Handler, string]>([
  ["the server's code", refuse(400, 'KEY_MISMATCH'), 'KEY_MISMATCH'],
  ["a code that is the client's alone", refuse(400, 'KEY_RETIRED'), 'SERVER_ERROR'],
  ["a proxy's page", (response) => response.writeHead(413).end('<h1>Big</h1>'), 'LIMIT_EXCEEDED'],
  ['a dropped connection', (response) => response.destroy(), 'NETWORK_ERROR'],
  [
    'half a reply',
    (response) =>
      response.writeHead(200, { 'content-length': 9 }).write('a', () => response.destroy()),
    'NETWORK_ERROR',
  ],
  [
    'a reply declared too long',
    (response) => response.writeHead(200, { 'content-length': 101 }).flushHeaders(),
    'LIMIT_EXCEEDED',
  ],
  ['a reply that runs on', (response) => response.write(new Uint8Array(101)), 'LIMIT_EXCEEDED'],
])('reports %s, and retries only a failure of the network', async (_, handler, code) => {
  const { outcome, calls } = await exchangeWith(handler, 100)
  expect(outcome).toMatchObject({ name: 'CipherloomError', code })
  const retried = code === 'NETWORK_ERROR' ? ['requests'] : []
  expect(calls).toEqual(['manifest', 'sessions', 'requests', ...retried])
})

it("strips control characters from a server's message", async () => {
  const { outcome } = await exchangeWith(refuse(400, 'DAMAGED_DATA', 'a\u001b[2J\nb'))
  expect(outcome.message).toBe('a [2J b')
})

it('refuses a session id that would change the path', async () => {
  const { url } = await serve({ sessions: (response) => response.end('{"session":"../x"}') })
  const channel = await openChannel(url)
  await expect(channel.uploadKeys(Uint8Array.of(1))).rejects.toMatchObject({ code: 'SERVER_ERROR' })
})

it('tells a web page from a service', async () => {
  const { url } = await serve({
    manifest: (response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<p>'),
  })
  await expect(openChannel(url)).rejects.toThrow('is a web page')
})

it('closes even if the server fails, and then stays closed', async () => {
  const { channel, calls } = await exchangeWith((response) => response.end())
  await channel.close()
  expect(calls.at(-1)).toBe('id')
  await expect(channel.exchange(Uint8Array.of(2))).rejects.toMatchObject({ code: 'CLOSED' })
})

it('refuses an address that names no HTTP service', async () => {
  const { url, calls } = await serve({})
  const { origin, host } = new URL(url)
  for (const address of [
    'net',
    `localhost:${new URL(url).port}/net`,
    origin,
    `http://a:b@${host}/net`,
  ]) {
    await expect(openChannel(address), address).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' })
  }
  expect(calls).toEqual([])
})

it('says so when the address has https and the server has not', async () => {
  const { url } = await serve({})
  await expect(openChannel(url.replace('http', 'https'))).rejects.toThrow(/speak TLS\)\. Try http:/)
})

it("names the page's origin, if that is not the server's", async () => {
  const { url } = await serve({ manifest: (response) => response.destroy() })
  onTestFinished(() => vi.unstubAllGlobals())
  vi.stubGlobal('location', new URL('http://localhost:5173/app'))
  await expect(openChannel(url)).rejects.toThrow(/--cors http:\/\/localhost:5173$/)
  vi.stubGlobal('location', new URL(url))
  await expect(openChannel(url)).rejects.toThrow(/server is running\.$/)
})
