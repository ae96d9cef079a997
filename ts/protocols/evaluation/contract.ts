// The part of a manifest that programs and models share. A client trusts none of it for its own
// security.
import { modulusBitsOf, type RingParameters } from '../../analysis/ring-parameters.js'
import { LEAST_FAILURE_BITS, largestModulusBits, securityBitsOf } from '../../analysis/security.js'
import type { ByteReader, ByteWriter } from '../../runtime/bytes.js'
import { CipherloomError } from '../../runtime/errors.js'
import type { Envelope } from '../../runtime/wire.js'
import { checkUsableRing, readRing, writeRing } from '../../schemes/rlwe/ring-identity.js'
import { keySetBytes } from '../../schemes/rlwe/switching-keys.js'
import { ID_BYTES, replyBytes, requestBytes } from './messages.js'
import { laneCount, type Mode, readMode, slotCount, writeMode } from './mode.js'

const MAX_KEY_BYTES = 512 * 2 ** 20
export const MAX_MESSAGE_BYTES = 160 * 2 ** 20
/** The maps of a layout take four bytes for each slot, and a client accepts 16 MiB of manifest. */
const MAX_MAPPED_SLOTS = 15 * 2 ** 18
const MAX_ELEMENTS = 2 ** 22

/** All lanes travel in one request. The maps are those of PackedProgram. */
type PackedMode = Mode & {
  readonly inputMap: readonly Int32Array[]
  readonly outputMap: readonly Int32Array[]
}

/** A ciphertext for each element and a slot for each input; a request for each lane. */
type BatchMode = Mode & { readonly minimum: number }

export interface Contract {
  /** Random for each compilation, so that a request can't reach another service. */
  readonly serviceId: Uint8Array
  readonly ring: RingParameters
  readonly failureBits: number
  /** Replies are flooded, for which a client uploads its public key too. */
  readonly hidesModel: boolean
  /** The Galois elements of the keys that a client uploads. */
  readonly keyElements: readonly number[]
  /** The lengths of the flat input and output. */
  readonly inputSize: number
  readonly outputSize: number
  readonly packed: PackedMode
  readonly batch: BatchMode | null
}

/** Whether messages with this many lanes stay within the limit that clients accept. */
export function fitsMessages(ring: RingParameters, mode: Mode, lanes: number): boolean {
  // A client holds the replies of all lanes at once, expanded.
  const expanded = laneCount(mode) * mode.outputs.count * mode.outputs.level * 8 * ring.degree
  const sizes = [requestBytes(ring, mode, lanes), replyBytes(ring, mode, lanes), expanded]
  return Math.max(...sizes) <= MAX_MESSAGE_BYTES
}

export function fitsPacked(ring: RingParameters, mode: Mode): boolean {
  const mapped = (mode.inputs.count + mode.outputs.count) * slotCount(ring, mode)
  return mapped <= MAX_MAPPED_SLOTS && fitsMessages(ring, mode, laneCount(mode))
}

export function fitsKeys(ring: RingParameters, count: number): boolean {
  return keySetBytes(ring, count) <= MAX_KEY_BYTES
}

export function writeContract(body: ByteWriter, contract: Contract): void {
  const { packed, batch } = contract
  writeRing(body, contract.ring).u16(contract.failureBits).u8(Number(contract.hidesModel))
  body.i32Array(Int32Array.from(contract.keyElements))
  body.u32(contract.inputSize).u32(contract.outputSize)
  writeMode(body, packed)
  for (const map of [...packed.inputMap, ...packed.outputMap]) body.i32Array(map)
  body.u32(batch?.minimum ?? 0)
  if (batch) writeMode(body, batch)
}

/** Leaves the envelope's body at what the protocol adds. */
export function readContract(envelope: Envelope): Contract {
  const body: ByteReader = envelope.body
  const ring = readRing(body)
  checkUsableRing(body, ring)
  checkSecurity(ring)
  const [failureBits, hidesModel] = [body.u16(), body.u8() > 0]
  const keyElements = [...body.i32Array()]
  const [inputSize, outputSize] = [body.u32(), body.u32()]
  body.expect(
    envelope.identity.length === ID_BYTES &&
      failureBits >= LEAST_FAILURE_BITS &&
      Math.max(inputSize, outputSize) <= MAX_ELEMENTS,
    'its header is invalid',
  )
  body.expect(
    fitsKeys(ring, keyElements.length) &&
      keyElements.every((element) => element % 2 === 1 && element < 2 * ring.degree),
    'it asks for invalid keys, or too many',
  )

  const mode = readMode(body, ring)
  const slots = slotCount(ring, mode)
  body.expect(fitsPacked(ring, mode), 'its messages are too large')
  body.expect(outputSize <= mode.outputs.count * slots, 'its outputs do not fit its replies')
  const packed = {
    ...mode,
    inputMap: readMaps(body, mode.inputs.count, slots, inputSize),
    outputMap: readMaps(body, mode.outputs.count, slots, outputSize),
  }
  const minimum = body.u32()
  const batch = minimum > 0 ? { ...readMode(body, ring), minimum } : null
  body.expect(
    !batch ||
      (batch.inputs.count === inputSize &&
        batch.outputs.count === outputSize &&
        fitsMessages(ring, batch, 1)),
    'its batch layout is invalid',
  )
  const serviceId = envelope.identity.slice()
  return {
    serviceId,
    ring,
    failureBits,
    hidesModel,
    keyElements,
    inputSize,
    outputSize,
    packed,
    batch,
  }
}

function checkSecurity(ring: RingParameters): void {
  const bits = modulusBitsOf(ring)
  if (securityBitsOf(ring.degree, bits) > 0) return
  throw new CipherloomError(
    'INSECURE_PARAMETERS',
    `The service uses a ${bits}-bit modulus at degree ${ring.degree}, where at most ${largestModulusBits(ring.degree, 128)} bits are secure. Don't use this service.`,
  )
}

function readMaps(
  reader: ByteReader,
  count: number,
  slots: number,
  elements: number,
): Int32Array[] {
  return Array.from({ length: count }, () => {
    const map = reader.i32Array()
    reader.expect(
      map.length === slots && map.every((element) => element >= -1 && element < elements),
      'a layout is invalid',
    )
    return map
  })
}
