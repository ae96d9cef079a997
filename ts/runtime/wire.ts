// The envelope of every stored or sent object; docs/formats.md specifies the bytes.
import { invalidArgument, toBytes } from './arguments.js'
import { ByteReader, ByteWriter, damaged, equalArrays } from './bytes.js'
import type { Core } from './core.js'
import { CipherloomError } from './errors.js'

const MAGIC = Uint8Array.of(0x4c, 0x4f, 0x4f, 0x4d)
const FORMAT_VERSION = 1
const HEADER_BYTES = 12
const CHECKSUM_BYTES = 4
const CHECKSUM_CHUNK = 2 ** 16

/** A kind's number is its position plus one, so new kinds go at the end. */
export const KINDS = [
  'secret key',
  'public key',
  'evaluation keys',
  'BFV ciphertext',
  'inference service',
  'inference manifest',
  'request',
  'reply',
  'CKKS ciphertext',
  'session keys',
  'program service',
  'program manifest',
  'sealed message',
  'LWE secret key',
  'LWE public key',
  'LWE ciphertext',
  'key exchange offer',
  'key exchange answer',
  'key commitment',
  'key reveal',
  'key confirmation',
  'decryption share',
  "party's secret key",
  'program input',
  'study',
  'study message',
  "participant's secret key",
  'OLE setup',
  'OLE request',
  'OLE reply',
  'OLE service with its secret key',
  'OLE manifest',
  'OLE chunk',
  'OLE ticket',
  'Paillier secret key',
  'Paillier public key',
  'Paillier ciphertext',

  'mail service',
  'mail manifest',
  'mailbox',
  'mail',
  'scored mail',
  "recipient's secret key",

  'ring-GSW secret key',
  'ring-GSW public key',
  'ring-GSW ciphertext',

  'lookup service',
  'lookup manifest',

  'forest service',
  'forest manifest',

  'search service',
  'search manifest',
  'collection',
  'documents',
  "collection's secret key",

  'interactive service',
  'interactive manifest',
  'interactive frame',

  "client's secret key",
] as const
export type Kind = (typeof KINDS)[number]

/** The module whose clients read each manifest. */
const READERS: Partial<Record<Kind, string>> = {
  'inference manifest': 'inference',
  'forest manifest': 'inference',
  'interactive manifest': 'inference',
  'program manifest': 'program',
  'OLE manifest': 'ole',
  'mail manifest': 'spam',
  'lookup manifest': 'lookup',
  'search manifest': 'search',
}

export interface Envelope {
  readonly kind: Kind
  /** Says which parameters, or which service, the object belongs to. */
  readonly identity: Uint8Array
  readonly body: ByteReader
}

export function envelopeBytes(identityBytes: number, bodyBytes: number): number {
  return HEADER_BYTES + identityBytes + bodyBytes + CHECKSUM_BYTES
}

export function seal(
  core: Core,
  kind: Kind,
  identity: Uint8Array,
  writeBody: (body: ByteWriter) => void,
): Uint8Array {
  const writer = new ByteWriter().bytes(MAGIC).u16(FORMAT_VERSION)
  writer.u16(KINDS.indexOf(kind) + 1).block(identity)
  writeBody(writer)
  const bytes = writer.u32(0).finish()
  const end = bytes.length - CHECKSUM_BYTES
  new DataView(bytes.buffer).setUint32(end, checksum(core, bytes.subarray(0, end), kind), true)
  return bytes
}

/** Checks the envelope, and its kind if one is expected. The parts are views of `source`. */
export function unseal(
  core: Core,
  source: unknown,
  expected?: Kind,
  subject: string = expected ?? 'object',
): Envelope {
  const bytes = toBytes(source, `The ${subject}`)
  if (bytes.length < HEADER_BYTES + CHECKSUM_BYTES) throw damaged(subject, 'it is too short')
  const end = bytes.length - CHECKSUM_BYTES
  const header: ByteReader = new ByteReader(bytes.subarray(0, end), subject)
  header.expect(equalArrays(header.view(MAGIC.length), MAGIC), "it isn't Cipherloom data")
  const version = header.u16()
  const kind: Kind | undefined = KINDS[header.u16() - 1]
  const stored = new ByteReader(bytes.subarray(end), subject).u32()
  header.expect(checksum(core, bytes.subarray(0, end), kind) === stored, 'its checksum is wrong')
  if (version !== FORMAT_VERSION || kind === undefined) {
    throw new CipherloomError(
      'UNSUPPORTED_VERSION',
      `The ${subject} was made by a later Cipherloom (format ${version}). Update the package.`,
    )
  }
  if (expected !== undefined && kind !== expected) {
    throw invalidArgument(
      READERS[kind] && READERS[expected]
        ? `This is a service of cipherloom/${READERS[kind]}. Use that module with it.`
        : `Expected the bytes of the ${expected}, but got those of the ${kind}.`,
    )
  }
  const identity = header.block()
  const body = new ByteReader(bytes.subarray(HEADER_BYTES + identity.length, end), kind)
  return { kind, identity, body }
}

function checksum(core: Core, bytes: Uint8Array, kind: Kind | undefined): number {
  const secret = kind?.endsWith('secret key') ?? false
  return core.call((frame) => {
    const buffer = frame.allocate(CHECKSUM_CHUNK, secret ? 'secret' : 'public')
    let value = 0
    for (let start = 0; start < bytes.length; start += CHECKSUM_CHUNK) {
      const chunk = bytes.subarray(start, start + CHECKSUM_CHUNK)
      frame.bytes(buffer, chunk.length).set(chunk)
      value = frame.wasm.checksum(value, buffer, chunk.length, Number(secret))
    }
    return value >>> 0
  })
}
