import type { IncomingMessage, Server as NodeServer } from 'node:http'
import type { Duplex } from 'node:stream'
import { type WebSocket, WebSocketServer } from 'ws'
import { CipherloomError } from '../runtime/errors.js'
import { HTTP_STATUS, isServerCode } from '../runtime/http-status.js'
import { WS_OPTIONS } from '../runtime/web-socket-link.js'
import { Conversation, dismiss } from './conversation.js'
import type { Dispatcher } from './dispatcher.js'
import { LinkThreads } from './link-threads.js'
import type { Settings } from './options.js'
import { declineUpgrade, isOriginAllowed, linkedService, refuseOrigin } from './upgrade.js'

/** Serves `GET /:name/link`. */
export class Links {
  readonly #settings: Settings
  readonly #dispatcher: Dispatcher
  readonly #threads: LinkThreads
  readonly #sockets = new WebSocketServer({ noServer: true, ...WS_OPTIONS })
  readonly #running = new Set<Conversation>()
  readonly #open = new Set<Conversation>()
  #lastFault: unknown

  constructor(http: NodeServer, dispatcher: Dispatcher, settings: Settings, workerFile: URL) {
    this.#settings = settings
    this.#dispatcher = dispatcher
    this.#threads = new LinkThreads(settings, workerFile)
    http.on('upgrade', (request: IncomingMessage, stream: Duplex, head: Buffer) => {
      const service = linkedService(request)
      if (service === undefined) declineUpgrade(http, request, stream, head)
      else if (!isOriginAllowed(request, settings.corsOrigins)) refuseOrigin(stream)
      else this.#sockets.handleUpgrade(request, stream, head, (ws) => this.#serve(service, ws))
    })
  }

  close(): Promise<void> {
    this.#sockets.close()
    for (const socket of this.#sockets.clients) socket.terminate()
    return this.#threads.close()
  }

  async #serve(service: string, socket: WebSocket): Promise<void> {
    socket.on('error', () => {})
    // A page cannot read the status of a failed upgrade, so refusals go over the socket.
    try {
      this.#checkAdmission(service)
    } catch (error) {
      // A socket that is being told why still has buffers, so their number is limited too.
      if (this.#sockets.clients.size > 2 * this.#settings.limits.openLinks)
        return socket.terminate()
      return dismiss(socket, this.#explain(error))
    }
    const closed = new Promise((resolve) => socket.once('close', resolve))
    const conversation = new Conversation(socket, this.#settings.limits, this.#running)
    this.#open.add(conversation)
    const ending = await this.#threads.converse(service, conversation.port).catch((error) => error)
    conversation.end(this.#explain(ending))
    await closed
    this.#open.delete(conversation)
  }

  #checkAdmission(service: string): void {
    if (!this.#dispatcher.describe(service).isInteractive) {
      throw new CipherloomError('NOT_FOUND', 'This service is not interactive, so it has no link.')
    }
    const { openLinks, runStallMs } = this.#settings.limits
    if (this.#open.size < openLinks) return
    const idlest = [...this.#open].reduce((x, y) => (y.idleMs > x.idleMs ? y : x))
    if (idlest.idleMs < runStallMs) {
      const message = 'The server has as many links open as it allows. Try again shortly.'
      throw new CipherloomError('SERVER_BUSY', message)
    }
    this.#open.delete(idlest)
    idlest.expire()
  }

  /** What a client may know of an error. */
  #explain(error: unknown): CipherloomError {
    if (error instanceof CipherloomError && isServerCode(error.code)) {
      if (HTTP_STATUS[error.code] === 500) this.#settings.onError(error)
      return error
    }
    // All of a worker's links end with its crash, which is one fault. Closing the server is none.
    if (error !== this.#lastFault && !this.#dispatcher.closed) this.#settings.onError(error)
    this.#lastFault = error
    return new CipherloomError('SERVER_ERROR', 'The server failed on this link. Its log says why.')
  }
}
