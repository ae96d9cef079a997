import { CipherloomError } from '../runtime/errors.js'
import { Gate } from './gate.js'
import { KeyStore, newSessionName, type SessionName } from './key-store.js'
import type { ServerLimits, Settings } from './options.js'
import type { Answer, Description } from './tasks.js'
import { Upload } from './upload.js'
import { WorkerPool } from './worker-pool.js'

const SESSIONS_PER_WORKER = 2
const ORDINARY_IDLE_MS = 10 * 60_000
/** Long enough to span the round trips of one batch. */
const LARGE_IDLE_MS = 10_000

/** Bodies pass the gate before they are read, so those that wait take no memory. */
interface Lane {
  readonly gate: Gate
  readonly pool: WorkerPool
}

/**
 * Decides when and where each upload is read and evaluated, within the memory limits.
 *
 * WebAssembly memory never shrinks, so large requests would leave every worker large in turn.
 * They get a lane of their own instead, in which they don't hold up ordinary requests either.
 */
export class Dispatcher {
  readonly services = new Map<string, Description>()
  readonly #limits: ServerLimits
  readonly #keys: KeyStore
  readonly #ordinary: Lane
  readonly #large: Lane
  #closed = false

  constructor({ serviceFiles, workers, limits, onError }: Settings, workerFile: URL) {
    const common = { workerFile, queueLength: limits.queueLength, onError }
    this.#limits = limits
    this.#keys = new KeyStore(limits.storedKeyBytes, limits.sessionIdleMs)
    this.#ordinary = {
      gate: new Gate(limits.inFlightBytes, limits.queueLength),
      pool: new WorkerPool({
        ...common,
        data: { serviceFiles, openSessions: SESSIONS_PER_WORKER },
        minThreads: 1,
        maxThreads: workers,
        idleMs: ORDINARY_IDLE_MS,
      }),
    }
    this.#large = {
      gate: new Gate(limits.largeRequestBytes, limits.queueLength),
      pool: new WorkerPool({
        ...common,
        data: { serviceFiles, openSessions: 1 },
        minThreads: 0,
        maxThreads: 1,
        idleMs: LARGE_IDLE_MS,
      }),
    }
  }

  get closed(): boolean {
    return this.#closed
  }

  /** Has a worker open a service's file, so that a bad one is refused before any client comes. */
  async load(service: string): Promise<void> {
    try {
      this.services.set(service, await this.#ordinary.pool.describe(service))
    } catch (cause) {
      const code = cause instanceof CipherloomError ? cause.code : 'SERVER_ERROR'
      const reason = cause instanceof Error ? cause.message : String(cause)
      throw new CipherloomError(code, `Cannot load service ${service}: ${reason}`, { cause })
    }
  }

  describe(service: string): Description {
    const description = this.services.get(service)
    if (description) return description
    const names = [...this.services.keys()].join(', ')
    throw new CipherloomError('NOT_FOUND', `There is no such service. This server has: ${names}.`)
  }

  async openSession(service: string, request: Request): Promise<SessionName> {
    const { keyBytes } = this.describe(service).limits
    const upload = new Upload(request, 'key upload', keyBytes, this.#limits.uploadStallMs)
    const { gate, pool } = this.#ordinary
    return gate.run(upload.maxLength, request.signal, async () => {
      const session = newSessionName(service)
      const keys = await upload.read()
      await pool.open(session, keys, request.signal)
      this.#keys.put(session, keys)
      return session
    })
  }

  async respond(session: SessionName, request: Request): Promise<Answer> {
    const { requestBytes } = this.describe(session.service).limits
    const upload = new Upload(request, 'request', requestBytes, this.#limits.uploadStallMs)
    if (!this.#keys.get(session)) {
      // A client that is still sending may miss an early answer, and it must hear this one.
      await upload.discard()
      throw sessionExpired()
    }
    // Looked up late, so that waiting requests don't keep dropped keys in memory.
    const loadKeys = () => {
      const keys = this.#keys.get(session)
      if (!keys) throw sessionExpired()
      return keys
    }
    return this.#laneFor(upload.maxLength).gate.run(upload.maxLength, request.signal, async () => {
      const body = await upload.read()
      return this.#laneFor(body.length).pool.respond(session, body, loadKeys, request.signal)
    })
  }

  closeSession(session: SessionName): void {
    this.describe(session.service)
    this.#keys.delete(session)
  }

  async close(): Promise<void> {
    this.#closed = true
    this.#keys.clear()
    await Promise.all([this.#ordinary.pool.close(), this.#large.pool.close()])
  }

  #laneFor(length: number): Lane {
    return length > this.#limits.largeRequestBytes ? this.#large : this.#ordinary
  }
}

function sessionExpired(): CipherloomError {
  const message = 'The server no longer has this session. Upload the keys again.'
  return new CipherloomError('SESSION_EXPIRED', message)
}
