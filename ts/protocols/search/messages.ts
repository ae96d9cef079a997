// The bytes that a collection's owner and the server exchange; docs/search.md specifies them.
import { type ByteReader, equalArrays, textOf, utf8 } from '../../runtime/bytes.js'
import type { Core } from '../../runtime/core.js'
import { CipherloomError } from '../../runtime/errors.js'
import { HASH_BYTES, hashOf } from '../../runtime/hash.js'
import type { StoredDocument } from '../../runtime/service.js'
import { type Kind, seal, unseal } from '../../runtime/wire.js'
import { CIPHER_OVERHEAD_BYTES } from '../cipher.js'
import { mostPartsOf, type Query } from './methods/method.js'
import { MOST_TEXT_BYTES, readSetting, type Setting } from './setting.js'

/** Covers the envelopes and counts of any message. */
export const OVERHEAD_BYTES = 2 ** 12
export const ID_TAG_BYTES = 16
export const MOST_BODY_BYTES = MOST_TEXT_BYTES + CIPHER_OVERHEAD_BYTES
/** Their ids go in the address of one request. */
export const MOST_BODIES = 64

/** A collection's address is the hash of these. */
export interface Registration {
  readonly setting: Setting
  readonly tokenDigest: Uint8Array
  readonly evaluationKeys: Uint8Array
}

export interface PartName {
  readonly id: string
  readonly position: number
}

export const digestOfToken = (core: Core, token: string): Uint8Array =>
  hashOf(core, 'collection token', token)

export function writeRegistration(registration: Registration): Uint8Array {
  const { setting, tokenDigest, evaluationKeys } = registration
  return seal(setting.core, 'collection', setting.identity, (body) =>
    body.bytes(tokenDigest).block(evaluationKeys),
  )
}

export function readRegistration(core: Core, bytes: Uint8Array): Registration {
  const envelope = unseal(core, bytes, 'collection')
  const { body } = envelope
  const setting = readSetting(core, envelope)
  const registration = { setting, tokenDigest: body.view(HASH_BYTES), evaluationKeys: body.block() }
  body.end()
  return registration
}

export function writeDocuments(
  { core, identity }: Setting,
  documents: readonly StoredDocument[],
): Uint8Array {
  return seal(core, 'documents', identity, (writer) =>
    writer.list(documents, ({ body, tag, parts }) =>
      writer
        .block(body)
        .bytes(tag)
        .list(parts, (part) => writer.bytes(part)),
    ),
  )
}

export function readDocuments(setting: Setting, bytes: Uint8Array, most: number): StoredDocument[] {
  const [mostParts, { sizes }] = [mostPartsOf(setting.method), setting.method]
  const reader: ByteReader = open(setting, bytes, 'documents')
  const documents = readList(reader, most, 'documents', () => {
    const body = reader.block()
    if (body.length > MOST_BODY_BYTES) throw documentTooLong()
    return {
      body,
      tag: reader.view(ID_TAG_BYTES),
      parts: readList(reader, mostParts, 'parts', () => reader.view(sizes.part)),
    }
  })
  reader.end()
  return documents
}

export function writeRequest(
  { core, identity }: Setting,
  query: Query,
  names: readonly PartName[],
): Uint8Array {
  return seal(core, 'request', identity, (body) => {
    body.list(names, ({ id, position }) => body.block(utf8(id)).u16(position))
    if ('encrypted' in query) body.u8(0).bytes(query.encrypted)
    else body.u8(1).list(query.clear, ([first, second]) => body.u32(first).u32(second))
  })
}

/** Enforces the limits on a request's work. */
export function readRequest(
  setting: Setting,
  bytes: Uint8Array,
): { query: Query; names: PartName[] } {
  const { limits, sizes } = setting.method
  const body: ByteReader = open(setting, bytes, 'request')
  const names = readList(body, limits.partsPerRequest, 'parts', () => ({
    id: textOf(body.block()),
    position: body.u16(),
  }))
  const form = body.u8()
  const readHash = () => [body.u32(), body.u32()] as const
  body.expect(form <= 1, 'its query has an unknown form')
  const query: Query =
    form === 0
      ? { encrypted: body.view(sizes.query) }
      : { clear: readList(body, limits.clearWordsPerRequest, 'clear words', readHash) }
  body.end()
  return { query, names }
}

export const writeReply = ({ core, identity }: Setting, ciphertext: Uint8Array): Uint8Array =>
  seal(core, 'reply', identity, (body) => body.bytes(ciphertext))

export function readReply(setting: Setting, bytes: Uint8Array) {
  const body = open(setting, bytes, 'reply')
  const ciphertext = setting.method.readReply(body)
  body.end()
  return ciphertext
}

export function documentTooLong(): CipherloomError {
  return new CipherloomError(
    'LIMIT_EXCEEDED',
    `A document may have at most ${MOST_TEXT_BYTES / 2 ** 20} MiB of UTF-8. Split it.`,
  )
}

export function otherMethod(): CipherloomError {
  return new CipherloomError(
    'PARAMETER_MISMATCH',
    'The collection is for another search method. Read its documents, and add them to a new one.',
  )
}

function open({ core, identity }: Setting, bytes: Uint8Array, kind: Kind): ByteReader {
  const envelope = unseal(core, bytes, kind)
  if (equalArrays(envelope.identity, identity)) return envelope.body
  throw otherMethod()
}

function readList<Item>(reader: ByteReader, most: number, what: string, read: () => Item): Item[] {
  const count = reader.u32()
  if (count <= most) return Array.from({ length: count }, read)
  throw new CipherloomError(
    'LIMIT_EXCEEDED',
    `The message has ${count} ${what}, and may have at most ${most}.`,
  )
}
