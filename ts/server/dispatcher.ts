import { CipherloomError } from '../runtime/errors.js'
import { Gate } from './gate.js'
import { KeyStore } from './key-store.js'
import type { ServerLimits, Settings } from './options.js'
import { release } from './release.js'
import { newSessionName, type SessionName } from './session-name.js'
import type { Answer, Description } from './tasks.js'
import { Upload } from './upload.js'
import { WorkerPool } from './worker-pool.js'

/** Decides when each upload is read and evaluated, within the memory limits. */
export class Dispatcher {
  readonly services = new Map<string, Description>()
  readonly #limits: ServerLimits
  readonly #keys: KeyStore
  readonly #pool: WorkerPool
  /** Bodies pass a gate before they are read, so those that wait take no memory. */
  readonly #ordinary: Gate
  /** Admits one request at a time, which leaves the other threads to ordinary ones. */
  readonly #large: Gate

  constructor(settings: Settings, workerFile: URL) {
    const { limits, onError } = settings
    this.#limits = limits
    this.#keys = new KeyStore(limits.storedKeyBytes, limits.sessionIdleMs, onError)
    this.#pool = new WorkerPool(settings, workerFile)
    this.#ordinary = new Gate(limits.inFlightBytes, limits.queueLength)
    this.#large = new Gate(1, limits.queueLength)
  }

  get closed(): boolean {
    return this.#pool.closed
  }

  /** Has a worker open a service's file, so that a bad one is refused before any client comes. */
  async load(service: string): Promise<void> {
    try {
      this.services.set(service, await this.#pool.describe(service))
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
    const session = newSessionName(service)
    await this.#open(session, request, async (keys) => this.#keys.put(session, keys))
    return session
  }

  /** Gives keys that a worker has accepted, for the caller to keep. */
  async checkKeys(service: string, request: Request): Promise<Uint8Array> {
    return this.#open(newSessionName(service), request, async (keys) => keys.slice())
  }

  async respond(session: SessionName, request: Request): Promise<Answer> {
    const upload = this.#upload(session.service, request)
    if (!this.#keys.touch(session)) {
      // A client that is still sending may miss an early answer, and it must hear this one.
      await upload.discard()
      throwSessionExpired()
    }
    const readKeys = async () => (await this.#keys.read(session)) ?? throwSessionExpired()
    return this.#answer(session, readKeys, upload, request.signal)
  }

  /** With keys that the caller keeps. `inspect` sees the body before it moves to a worker. */
  async respondWith(
    session: SessionName,
    keys: Uint8Array,
    request: Request,
    inspect: (body: Uint8Array) => Promise<void>,
  ): Promise<Answer> {
    const upload = this.#upload(session.service, request)
    return this.#answer(session, async () => keys.slice(), upload, request.signal, inspect)
  }

  /** Reads a body in its turn. `extraBytes` is what `use` holds besides, until it ends. */
  async receive<Result>(
    request: Request,
    { what, mostBytes, extraBytes }: { what: string; mostBytes: number; extraBytes: number },
    use: (body: Uint8Array) => Promise<Result>,
  ): Promise<Result> {
    const upload = new Upload(request, what, mostBytes, this.#limits.uploadStallMs)
    return this.#ordinary.run(upload.maxLength + extraBytes, request.signal, async () =>
      use(await upload.read()),
    )
  }

  /** For a request that the caller put together inside `receive`. It takes over its buffer. */
  evaluate(
    session: SessionName,
    keys: Uint8Array,
    request: Uint8Array<ArrayBuffer>,
    signal: AbortSignal,
  ): Promise<Answer> {
    const readKeys = async () => keys.slice()
    return this.#pool.respond({ session, request, readKeys, isLarge: false }, signal)
  }

  closeSession(session: SessionName): void {
    this.describe(session.service)
    this.#keys.delete(session)
  }

  close(): Promise<void> {
    this.#keys.close()
    return this.#pool.close()
  }

  #open<Result>(
    session: SessionName,
    request: Request,
    keep: (keys: Uint8Array<ArrayBuffer>) => Promise<Result>,
  ): Promise<Result> {
    const { keyBytes } = this.describe(session.service).limits
    const upload = new Upload(request, 'key upload', keyBytes, this.#limits.uploadStallMs)
    return this.#ordinary.run(upload.maxLength, request.signal, async () => {
      const keys = await upload.read()
      try {
        await this.#pool.open(session, keys, request.signal)
        return await keep(keys)
      } finally {
        release(keys)
      }
    })
  }

  #upload(service: string, request: Request): Upload {
    const { requestBytes } = this.describe(service).limits
    return new Upload(request, 'request', requestBytes, this.#limits.uploadStallMs)
  }

  #answer(
    session: SessionName,
    readKeys: () => Promise<Uint8Array<ArrayBuffer>>,
    upload: Upload,
    signal: AbortSignal,
    inspect?: (body: Uint8Array) => Promise<void>,
  ): Promise<Answer> {
    const { largeRequestBytes } = this.#limits
    const gate = upload.maxLength > largeRequestBytes ? this.#large : this.#ordinary
    return gate.run(upload.maxLength, signal, async () => {
      const body = await upload.read()
      await inspect?.(body)
      const isLarge = body.length > largeRequestBytes
      return this.#pool.respond({ session, request: body, readKeys, isLarge }, signal)
    })
  }
}

function throwSessionExpired(): never {
  const message = 'The server no longer has this session. Upload the keys again.'
  throw new CipherloomError('SESSION_EXPIRED', message)
}
