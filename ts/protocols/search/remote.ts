// The routes of a search service, as docs/server.md describes them.
import { checkOptionalFunction, checkOptions } from '../../runtime/arguments.js'
import { damaged, textOf } from '../../runtime/bytes.js'
import { fetchBytes, type Transfer } from '../../runtime/http-client.js'
import { parseServiceUrl } from '../../runtime/transport.js'

export interface ConnectOptions {
  /** Replaces the platform's `fetch`. */
  readonly fetch?: typeof fetch
}

export type Send = (path: string, init: RequestInit, mostBytes: number) => Promise<Transfer>

export interface Listed {
  readonly id: string
  readonly parts: number
  /** Of its sealed body. */
  readonly bytes: number
}

export const MOST_LISTING_BYTES = 2 ** 20

/** Addresses and the ids of documents are SHA-256 hashes in base64url. */
export const isId = (text: unknown): text is string =>
  typeof text === 'string' && /^[\w-]{43}$/.test(text)

export function openRemote(url: string | URL, options: ConnectOptions, owner: string): Send {
  checkOptions(options, ['fetch'], owner)
  checkOptionalFunction(options.fetch, 'fetch')
  const service = parseServiceUrl(url)
  return (path, init, mostBytes) => {
    const target = new URL(service)
    target.pathname = `${target.pathname.replace(/\/+$/, '')}/${path}`
    // A server must not be able to send a token on to another host.
    return fetchBytes(options.fetch ?? fetch, target, { ...init, redirect: 'error' }, mostBytes)
  }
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

/** Zero if a proxy has removed the header. */
export function computeTimeOf({ headers }: Transfer): number {
  return Number(/\bcompute;dur=(\d+(?:\.\d+)?)/.exec(headers.get('server-timing') ?? '')?.[1] ?? 0)
}
