// What an owner asks of the server. No request here depends on what a search found.

import { base64Url } from '../../runtime/base64.js'
import { damaged } from '../../runtime/bytes.js'
import type { Transfer } from '../../runtime/http-client.js'
import type { StoredDocument } from '../../runtime/service.js'
import { post, type Send, withSignal } from '../../runtime/transport.js'
import { idOf, isId } from '../../runtime/web-crypto.js'
import { readListing } from '../listing.js'
import {
  MOST_BODIES,
  MOST_BODY_BYTES,
  OVERHEAD_BYTES,
  readDocuments,
  writeDocuments,
} from './messages.js'
import type { Owner } from './owner.js'

const MOST_LISTING_BYTES = 2 * 2 ** 20

interface Listed {
  readonly id: string
  readonly parts: number
  readonly tag: string
  /** Of its sealed body. */
  readonly bytes: number
}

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
    const seen = new Set<string>()
    const isValid = ({ id, parts, bytes }: Listed): boolean =>
      isId(id) && [parts, bytes].every(Number.isInteger) && !seen.has(id) && seen.add(id).has(id)
    const isOwn = ({ id, parts, tag }: Listed): boolean =>
      isSameText(tag, base64Url(this.#owner.tagOf(id, parts)))
    const documents = readListing(body, 'collection', 'documents', isValid)
    if (documents.every(isOwn)) return documents
    throw damaged("collection's list", 'it names a document that its owner never added')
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
    const mostBytes = this.#owner.setting.plan.downloadBytes + OVERHEAD_BYTES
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

/** Its time doesn't show where they differ. */
function isSameText(given: unknown, expected: string): boolean {
  if (typeof given !== 'string' || given.length !== expected.length) return false
  let difference = 0
  for (let at = 0; at < given.length; at++)
    difference |= given.charCodeAt(at) ^ expected.charCodeAt(at)
  return difference === 0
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
