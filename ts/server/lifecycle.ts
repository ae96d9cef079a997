import { once } from 'node:events'
import {
  createServer,
  type IncomingMessage,
  type Server as NodeServer,
  type ServerResponse,
} from 'node:http'
import { createServer as createTlsServer, Server as TlsServer } from 'node:https'
import type { AddressInfo } from 'node:net'
import type { Duplex } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import { getRequestListener } from '@hono/node-server'
import { checkInteger } from '../runtime/arguments.js'
import { CipherloomError } from '../runtime/errors.js'
import { type CloseOptions, closeOnce } from './grace.js'
import { Links } from './links/links.js'
import { declineUpgrade } from './links/upgrade.js'
import { readOptions, type ServerOptions, type Settings } from './options.js'
import { openParts } from './parts.js'
import { Pending } from './pending.js'
import { createApp } from './routes/app.js'
import type { ThreadStarter } from './thread-files.js'

export interface Server {
  /** Gives the server's URL. Port 0 takes any free port; without a host it is loopback only. */
  listen(port: number, host?: string): Promise<string>
  /** For Hono's `app.mount(path, server.fetch)`. `env.incoming` tells the client's address. */
  fetch(request: Request, env?: unknown): Promise<Response>
  /** For Express's `app.use(path, server.listener)`, or Node's own `createServer`. */
  listener(request: IncomingMessage, response: ServerResponse): void
  /** For the `upgrade` event of an application's server. False if the request isn't for a link. */
  upgrade(request: IncomingMessage, socket: Duplex, head: Uint8Array): boolean
  /** Refuses new requests, lets those under way end, and then cuts all connections. */
  close(options?: CloseOptions): Promise<void>
}

const DRAIN_POLL_MS = 10

/** @internal */
export async function startServer(options: ServerOptions, start: ThreadStarter): Promise<Server> {
  const settings = readOptions(options)
  const parts = await openParts(settings, start)
  const app = createApp(parts)
  const links = new Links(parts, start)
  const pending = new Pending()
  let fetches = 0
  // By default the adapter replaces the process's own Request and Response classes.
  const adapter = getRequestListener(app.fetch, { overrideGlobalObjects: false })
  const listener: Server['listener'] = (request, response) => {
    if (pending.add(request.socket, response)) adapter(request, response)
  }
  const http = createHttpServer(settings).on('request', listener)
  http.on('error', (error) => http.listening && parts.monitor.fault(error))
  http.on('upgrade', (request: IncomingMessage, socket: Duplex, head: Buffer) => {
    // The answers that are due before it would be lost.
    if (pending.has(socket)) socket.destroy()
    else if (!links.upgrade(request, socket, head)) declineUpgrade(http, request, socket, head)
  })

  const stop = async (graceMs: number): Promise<void> => {
    parts.isDraining = true
    const deadline = performance.now() + graceMs
    const isBusy = (): boolean => !pending.isEmpty || fetches + links.runs > 0
    while (isBusy() && performance.now() < deadline) await sleep(DRAIN_POLL_MS)
    await Promise.all([parts.close(), links.close(), hangUp(http)])
  }
  return {
    async listen(port, host = '127.0.0.1') {
      if (parts.isDraining)
        throw new CipherloomError('CLOSED', 'This server is closed. Create another.')
      return listen(http, checkInteger(port, 'The port', 0, 65535), host)
    },
    async fetch(request, env) {
      fetches++
      return Promise.resolve(app.fetch(request, env ?? {})).finally(() => fetches--)
    },
    listener,
    upgrade: (request, socket, head) => links.upgrade(request, socket, Buffer.from(head)),
    close: closeOnce(stop),
  }
}

function createHttpServer({ limits, tls }: Settings): NodeServer {
  const timeouts = {
    // A client that is busy encrypting doesn't see an idle connection close, and then writes to it.
    keepAliveTimeout: 5 * 60_000,
    headersTimeout: limits.uploadStallMs,
    // Covers a large upload on a slow line; stalls are caught much sooner.
    requestTimeout: Math.max(30 * 60_000, limits.uploadStallMs),
    connectionsCheckingInterval: 1000,
  }
  const http = tls
    ? createTlsServer({ ...timeouts, ...tls, handshakeTimeout: limits.uploadStallMs })
    : createServer(timeouts)
  http.maxConnections = limits.connections
  // Ends a connection whose client doesn't read its answer. Waiting and computing are silent too.
  http.timeout = 2 * limits.queueMs + limits.computeMs + limits.uploadStallMs
  return http
}

async function listen(http: NodeServer, port: number, host: string): Promise<string> {
  // Node reads an empty host as "every interface".
  if (typeof host !== 'string' || host === '') {
    const message = 'The host must be a name or an address; 0.0.0.0 means every interface.'
    throw new CipherloomError('INVALID_ARGUMENT', message)
  }
  if (http.listening) {
    throw new CipherloomError('INVALID_ARGUMENT', 'This server is listening already.')
  }
  try {
    await once(http.listen(port, host), 'listening')
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException
    const reason = code === 'EADDRINUSE' ? 'it is in use' : code
    const message = `Cannot listen on port ${port} of ${host}: ${reason}. Choose another.`
    throw new CipherloomError('NETWORK_ERROR', message, { cause })
  }
  return `${http instanceof TlsServer ? 'https' : 'http'}://${hostOf(http.address() as AddressInfo)}`
}

function hostOf({ address, family, port }: AddressInfo): string {
  if (address === '0.0.0.0' || address === '::') return `127.0.0.1:${port}`
  return `${family === 'IPv6' ? `[${address}]` : address}:${port}`
}

function hangUp(http: NodeServer): Promise<void> {
  return new Promise((resolve) => {
    http.close(() => resolve())
    http.closeAllConnections()
  })
}
