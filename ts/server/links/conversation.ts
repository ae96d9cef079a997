import { MessageChannel, type MessagePort } from 'node:worker_threads'
import type { WebSocket } from 'ws'
import { CipherloomError } from '../../runtime/errors.js'
import { PACKET, packetOf, SocketLink } from '../../runtime/web-socket-link.js'
import type { LinkAnswer, LinkCall } from '../compute/tasks.js'
import type { ServerLimits } from '../limits.js'
import { release } from '../release.js'

/** How long a client has to read why its link was closed. */
const FAREWELL_MS = 5000

/** One client's link in the main thread: it makes a worker's calls, and times the client. */
export class Conversation {
  /** For the worker. */
  readonly port: MessagePort
  readonly #ownPort: MessagePort
  readonly #link: SocketLink
  readonly #limits: ServerLimits
  /** The conversations of the whole server that are in a run. */
  readonly #running: Set<Conversation>
  #deadline: NodeJS.Timeout | undefined
  #runDeadline: NodeJS.Timeout | undefined
  #idleSince: number | undefined

  constructor(socket: WebSocket, limits: ServerLimits, running: Set<Conversation>) {
    const { port1, port2 } = new MessageChannel()
    this.port = port1
    this.#ownPort = port2
    this.#limits = limits
    this.#running = running
    this.#link = new SocketLink(socket, {
      onProgress: (isWaiting) => this.#restartClock(isWaiting),
      hangUp: (reason) => {
        this.#restartClock(false)
        port2.close()
        dismiss(socket, reason)
      },
    })
    // The worker learns of a call that failed when its port closes.
    port2.on('message', (call: LinkCall) => this.#make(call).catch(() => this.#link.close()))
    socket.send(packetOf(PACKET.welcome))
  }

  /** How long it has waited for its client outside a run. */
  get idleMs(): number {
    return this.#idleSince === undefined ? 0 : performance.now() - this.#idleSince
  }

  /** Its client reconnects by itself. */
  expire(): void {
    this.#link.close(idle())
  }

  /** Once the worker has stopped. Until then, a run that was cut off still takes memory. */
  end(reason: CipherloomError | undefined): void {
    this.#link.close(reason)
    this.#endRun()
  }

  async #make(call: LinkCall): Promise<void> {
    if (this.#link.isClosed) return
    if (call.kind === 'send') {
      await this.#link.send(call.message)
      release(call.message)
      this.#answer('sent')
    } else if (call.kind === 'receive') this.#answer(await this.#link.receive())
    else if (call.isRunning) this.#startRun()
    else this.#endRun()
  }

  #startRun(): void {
    const { runsAtOnce, runMs } = this.#limits
    if (this.#running.size >= runsAtOnce) {
      const message = 'The server has as many runs under way as it allows. Try again shortly.'
      this.#link.close(new CipherloomError('SERVER_BUSY', message))
      return
    }
    this.#running.add(this)
    const message = `The server ended the run after ${runMs / 1000} s. Its operator can raise limits.runMs.`
    this.#runDeadline = setTimeout(
      () => this.#link.close(new CipherloomError('TIMED_OUT', message)),
      runMs,
    )
  }

  #endRun(): void {
    clearTimeout(this.#runDeadline)
    this.#running.delete(this)
  }

  #answer(answer: LinkAnswer): void {
    this.#ownPort.postMessage(answer, answer === 'sent' ? [] : [answer.buffer as ArrayBuffer])
  }

  /** Only waits for the client count, so a busy worker never costs a client its link. */
  #restartClock(isWaiting: boolean): void {
    clearTimeout(this.#deadline)
    const isRunning = this.#running.has(this)
    this.#idleSince = isWaiting && !isRunning ? performance.now() : undefined
    if (!isWaiting) return
    const ms = isRunning ? this.#limits.runStallMs : this.#limits.linkIdleMs
    this.#deadline = setTimeout(() => this.#link.close(isRunning ? stalled(ms) : idle()), ms)
  }
}

/** Closes the socket, after telling the client why. */
export function dismiss(socket: WebSocket, reason: CipherloomError | undefined): void {
  if (socket.readyState === socket.CLOSED) return
  if (reason) {
    const error = { code: reason.code, message: reason.message }
    socket.send(packetOf(PACKET.refusal, Buffer.from(JSON.stringify({ error }))))
  }
  socket.close(1000)
  const timer = setTimeout(() => socket.terminate(), FAREWELL_MS)
  socket.once('close', () => clearTimeout(timer))
}

function stalled(ms: number): CipherloomError {
  return new CipherloomError(
    'NETWORK_ERROR',
    `The server ended the run after waiting ${ms / 1000} s for this client. Run it again, or ` +
      "raise the server's limits.runStallMs.",
  )
}

function idle(): CipherloomError {
  return new CipherloomError('SESSION_EXPIRED', 'The server closed the idle link. Connect again.')
}
