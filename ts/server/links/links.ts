import type { IncomingMessage } from 'node:http'
import type { Duplex } from 'node:stream'
import { type WebSocket, WebSocketServer } from 'ws'
import { CipherloomError } from '../../runtime/errors.js'
import { LINK_PROTOCOL, WS_OPTIONS } from '../../runtime/web-socket-link.js'
import { clientOf } from '../clients.js'
import type { Parts } from '../parts.js'
import { shuttingDown } from '../refusals.js'
import type { ThreadStarter } from '../thread-files.js'
import { Conversation, dismiss } from './conversation.js'
import { LinkThreads } from './link-threads.js'
import { authorizationOf, isOriginAllowed, linkedService, refuseOrigin } from './upgrade.js'

/** Serves `GET /:name/link`. */
export class Links {
  readonly #parts: Parts
  readonly #threads: LinkThreads
  readonly #sockets = new WebSocketServer({
    noServer: true,
    ...WS_OPTIONS,
    handleProtocols: (offered) => offered.has(LINK_PROTOCOL) && LINK_PROTOCOL,
  })
  readonly #running = new Set<Conversation>()
  readonly #open = new Set<Conversation>()

  constructor(parts: Parts, start: ThreadStarter) {
    this.#parts = parts
    this.#threads = new LinkThreads(parts.settings, start)
    parts.monitor.gauge('cipherloom_links', 'Open links.', () => this.#open.size)
    parts.monitor.gauge('cipherloom_runs', 'Interactive runs under way.', () => this.runs)
  }

  get runs(): number {
    return this.#running.size
  }

  /** False if the request isn't for a link. */
  upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): boolean {
    const service = linkedService(request)
    if (service === undefined) return false
    if (!isOriginAllowed(request, this.#parts.settings.corsOrigins)) refuseOrigin(stream)
    else
      this.#sockets.handleUpgrade(request, stream, head, (ws) => this.#serve(service, request, ws))
    return true
  }

  close(): Promise<void> {
    this.#sockets.close()
    for (const socket of this.#sockets.clients) socket.terminate()
    return this.#threads.close()
  }

  async #serve(service: string, request: IncomingMessage, socket: WebSocket): Promise<void> {
    const { settings, clients, catalog, monitor } = this.#parts
    const started = performance.now()
    socket.on('error', () => {})
    const forwardedFor = request.headersDistinct['x-forwarded-for']?.join()
    const client = clientOf(request.socket.remoteAddress, forwardedFor, settings.proxies)
    let ending: CipherloomError
    try {
      clients.count(client)
      settings.tokens.admit(service, authorizationOf(request))
      ending = await clients.hold(client, () => this.#converse(service, socket))
    } catch (error) {
      ending = this.#explain(error)
      // A socket that is being told why still has buffers, so their number is limited too.
      if (this.#sockets.clients.size > 2 * settings.limits.openLinks) socket.terminate()
      // A page cannot read the status of a failed upgrade, so refusals go over the socket.
      else dismiss(socket, ending)
    }
    const known = catalog.services.has(service) ? service : ''
    monitor.record({ event: 'link', service: known, code: ending.code }, started)
  }

  /** Gives what ended the link, once its socket has closed. */
  async #converse(service: string, socket: WebSocket): Promise<CipherloomError> {
    this.#checkAdmission(service)
    const closed = new Promise((resolve) => socket.once('close', resolve))
    const conversation = new Conversation(socket, this.#parts.settings.limits, this.#running)
    this.#open.add(conversation)
    const error = await this.#threads.converse(service, conversation.port).catch((error) => error)
    const ending = this.#explain(error)
    conversation.end(ending)
    await closed
    this.#open.delete(conversation)
    return ending
  }

  #checkAdmission(service: string): void {
    const { catalog, settings, isDraining } = this.#parts
    if (isDraining) throw shuttingDown()
    if (!catalog.get(service).isInteractive) {
      throw new CipherloomError('NOT_FOUND', 'This service is not interactive, so it has no link.')
    }
    const { openLinks, runStallMs } = settings.limits
    if (this.#open.size < openLinks) return
    const idlest = [...this.#open].reduce((x, y) => (y.idleMs > x.idleMs ? y : x))
    if (idlest.idleMs < runStallMs) {
      const message = 'The server has as many links open as it allows. Try again shortly.'
      throw new CipherloomError('SERVER_BUSY', message)
    }
    this.#open.delete(idlest)
    idlest.expire()
  }

  #explain(error: unknown): CipherloomError {
    const { code, message } = this.#parts.monitor.explain(error)
    return new CipherloomError(code, message)
  }
}
