// The routes of a search service, as docs/server.md describes them.
import { checkOptionalFunction, checkOptions } from '../../runtime/arguments.js'
import { damaged, textOf } from '../../runtime/bytes.js'
import { parseServiceUrl, type Send, senderTo } from '../../runtime/transport.js'
import { isId } from '../../runtime/web-crypto.js'

export interface ConnectOptions {
  /** Replaces the platform's `fetch`. */
  readonly fetch?: typeof fetch
}

export interface Listed {
  readonly id: string
  readonly parts: number
  /** Of its sealed body. */
  readonly bytes: number
}

export const MOST_LISTING_BYTES = 2 ** 20

export function openRemote(url: string | URL, options: ConnectOptions, owner: string): Send {
  checkOptions(options, ['fetch'], owner)
  checkOptionalFunction(options.fetch, 'fetch')
  return senderTo(parseServiceUrl(url), options)
}

export function parseListing(bytes: Uint8Array, mostParts: number): Listed[] {
  const isValid = ({ id, parts, bytes }: Listed): boolean =>
    isId(id) && [parts, bytes].every(Number.isInteger) && parts >= 1 && parts <= mostParts
  try {
    const { documents } = JSON.parse(textOf(bytes))
    if (documents.every(isValid)) return documents
  } catch {}
  throw damaged("collection's list", 'it is not a list of documents')
}
