import type { ServerResponse } from 'node:http'
import type { Duplex } from 'node:stream'
import { Counts } from './counts.js'

/** Browsers send one request at a time on a connection. */
const MOST_PIPELINED = 8

/** The requests that each connection has yet to get answers to. */
export class Pending {
  readonly #counts = new Counts<Duplex>()
  readonly #watched = new WeakSet<Duplex>()

  get isEmpty(): boolean {
    return this.#counts.isEmpty
  }

  has(socket: Duplex): boolean {
    return this.#counts.of(socket) > 0
  }

  /** False if the connection has too many, and was cut. */
  add(socket: Duplex, response: ServerResponse): boolean {
    if (this.#counts.of(socket) >= MOST_PIPELINED) socket.destroy()
    if (socket.destroyed) return false
    this.#counts.add(socket, 1)
    // An answer that waits behind another hears nothing of the connection's end.
    if (!this.#watched.has(socket))
      this.#watched.add(socket.once('close', () => this.#counts.forget(socket)))
    response.once('close', () => this.#counts.add(socket, -1))
    return true
  }
}
