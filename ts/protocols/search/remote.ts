// The routes of a search service, as docs/server.md describes them.

import { base64Url } from '../../runtime/base64.js'
import { damaged, textOf } from '../../runtime/bytes.js'
import { checkReachOptions, type ReachOptions } from '../../runtime/connect-options.js'
import { parseServiceUrl, type Send, senderTo } from '../../runtime/transport.js'
import { isId } from '../../runtime/web-crypto.js'

export type ConnectOptions = ReachOptions

export interface Listed {
  readonly id: string
  readonly parts: number
  readonly tag: string
  /** Of its sealed body. */
  readonly bytes: number
}

export const MOST_LISTING_BYTES = 2 * 2 ** 20

export function openRemote(url: string | URL, options: ConnectOptions, owner: string): Send {
  checkReachOptions(options, owner)
  return senderTo(parseServiceUrl(url), options)
}

export function parseListing(
  bytes: Uint8Array,
  tagOf: (id: string, parts: number) => Uint8Array,
): Listed[] {
  const seen = new Set<string>()
  const isValid = ({ id, parts, bytes }: Listed): boolean =>
    isId(id) && [parts, bytes].every(Number.isInteger) && !seen.has(id) && seen.add(id).has(id)
  let documents: Listed[] | undefined
  try {
    const given = JSON.parse(textOf(bytes)).documents
    if (given.every(isValid)) documents = given
  } catch {}
  if (!documents) throw damaged("collection's list", 'it is not a list of documents')
  if (documents.every(({ id, parts, tag }) => isSameText(tag, base64Url(tagOf(id, parts)))))
    return documents
  throw damaged("collection's list", "it names a document that this collection's owner never added")
}

/** Its time doesn't show where they differ. */
function isSameText(given: unknown, expected: string): boolean {
  if (typeof given !== 'string' || given.length !== expected.length) return false
  return (
    [...expected].reduce(
      (bits, letter, at) => bits | (letter.charCodeAt(0) ^ given.charCodeAt(at)),
      0,
    ) === 0
  )
}
