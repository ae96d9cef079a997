// Requests with an Upgrade header, which Node keeps from the ordinary routes.
import type { IncomingMessage, Server as NodeServer } from 'node:http'
import type { Duplex } from 'node:stream'
import { TLSSocket } from 'node:tls'
import { fromBase64Url } from '../../runtime/base64.js'
import { TOKEN_PROTOCOL } from '../../runtime/web-socket-link.js'

/** The service's name, if the request is for a link. An application may mount it under any path. */
export function linkedService({ headers, url = '' }: IncomingMessage): string | undefined {
  if (headers.upgrade?.toLowerCase() !== 'websocket') return undefined
  return /^[^?]*\/([^/?]+)\/link\/?(\?|$)/.exec(url)?.[1]
}

/** A page can set no header on a WebSocket, so its token comes as the name of a subprotocol. */
export function authorizationOf({ headers }: IncomingMessage): string | undefined {
  const offered = headers['sec-websocket-protocol']?.split(',').map((name) => name.trim())
  const name = offered?.find((each) => each.startsWith(TOKEN_PROTOCOL))
  const token = name && fromBase64Url(name.slice(TOKEN_PROTOCOL.length))
  return token ? `Bearer ${Buffer.from(token)}` : headers.authorization
}

/** Browsers let any page open a WebSocket, and leave this check to the server. */
export function isOriginAllowed({ headers }: IncomingMessage, allowed: readonly string[]): boolean {
  const { origin, host } = headers
  if (origin === undefined || allowed.includes('*') || allowed.includes(origin)) return true
  // Behind a proxy that ends TLS, the server doesn't know its own scheme.
  return URL.canParse(origin) && new URL(origin).host === host?.toLowerCase()
}

export function refuseOrigin(stream: Duplex): void {
  const message = "This page's origin may not use the server. Add it to the server's cors option."
  const body = JSON.stringify({ error: { code: 'ACCESS_DENIED', message } })
  const head = [
    'HTTP/1.1 403 Forbidden',
    'connection: close',
    'content-type: application/json',
    `content-length: ${body.length}`,
  ]
  stream.on('error', () => {})
  stream.end(`${head.join('\r\n')}\r\n\r\n${body}`, () => stream.destroy())
}

/**
 * Some HTTP clients offer an upgrade to HTTP/2 with every request. This has the server read the
 * request again without the offer.
 */
export function declineUpgrade(
  http: NodeServer,
  { method, url, httpVersion, headersDistinct }: IncomingMessage,
  stream: Duplex,
  rest: Buffer,
): void {
  const headers = Object.entries(headersDistinct).flatMap(([name, values = []]) =>
    name === 'upgrade' ? [] : values.map((value) => `${name}:${value}\r\n`),
  )
  const head = `${method} ${url} HTTP/${httpVersion}\r\n${headers.join('')}\r\n`
  stream.unshift(Buffer.concat([Buffer.from(head, 'latin1'), rest]))
  http.emit(stream instanceof TLSSocket ? 'secureConnection' : 'connection', stream)
}
