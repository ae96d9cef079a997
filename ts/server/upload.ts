import { CipherloomError } from '../runtime/errors.js'

/** A request's body, checked from its headers and not yet read. */
export class Upload {
  /** The declared length, or the limit if none was declared. */
  readonly maxLength: number
  readonly #request: Request
  readonly #what: string
  readonly #stallMs: number

  /** `what` names the body in messages. */
  constructor(request: Request, what: string, limit: number, stallMs: number) {
    this.#request = request
    this.#what = what
    this.#stallMs = stallMs
    const declared = request.headers.get('content-length')
    this.maxLength = declared === null ? limit : Number(declared)
    if (!(this.maxLength <= limit)) throw this.#tooLong(limit)
    // Browsers send this type to another origin only after a CORS check.
    if (!/^application\/octet-stream\s*(;|$)/i.test(request.headers.get('content-type') ?? '')) {
      const message = `Send the ${what} with the content type application/octet-stream.`
      throw new CipherloomError('INVALID_ARGUMENT', message)
    }
  }

  /** Reads into one buffer that nothing else shares, so it can move to a worker without a copy. */
  async read(): Promise<Uint8Array<ArrayBuffer>> {
    const bytes = new Uint8Array(this.maxLength)
    const length = await this.#receive((chunk, offset) => bytes.set(chunk, offset))
    if (length === 0) throw new CipherloomError('INVALID_ARGUMENT', `The ${this.#what} is empty.`)
    return length === bytes.length ? bytes : bytes.slice(0, length)
  }

  async discard(): Promise<void> {
    await this.#receive(() => {})
  }

  async #receive(take: (chunk: Uint8Array, offset: number) => void): Promise<number> {
    const reader = this.#request.body?.getReader()
    if (!reader) return 0
    // Releasing the reader fails its pending read, and leaves the connection open for the answer.
    const watchdog = setTimeout(() => reader.releaseLock(), this.#stallMs)
    let length = 0
    try {
      for (let next = await reader.read(); !next.done; next = await reader.read()) {
        if (length + next.value.length > this.maxLength) throw this.#tooLong(this.maxLength)
        take(next.value, length)
        length += next.value.length
        watchdog.refresh()
      }
      return length
    } catch (cause) {
      if (cause instanceof CipherloomError) throw cause
      const message = `The ${this.#what} stopped arriving after ${length} bytes. Send it again.`
      throw new CipherloomError('NETWORK_ERROR', message, { cause })
    } finally {
      clearTimeout(watchdog)
    }
  }

  #tooLong(limit: number): CipherloomError {
    const message = `The ${this.#what} is too long: this service takes at most ${limit} bytes.`
    return new CipherloomError('LIMIT_EXCEEDED', message)
  }
}
