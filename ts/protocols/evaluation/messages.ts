// Requests and replies. They carry bare ciphertexts: levels and noise come from the plan alone.
import type { RingParameters } from '../../analysis/ring-parameters.js'
import { type ByteReader, equalArrays } from '../../runtime/bytes.js'
import type { Core } from '../../runtime/core.js'
import { CipherloomError } from '../../runtime/errors.js'
import { envelopeBytes, seal, unseal } from '../../runtime/wire.js'
import { KEY_ID_BYTES, type KeyId, readKeyId } from '../../schemes/keys/key-id.js'
import { ciphertextBytes, compressedBytes } from '../../schemes/rlwe/sizes.js'
import type { Contract } from './contract.js'
import { laneCount, type Mode } from './mode.js'

/** The length of a service's id, and of the number that ties a reply to its request. */
export const ID_BYTES = 16

export type Addressed = Pick<Contract, 'serviceId'>

export interface RequestHeader {
  readonly keyId: KeyId
  readonly requestId: Uint8Array
  /** Which lane a batch request is for; undefined for a packed one, which has all. */
  readonly batchLane: number | undefined
}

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
  contract: Contract,
  header: RequestHeader,
  ciphertexts: readonly Uint8Array[],
): Uint8Array {
  return seal(core, 'request', contract.serviceId, (body) => {
    body.bytes(header.keyId).bytes(header.requestId)
    body.u8(header.batchLane === undefined ? 0 : header.batchLane + 1)
    for (const bytes of ciphertexts) body.bytes(bytes)
  })
}

/** The reader is left at the first ciphertext. */
export function readRequest(
  core: Core,
  contract: Contract,
  bytes: Uint8Array,
): { header: RequestHeader; body: ByteReader } {
  const body: ByteReader = openMessage(core, contract, bytes, 'request')
  const [keyId, requestId, selector] = [readKeyId(body), body.copy(ID_BYTES), body.u8()]
  body.expect(selector <= (contract.batch ? laneCount(contract.batch) : 0), 'its layout is unknown')
  return {
    header: { keyId, requestId, batchLane: selector === 0 ? undefined : selector - 1 },
    body,
  }
}

export function writeReply(
  core: Core,
  contract: Addressed,
  requestId: Uint8Array,
  ciphertexts: readonly Uint8Array[],
): Uint8Array {
  return seal(core, 'reply', contract.serviceId, (body) => {
    body.bytes(requestId)
    for (const bytes of ciphertexts) body.bytes(bytes)
  })
}

/** The reader is left at the first ciphertext. */
export function readReply(
  core: Core,
  contract: Addressed,
  requestId: Uint8Array,
  bytes: Uint8Array,
): ByteReader {
  const body: ByteReader = openMessage(core, contract, bytes, 'reply')
  body.expect(equalArrays(body.view(ID_BYTES), requestId), 'it answers another request')
  return body
}

export function openMessage(
  core: Core,
  contract: Addressed,
  bytes: Uint8Array,
  kind: 'session keys' | 'request' | 'reply',
): ByteReader {
  const { identity, body } = unseal(core, bytes, kind)
  if (equalArrays(identity, contract.serviceId)) return body
  throw new CipherloomError(
    'PARAMETER_MISMATCH',
    `Another service, or another build of this one, was meant to get the ${kind}. Connect to the service again.`,
  )
}
