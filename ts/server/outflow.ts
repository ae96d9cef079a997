import { CipherloomError } from '../runtime/errors.js'
import { Counts } from './counts.js'
import { Gate } from './gate.js'
import type { Caller } from './intake.js'
import type { ServerLimits } from './limits.js'

/** Shorter answers go at once, uncounted. Longer ones go in pieces of `PIECE_BYTES`. */
const SHORT_BYTES = 2 ** 13
const PIECE_BYTES = 2 ** 16
const CLIENT_SHARE = 1 / 8
const READS_AT_ONCE = 4

interface Connection {
  destroy(): void
}

/** Bounds the memory of answers, which stay in it for as long as their clients take to read them. */
export class Outflow {
  readonly #limits: ServerLimits
  readonly #reads: Gate
  readonly #held = new Counts<string>()
  #total = 0

  constructor(limits: ServerLimits) {
    this.#limits = limits
    this.#reads = new Gate(READS_AT_ONCE, { ...limits, queueLength: limits.uploadsAtOnce })
  }

  get bytes(): number {
    return this.#total
  }

  /** Reads from the database in its turn. */
  load<Result>({ request, client }: Caller, read: () => Promise<Result>): Promise<Result> {
    return this.#reads.run(1, request.signal, () => {
      this.#checkRoom(client)
      return read()
    })
  }

  /** The bytes count until they have been read, or the client stops reading. */
  bodyOf(
    client: string,
    bytes: Uint8Array,
    connection: Connection | undefined,
  ): Uint8Array | ReadableStream<Uint8Array> {
    if (bytes.length <= SHORT_BYTES) return bytes
    this.#checkRoom(client)
    return this.#stream(client, { rest: bytes }, connection)
  }

  /** A connection may keep the stream long after its end, so the stream then lets go of the bytes. */
  #stream(
    client: string,
    state: { rest: Uint8Array | undefined },
    connection: Connection | undefined,
  ): ReadableStream<Uint8Array> {
    const length = state.rest?.length ?? 0
    let watchdog: NodeJS.Timeout
    const end = (): void => {
      if (state.rest) this.#count(client, -length)
      state.rest = undefined
      clearTimeout(watchdog)
    }
    this.#count(client, length)
    return new ReadableStream({
      start: (controller) => {
        watchdog = setTimeout(() => {
          end()
          if (connection) connection.destroy()
          else controller.error(new Error('The client stopped reading'))
        }, this.#limits.downloadStallMs).unref()
      },
      pull(controller) {
        const { rest } = state
        if (!rest) return
        watchdog.refresh()
        controller.enqueue(new Uint8Array(rest.subarray(0, PIECE_BYTES)))
        state.rest = rest.subarray(PIECE_BYTES)
        if (state.rest.length > 0) return
        end()
        controller.close()
      },
      cancel: end,
    })
  }

  /** An answer may pass a limit, but none starts after that. */
  #checkRoom(client: string): void {
    const { outgoingBytes } = this.#limits
    if (this.#held.of(client) >= CLIENT_SHARE * outgoingBytes)
      throw new CipherloomError(
        'RATE_LIMITED',
        'This client has too many answers unread. Try again shortly.',
      )
    if (this.#total >= outgoingBytes)
      throw new CipherloomError(
        'SERVER_BUSY',
        'The server has too many answers unread. Try again shortly.',
      )
  }

  #count(client: string, bytes: number): void {
    this.#held.add(client, bytes)
    this.#total += bytes
  }
}
