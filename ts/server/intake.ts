import { CipherloomError } from '../runtime/errors.js'
import type { Clients } from './clients.js'
import { Gate } from './gate.js'
import type { ServerLimits } from './limits.js'
import { queueFull } from './refusals.js'
import { Spool } from './spool.js'
import { Upload } from './upload.js'

export interface Caller {
  readonly request: Request
  readonly client: string
}

export interface Expected {
  /** Names the body in messages. */
  readonly what: string
  readonly mostBytes: number
  /** The memory that its use takes besides. */
  readonly extraBytes?: number
  /** Whether it waits among the large requests if it is long. */
  readonly mayBeLarge?: boolean
}

/** Takes uploads in, and decides when each may be in memory. */
export class Intake {
  uploads = 0
  readonly #limits: ServerLimits
  readonly #clients: Clients
  readonly #ordinary: Gate
  /** Admits one request at a time, which leaves the other threads to ordinary ones. */
  readonly #large: Gate
  #spooledBytes = 0

  constructor(limits: ServerLimits, clients: Clients) {
    this.#limits = limits
    this.#clients = clients
    this.#ordinary = new Gate(limits.inFlightBytes, limits)
    this.#large = new Gate(1, limits)
  }

  get waiting(): number {
    return this.#ordinary.waiting + this.#large.waiting
  }

  /** The body counts against the memory limit until `use` ends. */
  receive<Result>(
    { request, client }: Caller,
    { what, mostBytes, extraBytes = 0, mayBeLarge = false }: Expected,
    use: (body: Uint8Array<ArrayBuffer>, isLarge: boolean) => Promise<Result>,
  ): Promise<Result> {
    const upload = new Upload(request, what, mostBytes)
    const gateFor = (length: number): Gate =>
      mayBeLarge && length > this.#limits.largeRequestBytes ? this.#large : this.#ordinary
    return this.#admit(client, async () => {
      gateFor(upload.maxLength).checkRoom(upload.maxLength + extraBytes)
      const spool = new Spool()
      try {
        await upload.receive(this.#limits, (chunk) => this.#append(spool, chunk))
        const gate = gateFor(spool.length)
        return await gate.run(spool.length + extraBytes, request.signal, async () =>
          use(await spool.read(), gate === this.#large),
        )
      } finally {
        this.#spooledBytes -= spool.length
        await spool.close()
      }
    })
  }

  /** A client that is still sending may miss an early answer, so one that it must hear comes after this. */
  discard({ request, client }: Caller, { what, mostBytes }: Expected): Promise<void> {
    const upload = new Upload(request, what, mostBytes)
    return this.#admit(client, () => upload.receive(this.#limits, async () => {}))
  }

  #admit<Result>(client: string, work: () => Promise<Result>): Promise<Result> {
    return this.#clients.hold(client, async () => {
      if (this.uploads >= this.#limits.uploadsAtOnce) throw queueFull()
      this.uploads++
      return work().finally(() => this.uploads--)
    })
  }

  #append(spool: Spool, chunk: Uint8Array): Promise<void> {
    if (this.#spooledBytes + chunk.length > this.#limits.spoolBytes) {
      const message =
        'The server has no room for more uploads (limits.spoolBytes). Try again shortly.'
      throw new CipherloomError('SERVER_BUSY', message)
    }
    this.#spooledBytes += chunk.length
    return spool.append(chunk)
  }
}
