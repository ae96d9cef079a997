// What an owner asks of the server. No request here depends on what a search found.
import { damaged } from '../../runtime/bytes.js'
import type { Transfer } from '../../runtime/http-client.js'
import type { StoredDocument } from '../../runtime/service.js'
import type { Send } from '../../runtime/transport.js'
import { post, withSignal } from '../../runtime/transport.js'
import { idOf } from '../../runtime/web-crypto.js'
import {
  MOST_BODIES,
  MOST_BODY_BYTES,
  OVERHEAD_BYTES,
  readDocuments,
  writeDocuments,
} from './messages.js'
import type { Owner } from './owner.js'
import { type Listed, MOST_LISTING_BYTES, parseListing } from './remote.js'

export class Shelf {
  readonly #send: Send
  readonly #owner: Owner

  constructor(send: Send, owner: Owner) {
    this.#send = send
    this.#owner = owner
  }

  /** The same shelf, for one call. */
  until(signal: AbortSignal | undefined): Shelf {
    return new Shelf(withSignal(this.#send, signal), this.#owner)
  }

  /** Oldest first. */
  async list(): Promise<Listed[]> {
    const { body } = await this.#request('/documents', {}, MOST_LISTING_BYTES)
    return parseListing(body, (id, parts) => this.#owner.tagOf(id, parts))
  }

  async add(document: StoredDocument): Promise<string> {
    await this.#request('/documents', post(writeDocuments(this.#owner.setting, [document])))
    return idOf(document.body)
  }

  async remove(id: string): Promise<void> {
    await this.#request(`/documents/${id}`, { method: 'DELETE' })
  }

  async destroy(): Promise<void> {
    await this.#request('', { method: 'DELETE' })
  }

  search(request: Uint8Array): Promise<Transfer> {
    const mostBytes = this.#owner.setting.plan.replyBytes + OVERHEAD_BYTES
    return this.#request('/searches', post(request), mostBytes)
  }

  /** Those that are still there. An id is its body's hash, so a server can't swap bodies. */
  async *bodies(documents: readonly Listed[]): AsyncGenerator<[id: string, body: Uint8Array]> {
    for (const ids of batchesOf(documents)) {
      const path = `/bodies/${ids.join(',')}`
      const answer = await this.#request(path, {}, MOST_BODY_BYTES + OVERHEAD_BYTES)
      for (const { body } of readDocuments(this.#owner.setting, answer.body, ids.length)) {
        const id = await idOf(body)
        if (!ids.includes(id)) throw damaged('document', 'it is not the one that was stored')
        yield [id, body]
      }
    }
  }

  async #request(path: string, init: RequestInit, mostBytes = OVERHEAD_BYTES): Promise<Transfer> {
    const { address, token } = this.#owner
    const headers = { ...init.headers, 'collection-token': token }
    return this.#send(`collections/${address}${path}`, { ...init, headers }, mostBytes)
  }
}

function batchesOf(documents: readonly Listed[]): string[][] {
  const batches: string[][] = []
  let room = -1
  for (const { id, bytes } of documents) {
    const last = batches.at(-1)
    if (last && bytes <= room && last.length < MOST_BODIES) last.push(id)
    else {
      batches.push([id])
      room = MOST_BODY_BYTES
    }
    room -= bytes
  }
  return batches
}
