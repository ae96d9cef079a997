// Keys and requests of the services that take compressed queries. Their sizes follow from a plan.
import type { SelectorPlan } from '../../analysis/selector-plan.js'
import type { ByteReader } from '../../runtime/bytes.js'
import { envelopeBytes, seal, unseal } from '../../runtime/wire.js'
import { keyElementsOf } from '../../schemes/gsw/selector-scheme.js'
import { KEY_ID_BYTES } from '../../schemes/keys/key-id.js'
import type { Ring } from '../../schemes/rlwe/ring.js'
import { ciphertextBytes, compressedBytes } from '../../schemes/rlwe/sizes.js'
import { keySetBytes, type SwitchingKeys } from '../../schemes/rlwe/switching-keys.js'
import { type Addressed, ID_BYTES, openMessage, openRequest } from './messages.js'
import { readNeededKeys } from './session-keys.js'

interface Terms extends Addressed {
  readonly selectors: SelectorPlan
}

interface MessageSizes {
  readonly keyBytes: number
  readonly uploadBytes: number
  readonly downloadBytes: number
}

/** A request holds a choice if the plan has any, and then the bits. */
export function messageSizes({ selectors }: Terms, bits: number, replies: number): MessageSizes {
  const { ring, choices, bitsPerCiphertext, replyBits } = selectors
  const ciphertexts = Math.sign(choices) + Math.ceil(bits / bitsPerCiphertext)
  const query = ciphertexts * ciphertextBytes(ring, ring.primes.length, true)
  return {
    keyBytes: envelopeBytes(ID_BYTES, 4 + keySetBytes(ring, keyElementsOf(selectors).length)),
    uploadBytes: envelopeBytes(ID_BYTES, KEY_ID_BYTES + ID_BYTES + query),
    downloadBytes: envelopeBytes(ID_BYTES, ID_BYTES + replies * compressedBytes(ring, replyBits)),
  }
}

export function writeKeys({ serviceId }: Addressed, keys: SwitchingKeys): Uint8Array {
  return seal(keys.ring.core, 'session keys', serviceId, (body) => body.block(keys.toBytes()))
}

export function readKeys(ring: Ring, terms: Terms, bytes: Uint8Array): SwitchingKeys {
  const body = openMessage(ring.core, terms, bytes, 'session keys')
  const envelope = unseal(ring.core, body.block(), 'evaluation keys')
  body.end()
  return readNeededKeys(ring, envelope, keyElementsOf(terms.selectors))
}

/** The reader is left at the query. */
export function readRequest(
  terms: Terms,
  keys: SwitchingKeys,
  bytes: Uint8Array,
): { requestId: Uint8Array; body: ByteReader } {
  return openRequest(keys.ring.core, terms, keys.id, bytes)
}
