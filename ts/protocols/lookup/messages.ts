// Keys, requests and replies. Their sizes follow from the manifest alone.
import { type ByteReader, equalArrays } from '../../runtime/bytes.js'
import type { Core } from '../../runtime/core.js'
import { CipherloomError } from '../../runtime/errors.js'
import { envelopeBytes, type Kind, seal, unseal } from '../../runtime/wire.js'
import { keyElementsOf } from '../../schemes/gsw/selector-scheme.js'
import { KEY_ID_BYTES, type KeyId, readKeyId } from '../../schemes/keys/key-id.js'
import type { Ring } from '../../schemes/rlwe/ring.js'
import { ciphertextBytes, compressedBytes } from '../../schemes/rlwe/sizes.js'
import { keySetBytes, SwitchingKeys } from '../../schemes/rlwe/switching-keys.js'
import { ID_BYTES } from '../evaluation/messages.js'
import type { Manifest } from './manifest.js'
import { groupBitsOf } from './shape.js'
import type { Plan } from './types.js'

export function messageSizes(
  manifest: Manifest,
): Pick<Plan, 'keyBytes' | 'uploadBytes' | 'downloadBytes'> {
  const { selectors, parts } = manifest
  const { ring, bitsPerCiphertext, replyBits } = selectors
  const ciphertexts = 1 + Math.ceil(groupBitsOf(manifest) / bitsPerCiphertext)
  const query = ciphertexts * ciphertextBytes(ring, ring.primes.length, true)
  return {
    keyBytes: envelopeBytes(ID_BYTES, 4 + keySetBytes(ring, keyElementsOf(selectors).length)),
    uploadBytes: envelopeBytes(ID_BYTES, KEY_ID_BYTES + ID_BYTES + query),
    downloadBytes: envelopeBytes(ID_BYTES, ID_BYTES + parts * compressedBytes(ring, replyBits)),
  }
}

export function writeKeys(core: Core, { serviceId }: Manifest, keys: SwitchingKeys): Uint8Array {
  return seal(core, 'session keys', serviceId, (body) => body.block(keys.toBytes()))
}

export function readKeys(ring: Ring, manifest: Manifest, bytes: Uint8Array): SwitchingKeys {
  const body = open(ring.core, manifest, bytes, 'session keys')
  const envelope = unseal(ring.core, body.block(), 'evaluation keys')
  body.end()
  const keys = SwitchingKeys.read(ring, envelope)
  if (keyElementsOf(manifest.selectors).every((element) => keys.get(element))) return keys
  keys.evict()
  throw new CipherloomError(
    'KEY_MISSING',
    'The keys lack one that this table needs. Make them with lookup.connect.',
  )
}

export function writeRequest(
  core: Core,
  { serviceId }: Manifest,
  keyId: KeyId,
  requestId: Uint8Array,
  [choice, bits]: readonly [Uint8Array, Uint8Array],
): Uint8Array {
  return seal(core, 'request', serviceId, (body) =>
    body.bytes(keyId).bytes(requestId).bytes(choice).bytes(bits),
  )
}

/** The reader is left at the choice. */
export function readRequest(
  core: Core,
  manifest: Manifest,
  bytes: Uint8Array,
): { keyId: KeyId; requestId: Uint8Array; body: ByteReader } {
  const body = open(core, manifest, bytes, 'request')
  return { keyId: readKeyId(body), requestId: body.copy(ID_BYTES), body }
}

export function writeReply(
  core: Core,
  { serviceId }: Manifest,
  requestId: Uint8Array,
  parts: readonly Uint8Array[],
): Uint8Array {
  return seal(core, 'reply', serviceId, (body) => {
    for (const bytes of [requestId, ...parts]) body.bytes(bytes)
  })
}

/** The reader is left at the first part. */
export function readReply(
  core: Core,
  manifest: Manifest,
  requestId: Uint8Array,
  bytes: Uint8Array,
): ByteReader {
  const body: ByteReader = open(core, manifest, bytes, 'reply')
  body.expect(equalArrays(body.view(ID_BYTES), requestId), 'it answers another request')
  return body
}

function open(core: Core, { serviceId }: Manifest, bytes: Uint8Array, kind: Kind): ByteReader {
  const envelope = unseal(core, bytes, kind)
  if (equalArrays(envelope.identity, serviceId)) return envelope.body
  throw new CipherloomError(
    'PARAMETER_MISMATCH',
    `Another table, or another build of this one, was meant to get the ${kind}. Connect again.`,
  )
}
