// The HTTP side of a study, as docs/server.md describes it.

import type { ReachOptions } from '../../../runtime/connect-options.js'
import { fetchBytes } from '../../../runtime/http-client.js'
import { BUSY, unlessAborted, withRetries } from '../../../runtime/retry.js'
import { post, withToken } from '../../../runtime/transport.js'
import { readListing } from '../../listing.js'
import { MOST_MESSAGE_BYTES } from './messages.js'
import { MOST_RECORD_BYTES } from './record.js'

const MOST_LISTING_BYTES = 4 * 2 ** 20
const MOST_RECEIPT_BYTES = 1024
/** A connection that a dead server left open must not hold a party up for good. */
const TIMEOUT_MS = 10 * 60_000

export class BoardClient {
  readonly #address: string
  readonly #options: ReachOptions

  /** `address` ends with /studies or /studies/ID. */
  constructor(address: string, options: ReachOptions = {}) {
    this.#address = address
    this.#options = options
  }

  async create(record: Uint8Array): Promise<void> {
    await this.#request('', MOST_RECEIPT_BYTES, post(record))
  }

  record(): Promise<Uint8Array> {
    return this.#request('/record', MOST_RECORD_BYTES)
  }

  /** The names of the filled slots in the order of their filling, without the first `skipped`. */
  async slots(skipped: number): Promise<string[]> {
    const bytes = await this.#request(`/messages?after=${skipped}`, MOST_LISTING_BYTES)
    return readListing<string>(bytes, 'study', 'slots', (slot) => typeof slot === 'string')
  }

  read(slot: string): Promise<Uint8Array> {
    return this.#request(`/messages/${slot}`, MOST_MESSAGE_BYTES)
  }

  async write(message: Uint8Array): Promise<void> {
    await this.#request('/messages', MOST_RECEIPT_BYTES, post(message))
  }

  async #request(path: string, mostBytes: number, init: RequestInit = {}): Promise<Uint8Array> {
    const { fetch: fetcher = fetch, token, signal } = this.#options
    const url = new URL(this.#address + path)
    // A server must not be able to send a client's uploads or tokens on to another host.
    const request: RequestInit = { ...withToken(init, token), redirect: 'error' }
    const attempt = () =>
      fetchBytes(fetcher, url, { ...request, signal: AbortSignal.timeout(TIMEOUT_MS) }, mostBytes)
    // A party deals with a server that is away by itself, and tells its user.
    return (await unlessAborted(withRetries(attempt, BUSY, this.#options), signal)).body
  }
}
