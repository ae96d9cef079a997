import { checkInteger, invalidArgument } from '../../runtime/arguments.js'
import { type ByteReader, equalArrays } from '../../runtime/bytes.js'
import { checkCallOptions } from '../../runtime/connect-options.js'
import type { Core } from '../../runtime/core.js'
import { type Channel, clientClosed } from '../../runtime/transport.js'
import { envelopeBytes, unseal } from '../../runtime/wire.js'
import { Secret } from '../../schemes/rlwe/secret.js'
import { CHUNK_VALUES, ticketBytes } from './dealer.js'
import { type Header, messageBytes } from './messages.js'
import { ReceiverHalf } from './receiver-half.js'
import { Setting } from './setting.js'
import type { Chunk, Client, Plan, StreamOptions, Value, Values } from './types.js'
import { checkElement, checkNotEmpty, isSingle } from './values.js'

/** Keeps two of a server's workers busy while the client decrypts. */
const CHUNKS_IN_FLIGHT = 3

interface Flight {
  readonly offset: number
  readonly request: Header
  readonly answer: Promise<{ reply: Uint8Array }>
}

/** The receiver's side of a random OLE service. */
export class OleClient implements Client {
  readonly plan: Plan
  readonly #channel: Channel
  readonly #half: ReceiverHalf
  #closed = false

  private constructor(channel: Channel, half: ReceiverHalf) {
    this.#channel = channel
    this.#half = half
    this.plan = half.setting.plan
  }

  /** Checks the service's security, makes keys and uploads the public one. */
  static async open(core: Core, channel: Channel, signal?: AbortSignal): Promise<OleClient> {
    const manifest = unseal(core, channel.manifest, 'OLE manifest')
    const setting = Setting.read(core, manifest)
    manifest.body.end()
    const half = new ReceiverHalf(setting, Secret.generate(setting.ring))
    try {
      await channel.uploadKeys(half.setup, { signal })
    } catch (error) {
      half.secret.wipe()
      throw error
    }
    return new OleClient(channel, half)
  }

  async *stream(x: Value | Values, options: StreamOptions = {}): AsyncGenerator<Chunk> {
    const length = this.#checkInput(x, options)
    const flights: Flight[] = []
    for (let offset = 0; offset < length; offset += CHUNK_VALUES) {
      flights.push(this.#send(x, offset, Math.min(CHUNK_VALUES, length - offset), options.signal))
      if (flights.length === CHUNKS_IN_FLIGHT) yield await this.#receive(flights.shift() as Flight)
    }
    for (const flight of flights) yield await this.#receive(flight)
  }

  async close(): Promise<void> {
    this.#closed = true
    this.#half.secret.wipe()
    await this.#channel.close()
  }

  /** Gives the stream's length. A bad value is refused before anything is sent. */
  #checkInput(x: unknown, options: StreamOptions): number {
    checkCallOptions(options, 'stream', ['length'])
    const checkLength = (length: unknown) =>
      checkInteger(length, 'length', 1, Number.MAX_SAFE_INTEGER)
    if (isSingle(x)) return checkLength(options.length)
    const values = checkNotEmpty(x, 'x')
    if (checkLength(options.length ?? values.length) !== values.length) {
      throw invalidArgument('An array x sets the length by itself. Leave the option out.')
    }
    const { modulus } = this.#half.setting
    for (let i = 0; i < values.length; i++) checkElement(values, i, modulus, 'x')
    return values.length
  }

  #send(x: unknown, offset: number, length: number, signal: AbortSignal | undefined): Flight {
    this.#checkOpen()
    const { setting } = this.#half
    const part = isSingle(x) ? x : Array.prototype.slice.call(x, offset, offset + length)
    const { header, bytes } = this.#half.ask(part, length)
    const blocks = [ticketBytes(setting), messageBytes(setting, 'OLE reply', header.kind, length)]
    const bodyBytes = blocks.reduce((sum, each) => sum + 4 + each, 0)
    const answer = this.#channel.exchange(
      bytes,
      envelopeBytes(setting.identity.length, bodyBytes),
      signal,
    )
    // It may fail before its turn, or after the reader has left the stream.
    answer.catch(() => {})
    return { offset, request: header, answer }
  }

  async #receive({ offset, request, answer }: Flight): Promise<Chunk> {
    const { reply: chunk } = await answer
    this.#checkOpen()
    const body: ByteReader = this.#half.setting.unseal('OLE chunk', chunk)
    const ticket = new Uint8Array(body.block())
    const reply = this.#half.readReply(body.block())
    body.end()
    body.expect(equalArrays(reply.requestId, request.requestId), 'it answers another request')
    return { offset, values: this.#half.open(request, reply), ticket }
  }

  #checkOpen(): void {
    if (this.#closed) throw clientClosed()
  }
}
