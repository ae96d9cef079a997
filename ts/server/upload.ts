import { CipherloomError } from '../runtime/errors.js'
import type { ServerLimits } from './limits.js'

/** A request's body, checked from its headers and not yet read. */
export class Upload {
  /** The declared length, or the limit if none was declared. */
  readonly maxLength: number
  readonly #request: Request
  readonly #what: string

  /** `what` names the body in messages. */
  constructor(request: Request, what: string, limit: number) {
    this.#request = request
    this.#what = what

    const declared = request.headers.get('content-length')
    this.maxLength = declared === null ? limit : Number(declared)
    if (!(this.maxLength >= 0 && this.maxLength <= limit)) throw this.#tooLong(limit)
    // Browsers send this type to another origin only after a CORS check.
    if (!/^application\/octet-stream\s*(;|$)/i.test(request.headers.get('content-type') ?? '')) {
      const message = `Send the ${what} with the content type application/octet-stream.`
      throw new CipherloomError('INVALID_ARGUMENT', message)
    }
  }

  async receive(
    { uploadStallMs, uploadBytesPerSecond }: ServerLimits,
    take: (chunk: Uint8Array) => Promise<void>,
  ): Promise<void> {
    const reader = this.#request.body?.getReader()
    let length = 0
    // Waiting for the client uses its patience up, and its bytes earn some back.
    let patienceMs = uploadStallMs
    while (reader) {
      const started = performance.now()
      const chunk = await this.#next(reader, patienceMs, length)
      if (!chunk) break
      const earnedMs = (1000 * chunk.length) / uploadBytesPerSecond
      patienceMs = Math.min(uploadStallMs, patienceMs - (performance.now() - started) + earnedMs)
      length += chunk.length
      if (length > this.maxLength) throw this.#tooLong(this.maxLength)
      await take(chunk)
    }
    if (length === 0) throw new CipherloomError('INVALID_ARGUMENT', `The ${this.#what} is empty.`)
  }

  async #next(
    reader: ReadableStreamDefaultReader<Uint8Array>,
    patienceMs: number,
    length: number,
  ): Promise<Uint8Array | undefined> {
    // Releasing the reader fails its pending read, and leaves the connection open for the answer.
    const watchdog = setTimeout(() => reader.releaseLock(), Math.max(0, patienceMs))
    try {
      if (patienceMs < 0) reader.releaseLock()
      return (await reader.read()).value
    } catch (cause) {
      const message = `The ${this.#what} stopped or came too slowly, after ${length} bytes. Send it again.`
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
