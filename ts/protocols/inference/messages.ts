// Requests and replies. They carry bare ciphertexts: levels and noise come from the plan alone.
import type { RingParameters } from '../../analysis/ring-parameters.js'
import { type ByteReader, equalArrays } from '../../runtime/bytes.js'
import type { Core } from '../../runtime/core.js'
import { CipherloomError } from '../../runtime/errors.js'
import { envelopeBytes, seal, unseal } from '../../runtime/wire.js'
import { KEY_ID_BYTES, type KeyId, readKeyId } from '../../schemes/rlwe/key-id.js'
import { ciphertextBytes, compressedBytes } from '../../schemes/rlwe/sizes.js'
import type { Manifest, Mode } from './manifest.js'

/** The length of a service's id, and of the number that ties a reply to its request. */
export const ID_BYTES = 16

export interface RequestHeader {
  readonly keyId: KeyId
  readonly requestId: Uint8Array
  /** Which plaintext modulus a batch request is for; undefined for a packed one, which has all. */
  readonly batchModulus: number | undefined
}

export function requestBytes(ring: RingParameters, { inputs }: Mode, moduli: number): number {
  const ciphertexts = moduli * inputs.count * ciphertextBytes(ring, inputs.level, true)
  return envelopeBytes(ID_BYTES, KEY_ID_BYTES + ID_BYTES + 1 + ciphertexts)
}

export function replyBytes(
  ring: RingParameters,
  { outputs, replyBits }: Mode,
  moduli: number,
): number {
  const ciphertexts = moduli * outputs.count * compressedBytes(ring, replyBits)
  return envelopeBytes(ID_BYTES, ID_BYTES + ciphertexts)
}

export function writeRequest(
  core: Core,
  manifest: Manifest,
  header: RequestHeader,
  ciphertexts: readonly Uint8Array[],
): Uint8Array {
  return seal(core, 'inference request', manifest.serviceId, (body) => {
    body.bytes(header.keyId).bytes(header.requestId)
    body.u8(header.batchModulus === undefined ? 0 : header.batchModulus + 1)
    for (const bytes of ciphertexts) body.bytes(bytes)
  })
}

/** The reader is left at the first ciphertext. */
export function readRequest(
  core: Core,
  manifest: Manifest,
  bytes: Uint8Array,
): { header: RequestHeader; body: ByteReader } {
  const body: ByteReader = open(core, manifest, bytes, 'inference request')
  const [keyId, requestId, selector] = [readKeyId(body), body.copy(ID_BYTES), body.u8()]
  body.expect(selector <= (manifest.batch?.plainModuli.length ?? 0), 'its layout is unknown')
  return {
    header: { keyId, requestId, batchModulus: selector === 0 ? undefined : selector - 1 },
    body,
  }
}

export function writeReply(
  core: Core,
  manifest: Manifest,
  requestId: Uint8Array,
  ciphertexts: readonly Uint8Array[],
): Uint8Array {
  return seal(core, 'inference reply', manifest.serviceId, (body) => {
    body.bytes(requestId)
    for (const bytes of ciphertexts) body.bytes(bytes)
  })
}

/** The reader is left at the first ciphertext. */
export function readReply(
  core: Core,
  manifest: Manifest,
  requestId: Uint8Array,
  bytes: Uint8Array,
): ByteReader {
  const body: ByteReader = open(core, manifest, bytes, 'inference reply')
  body.expect(equalArrays(body.view(ID_BYTES), requestId), 'it answers another request')
  return body
}

function open(
  core: Core,
  manifest: Manifest,
  bytes: Uint8Array,
  kind: 'inference request' | 'inference reply',
): ByteReader {
  const { identity, body } = unseal(core, bytes, kind)
  if (equalArrays(identity, manifest.serviceId)) return body
  throw new CipherloomError(
    'PARAMETER_MISMATCH',
    `The ${kind} is for another model, or another build of this one. Connect to the service again.`,
  )
}
