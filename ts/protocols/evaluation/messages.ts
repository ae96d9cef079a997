// Requests and replies. They carry bare ciphertexts: levels and noise come from the plan alone.
import type { RingParameters } from '../../analysis/ring-parameters.js'
import { type ByteReader, equalArrays } from '../../runtime/bytes.js'
import type { Core } from '../../runtime/core.js'
import { CipherloomError } from '../../runtime/errors.js'
import { envelopeBytes, seal, unseal } from '../../runtime/wire.js'
import { checkSameKey, KEY_ID_BYTES, type KeyId, readKeyId } from '../../schemes/keys/key-id.js'
import { ciphertextBytes, compressedBytes } from '../../schemes/rlwe/sizes.js'
import type { Contract } from './contract.js'
import type { Mode } from './mode.js'

/** The length of a service's id, and of the number that ties a reply to its request. */
export const ID_BYTES = 16

export type Addressed = Pick<Contract, 'serviceId'>

/** The byte before a request's ciphertexts. A packed one has all lanes, and a batch's has one. */
export const [PACKED_LAYOUT, FIRST_BATCH_LAYOUT] = [0, 1]

/** The length of one lane's ciphertexts in a request. */
export function laneBytes(ring: RingParameters, { inputs }: Mode): number {
  return inputs.count * ciphertextBytes(ring, inputs.level, true)
}

export function requestBytes(ring: RingParameters, mode: Mode, lanes: number): number {
  const ciphertexts = lanes * laneBytes(ring, mode)
  return envelopeBytes(ID_BYTES, KEY_ID_BYTES + ID_BYTES + 1 + ciphertexts)
}

export function replyBytes(
  ring: RingParameters,
  { outputs, replyBits }: Mode,
  lanes: number,
): number {
  const ciphertexts = lanes * outputs.count * compressedBytes(ring, replyBits)
  return envelopeBytes(ID_BYTES, ID_BYTES + ciphertexts)
}

export function writeRequest(
  core: Core,
  to: Addressed,
  parts: readonly [keyId: KeyId, requestId: Uint8Array, ...query: Uint8Array[]],
): Uint8Array {
  return sealMessage(core, to, parts, 'request')
}

/** `keyId` is that of the session's keys. The reader is left at the query. */
export function openRequest(
  core: Core,
  to: Addressed,
  keyId: KeyId,
  bytes: Uint8Array,
): { requestId: Uint8Array; body: ByteReader } {
  const body = openMessage(core, to, bytes, 'request')
  checkSameKey("the request and the session's evaluation keys", readKeyId(body), keyId)
  return { requestId: body.copy(ID_BYTES), body }
}

export function writeReply(
  core: Core,
  to: Addressed,
  requestId: Uint8Array,
  ciphertexts: readonly Uint8Array[],
): Uint8Array {
  return sealMessage(core, to, [requestId, ...ciphertexts], 'reply')
}

/** The reader is left at the first ciphertext. */
export function readReply(
  core: Core,
  to: Addressed,
  requestId: Uint8Array,
  bytes: Uint8Array,
): ByteReader {
  const body: ByteReader = openMessage(core, to, bytes, 'reply')
  body.expect(equalArrays(body.view(ID_BYTES), requestId), 'it answers another request')
  return body
}

function sealMessage(
  core: Core,
  { serviceId }: Addressed,
  parts: readonly Uint8Array[],
  kind: 'request' | 'reply',
): Uint8Array {
  return seal(core, kind, serviceId, (body) => {
    for (const part of parts) body.bytes(part)
  })
}

export function openMessage(
  core: Core,
  to: Addressed,
  bytes: Uint8Array,
  kind: 'session keys' | 'request' | 'reply',
): ByteReader {
  const { identity, body } = unseal(core, bytes, kind)
  if (equalArrays(identity, to.serviceId)) return body
  throw new CipherloomError(
    'PARAMETER_MISMATCH',
    `Another service, or another build of this one, was meant to get the ${kind}. Connect to the service again.`,
  )
}
