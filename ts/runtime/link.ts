import { CipherloomError } from './errors.js'

/** No message on a link is longer. */
export const MOST_LINK_MESSAGE_BYTES = 2 ** 20 + 64

/** One end of an ordered, two-way stream of messages. After it closes, every call rejects. */
export interface Link {
  readonly isClosed: boolean
  /** May take over the message's buffer. It resolves when there is room for more. */
  send(message: Uint8Array): Promise<void>
  /** One call at a time. */
  receive(): Promise<Uint8Array>
  /**
   * This end's calls reject with the reason, or with NETWORK_ERROR if there is none. A server's reason
   * reaches its client, but a client's never reaches a server.
   */
  close(reason?: CipherloomError): void
}

/** Messages that have arrived, for the one reader of a link. */
export class Inbox {
  readonly #messages: Uint8Array[] = []
  #waiter: { resolve(message: Uint8Array): void; reject(error: Error): void } | undefined
  #ending: Error | undefined

  put(message: Uint8Array): void {
    if (this.#ending) return
    if (this.#waiter) this.#waiter.resolve(message)
    else this.#messages.push(message)
    this.#waiter = undefined
  }

  async take(): Promise<Uint8Array> {
    this.checkOpen()
    return (
      this.#messages.shift() ??
      new Promise((resolve, reject) => {
        this.#waiter = { resolve, reject }
      })
    )
  }

  /** Drops what is waiting. The first reason stays. */
  end(reason: Error): void {
    this.#ending ??= reason
    this.#messages.length = 0
    this.#waiter?.reject(this.#ending)
    this.#waiter = undefined
  }

  get isEnded(): boolean {
    return this.#ending !== undefined
  }

  checkOpen(): void {
    if (this.#ending) throw this.#ending
  }
}

export function linkClosed(): CipherloomError {
  return new CipherloomError(
    'NETWORK_ERROR',
    'The connection closed before the run ended. Run it again.',
  )
}

/** Both ends in this thread. */
export function localLinks(): [Link, Link] {
  const inboxes = [new Inbox(), new Inbox()]
  const end = (side: number): Link => ({
    get isClosed() {
      return inboxes[side].isEnded
    },
    async send(message) {
      inboxes[side].checkOpen()
      inboxes[1 - side].put(message)
    },
    receive: () => inboxes[side].take(),
    close(reason) {
      for (const inbox of inboxes) inbox.end(reason ?? linkClosed())
    },
  })
  return [end(0), end(1)]
}
