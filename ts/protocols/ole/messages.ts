// The setup, the request and the reply; docs/ole.md specifies the bytes.
import { MOST_VALUES, OLE_DEGREE } from '../../analysis/ole-parameters.js'
import type { ByteReader } from '../../runtime/bytes.js'
import { envelopeBytes } from '../../runtime/wire.js'
import { checkSameKey, KEY_ID_BYTES, type KeyId, readKeyId } from '../../schemes/keys/key-id.js'
import type { Pair } from '../../schemes/rlwe/ring.js'
import { ciphertextBytes } from '../../schemes/rlwe/sizes.js'
import type { Setting } from './setting.js'
import type { Kind } from './types.js'

/** In the order of their numbers on the wire. */
export const KINDS: readonly Kind[] = ['vector', 'batch']
export const REQUEST_ID_BYTES = 16
const HEADER_BYTES = KEY_ID_BYTES + REQUEST_ID_BYTES + 1 + 4

export interface PublicKey {
  readonly id: KeyId
  readonly pair: Pair
}

export interface Header {
  readonly keyId: KeyId
  readonly requestId: Uint8Array
  readonly kind: Kind
  /** 0 in a vector request that leaves the length to the sender. */
  readonly length: number
}

export interface Message extends Header {
  /** Block by block, and lane by lane within each. */
  readonly ciphertexts: readonly Uint8Array[]
}

type Direction = 'OLE request' | 'OLE reply'

export function blockCount(length: number): number {
  return Math.ceil(length / OLE_DEGREE)
}

export function setupBytes({ identity, ring }: Setting): number {
  const keyBytes = ciphertextBytes(ring.parameters, ring.topLevel, true)
  return envelopeBytes(identity.length, KEY_ID_BYTES + keyBytes)
}

export function writeSetup(setting: Setting, { id, pair }: PublicKey): Uint8Array {
  return setting.seal('OLE setup', (body) => body.bytes(id).bytes(setting.ring.pack(pair)))
}

/** The key's mask always comes from a seed, so the receiver can't pick one with a trapdoor. */
export function readPublicKey({ ring }: Setting, body: ByteReader): PublicKey {
  const key = { id: readKeyId(body), pair: ring.unpack(body, ring.topLevel, true) }
  body.end()
  return key
}

export function messageBytes(
  setting: Setting,
  direction: Direction,
  kind: Kind,
  length: number,
): number {
  const { count, bytes } = shapeOf(setting, direction, kind, length)
  return envelopeBytes(setting.identity.length, HEADER_BYTES + count * bytes)
}

export function writeMessage(setting: Setting, direction: Direction, message: Message): Uint8Array {
  return setting.seal(direction, (body) => {
    body.bytes(message.keyId).bytes(message.requestId)
    body.u8(KINDS.indexOf(message.kind)).u32(message.length)
    for (const ciphertext of message.ciphertexts) body.bytes(ciphertext)
  })
}

/** Checks everything but the coefficients. The ciphertexts are views of `source`. */
export function readMessage(
  setting: Setting,
  direction: Direction,
  source: unknown,
  expectedKey: KeyId,
): Message {
  const body: ByteReader = setting.unseal(direction, source)
  const keyId = readKeyId(body)
  checkSameKey(`the ${direction} and this side's setup`, keyId, expectedKey)
  const requestId = body.copy(REQUEST_ID_BYTES)
  const kind: Kind | undefined = KINDS[body.u8()]
  const length = body.u32()
  body.expect(kind !== undefined, 'it is neither a vector nor a batch')
  const mayBeOpen = direction === 'OLE request' && kind === 'vector'
  body.expect((mayBeOpen || length > 0) && length <= MOST_VALUES, 'its length is invalid')
  const { count, bytes } = shapeOf(setting, direction, kind, length)
  const ciphertexts = Array.from({ length: count }, () => body.view(bytes))
  body.end()
  return { keyId, requestId, kind, length, ciphertexts }
}

/** How many ciphertexts a message has, and the size of each. */
function shapeOf(setting: Setting, direction: Direction, kind: Kind, length: number) {
  const { spaces, requestBytes, replyBytes } = setting.lanes[kind]
  const count = blockCount(length) * spaces.length
  if (direction === 'OLE reply') return { count, bytes: replyBytes }
  return { count: kind === 'vector' ? 1 : count, bytes: requestBytes }
}
