// A link over a WebSocket, as docs/server.md describes it. A browser cannot stop a socket from
// reading, so each end keeps count of what the other has yet to take.
import { CipherloomError } from './errors.js'
import { Inbox, type Link, linkClosed, MOST_LINK_MESSAGE_BYTES } from './link.js'

/** The first byte of a WebSocket message. Only a server sends the last two. */
export const PACKET = { data: 0, credit: 1, welcome: 2, refusal: 3 } as const

/** A client with a token offers two subprotocols: the first, and the second followed by the token. */
export const LINK_PROTOCOL = 'cipherloom'
export const TOKEN_PROTOCOL = 'cipherloom.token.'

/** An end sends only while less than this is unacknowledged: 200 MB/s at a 40 ms round trip. */
const WINDOW_BYTES = 8 * 2 ** 20
const CREDIT_BYTES = 2 ** 20
/** What a message takes in memory besides its bytes, so that tiny ones fill the window too. */
const OVERHEAD_BYTES = 1024
/** Node counts a batch of writes until all of it has left, and a full window may wait behind it. */
const MOST_UNSENT_BYTES = 3 * WINDOW_BYTES
const CLOSED_AS_TOO_BIG = 1009

/** For the package `ws`, at either end. It bounds fragments and unread pongs by itself. */
export const WS_OPTIONS = {
  maxPayload: 1 + MOST_LINK_MESSAGE_BYTES,
  perMessageDeflate: false,
} as const

/** What a browser's WebSocket and that of `ws` have in common. */
export interface Socket {
  binaryType: string
  readonly bufferedAmount: number
  send(packet: Uint8Array<ArrayBuffer>): void
  addEventListener(type: 'message', listener: (event: { data: unknown }) => void): void
  addEventListener(type: 'close', listener: (event: { code: number }) => void): void
  addEventListener(type: 'error', listener: (event: object) => void): void
}

/** How a client's end differs from a server's. */
export interface SocketEnd {
  /** Called once, whichever end closed the link. `reason` is undefined if the connection dropped. */
  hangUp(reason: CipherloomError | undefined): void
  /** Gets packets other than data and credit, and says whether it accepts them. */
  accepts?(packet: Uint8Array): boolean
  /** Called when a call begins or ends, and when the other end makes room. */
  onProgress(isWaiting: boolean): void
}

export class SocketLink implements Link {
  readonly #socket: Socket
  readonly #end: SocketEnd
  readonly #inbox = new Inbox()
  readonly #blockedSenders: (() => void)[] = []
  /** Sent, and arrived, without a credit so far. */
  #sentBytes = 0
  #arrivedBytes = 0
  /** The part of `#arrivedBytes` that the reader has taken. */
  #takenBytes = 0
  #calls = 0

  constructor(socket: Socket, end: SocketEnd) {
    this.#socket = socket
    this.#end = end
    socket.binaryType = 'arraybuffer'
    socket.addEventListener('message', ({ data }) => this.#read(data))
    socket.addEventListener('close', ({ code }) =>
      this.close(code === CLOSED_AS_TOO_BIG ? tooLong() : undefined),
    )
    socket.addEventListener('error', (event) => {
      const { error } = event as { error?: { code?: string } }
      this.close(error?.code === 'WS_ERR_UNSUPPORTED_MESSAGE_LENGTH' ? tooLong() : undefined)
    })
  }

  get isClosed(): boolean {
    return this.#inbox.isEnded
  }

  send(message: Uint8Array): Promise<void> {
    return this.#call(async () => {
      if (message.length > MOST_LINK_MESSAGE_BYTES) this.close(tooLong())
      while (this.#sentBytes >= WINDOW_BYTES && !this.isClosed) {
        await new Promise<void>((resolve) => this.#blockedSenders.push(resolve))
      }
      this.#sentBytes += message.length + OVERHEAD_BYTES
      this.#write(packetOf(PACKET.data, message))
    })
  }

  receive(): Promise<Uint8Array> {
    return this.#call(async () => {
      const message = await this.#inbox.take()
      this.#takenBytes += message.length + OVERHEAD_BYTES
      while (this.#takenBytes >= CREDIT_BYTES) {
        this.#takenBytes -= CREDIT_BYTES
        this.#arrivedBytes -= CREDIT_BYTES
        this.#write(packetOf(PACKET.credit))
      }
      return message
    })
  }

  close(reason?: CipherloomError): void {
    if (this.isClosed) return
    this.#inbox.end(reason ?? linkClosed())
    this.#wakeSenders()
    this.#end.hangUp(reason)
  }

  async #call<Result>(work: () => Promise<Result>): Promise<Result> {
    this.#inbox.checkOpen()
    this.#calls++
    this.#end.onProgress(true)
    try {
      return await work()
    } finally {
      this.#calls--
      if (!this.isClosed) this.#end.onProgress(this.#calls > 0)
    }
  }

  #write(packet: Uint8Array<ArrayBuffer>): void {
    if (this.#socket.bufferedAmount > MOST_UNSENT_BYTES) this.#refuse('credit for unread messages')
    this.#inbox.checkOpen()
    this.#socket.send(packet)
  }

  #read(data: unknown): void {
    if (this.isClosed) return
    const packet = typeof data === 'string' ? undefined : new Uint8Array(data as ArrayBuffer)
    if (!packet) this.#refuse('a text message')
    else if (packet.length > WS_OPTIONS.maxPayload) this.close(tooLong())
    else if (packet[0] === PACKET.data) this.#readData(packet.subarray(1))
    else if (packet[0] === PACKET.credit && packet.length === 1) this.#readCredit()
    else if (!this.#end.accepts?.(packet)) this.#refuse('a message of an unknown kind')
  }

  #readData(message: Uint8Array): void {
    if (this.#arrivedBytes >= WINDOW_BYTES) this.#refuse('more than there was room for')
    this.#arrivedBytes += message.length + OVERHEAD_BYTES
    this.#inbox.put(message)
  }

  #readCredit(): void {
    this.#sentBytes -= CREDIT_BYTES
    if (this.#sentBytes < 0) this.#refuse('credit for unsent messages')
    else this.#end.onProgress(this.#calls > 0)
    this.#wakeSenders()
  }

  #wakeSenders(): void {
    for (const wake of this.#blockedSenders.splice(0)) wake()
  }

  #refuse(what: string): void {
    const message = `The link carried ${what}. Use the same version of Cipherloom at both ends.`
    this.close(new CipherloomError('PROTOCOL_VIOLATION', message))
  }
}

export function packetOf(kind: number, body: ArrayLike<number> = []): Uint8Array<ArrayBuffer> {
  const packet = new Uint8Array(1 + body.length)
  packet[0] = kind
  packet.set(body, 1)
  return packet
}

function tooLong(): CipherloomError {
  const message =
    `A message was longer than the link allows. Cipherloom's have up to ${WS_OPTIONS.maxPayload} ` +
    'bytes, and any proxy must pass that much.'
  return new CipherloomError('LIMIT_EXCEEDED', message)
}
