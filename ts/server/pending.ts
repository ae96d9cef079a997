import type { ServerResponse } from 'node:http'
import type { Duplex } from 'node:stream'

/** Browsers send one request at a time on a connection. */
const MOST_PIPELINED = 8

/** The requests that each connection has yet to get answers to. */
export class Pending {
  readonly #counts = new Map<Duplex, number>()
  readonly #watched = new WeakSet<Duplex>()

  get isEmpty(): boolean {
    return this.#counts.size === 0
  }

  has(socket: Duplex): boolean {
    return this.#counts.has(socket)
  }

  /** False if the connection has too many, and was cut. */
  add(socket: Duplex, response: ServerResponse): boolean {
    const count = this.#counts.get(socket) ?? 0
    if (count >= MOST_PIPELINED) socket.destroy()
    if (socket.destroyed) return false
    this.#counts.set(socket, count + 1)
    // An answer that waits behind another hears nothing of the connection's end.
    if (!this.#watched.has(socket))
      this.#watched.add(socket.once('close', () => this.#counts.delete(socket)))
    response.once('close', () => {
      const left = (this.#counts.get(socket) ?? 0) - 1
      if (left > 0) this.#counts.set(socket, left)
      else this.#counts.delete(socket)
    })
    return true
  }
}
