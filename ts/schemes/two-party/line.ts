// Numbered frames over a link. Both parties know every message's length beforehand.
import { type ByteReader, ByteWriter, equalArrays } from '../../runtime/bytes.js'
import type { Core } from '../../runtime/core.js'
import { CipherloomError } from '../../runtime/errors.js'
import type { Link } from '../../runtime/link.js'
import { seal, unseal } from '../../runtime/wire.js'

export const FRAME_BYTES = 2 ** 20

export class Line {
  /** Totals so far. A round is a wait for the other party after sending. */
  readonly meter = { sentBytes: 0, receivedBytes: 0, waitedMs: 0, rounds: 0 }
  readonly #core: Core
  readonly #link: Link
  readonly #serviceId: Uint8Array
  #sent = 0
  #received = 0
  #hasSpoken = false
  #waits = 0
  #waitingSince = 0

  constructor(core: Core, link: Link, serviceId: Uint8Array) {
    this.#core = core
    this.#link = link
    this.#serviceId = serviceId
  }

  /** One call at a time. */
  async send(message: ArrayBufferView): Promise<void> {
    const bytes = new Uint8Array(message.buffer, message.byteOffset, message.byteLength)
    this.#hasSpoken = true
    for (let start = 0; start < bytes.length; start += FRAME_BYTES) {
      const frame = seal(this.#core, 'interactive frame', this.#serviceId, (body) =>
        body.u32(this.#sent++ >>> 0).bytes(bytes.subarray(start, start + FRAME_BYTES)),
      )
      this.meter.sentBytes += frame.length
      await this.#wait(this.#link.send(frame))
    }
  }

  async receive(length: number): Promise<Uint8Array> {
    if (this.#hasSpoken) this.meter.rounds++
    this.#hasSpoken = false
    const message = new ByteWriter()
    while (message.length < length) {
      const frame = await this.#wait(this.#link.receive())
      this.meter.receivedBytes += frame.length
      const body: ByteReader = this.#open(frame)
      body.expect(body.u32() === this.#received++ >>> 0, 'it is out of order')
      message.bytes(body.view(Math.min(FRAME_BYTES, length - message.length)))
      body.end()
    }
    return message.finish()
  }

  /** Both parties send at once, so it takes half a round trip. */
  async swap(message: Uint8Array): Promise<Uint8Array> {
    const [, theirs] = await Promise.all([this.send(message), this.receive(message.length)])
    return theirs
  }

  #open(frame: Uint8Array): ByteReader {
    const { identity, body } = unseal(this.#core, frame, 'interactive frame')
    if (equalArrays(identity, this.#serviceId)) return body
    throw new CipherloomError(
      'PARAMETER_MISMATCH',
      'The two sides have different builds of the service. Connect to it again.',
    )
  }

  /** Waits that overlap count once. */
  async #wait<Result>(pending: Promise<Result>): Promise<Result> {
    if (this.#waits++ === 0) this.#waitingSince = performance.now()
    try {
      return await pending
    } finally {
      if (--this.#waits === 0) this.meter.waitedMs += performance.now() - this.#waitingSince
    }
  }
}
