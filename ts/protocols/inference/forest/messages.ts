// A forest's keys, requests and replies. Their sizes follow from the manifest alone.
import { type ByteReader, equalArrays } from '../../../runtime/bytes.js'
import type { Core } from '../../../runtime/core.js'
import { CipherloomError } from '../../../runtime/errors.js'
import { envelopeBytes, seal, unseal } from '../../../runtime/wire.js'
import { keyElementsOf } from '../../../schemes/gsw/selector-scheme.js'
import { KEY_ID_BYTES } from '../../../schemes/keys/key-id.js'
import { ciphertextBytes, compressedBytes } from '../../../schemes/rlwe/sizes.js'
import { keySetBytes } from '../../../schemes/rlwe/switching-keys.js'
import { ID_BYTES } from '../../evaluation/messages.js'
import { totalBits } from './codes.js'
import type { ForestManifest } from './manifest.js'

type MessageKind = 'session keys' | 'request' | 'reply'

export function messageSizes({ selectors, codings }: ForestManifest) {
  const { ring, bitsPerCiphertext, replyBits } = selectors
  const ciphertexts = Math.ceil(totalBits(codings) / bitsPerCiphertext)
  const query = ciphertexts * ciphertextBytes(ring, ring.primes.length, true)
  return {
    keyBytes: envelopeBytes(ID_BYTES, keySetBytes(ring, keyElementsOf(selectors).length) + 4),
    requestBytes: envelopeBytes(ID_BYTES, KEY_ID_BYTES + ID_BYTES + query),
    replyBytes: envelopeBytes(ID_BYTES, ID_BYTES + compressedBytes(ring, replyBits)),
  }
}

export function sealKeys(core: Core, { serviceId }: ForestManifest, keys: Uint8Array): Uint8Array {
  return seal(core, 'session keys', serviceId, (body) => body.block(keys))
}

export function sealParts(
  core: Core,
  { serviceId }: ForestManifest,
  kind: MessageKind,
  parts: readonly Uint8Array[],
): Uint8Array {
  return seal(core, kind, serviceId, (body) => {
    for (const part of parts) body.bytes(part)
  })
}

export function openMessage(
  core: Core,
  { serviceId }: ForestManifest,
  kind: MessageKind,
  bytes: Uint8Array,
): ByteReader {
  const { identity, body } = unseal(core, bytes, kind)
  if (equalArrays(identity, serviceId)) return body
  throw new CipherloomError(
    'PARAMETER_MISMATCH',
    `Another service, or another build of this one, was meant to get the ${kind}. Connect to the service again.`,
  )
}
