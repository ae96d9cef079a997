// What a server tells its clients. A client trusts none of it for its own security.
import { isNttPrime } from '../../analysis/primes.js'
import {
  type KeptBits,
  MOST_KEPT_BITS,
  modulusBitsOf,
  type RingParameters,
} from '../../analysis/ring-parameters.js'
import { LEAST_FAILURE_BITS, largestModulusBits, securityBitsOf } from '../../analysis/security.js'
import type { Ports } from '../../compiler/executable.js'
import type { ByteReader, ByteWriter } from '../../runtime/bytes.js'
import type { Core } from '../../runtime/core.js'
import { CipherloomError } from '../../runtime/errors.js'
import { seal, unseal } from '../../runtime/wire.js'
import { checkUsableRing, readRing, writeRing } from '../../schemes/rlwe/ring-identity.js'
import { keySetBytes } from '../../schemes/rlwe/switching-keys.js'
import { ID_BYTES, replyBytes, requestBytes } from './messages.js'
import type { Plan } from './types.js'

const ACTIVATIONS = ['none', 'softmax', 'logSoftmax'] as const
const MAX_KEY_BYTES = 512 * 2 ** 20
export const MAX_MESSAGE_BYTES = 160 * 2 ** 20
const MAX_ELEMENTS = 2 ** 22
const MAX_RANK = 16
const MAX_MODULI = 32

/** One way of running the model, as both sides must know it. */
export interface Mode {
  readonly plainModuli: readonly number[]
  /** For each plaintext modulus. */
  readonly inputs: Ports
  readonly outputs: Ports
  readonly noiseBudget: number
  readonly replyBits: KeptBits
}

/** All plaintext moduli travel in one request. The maps are those of PackedProgram. */
export interface PackedMode extends Mode {
  readonly inputMap: readonly Int32Array[]
  readonly outputMap: readonly Int32Array[]
}

/** A ciphertext for each element and a slot for each input; a request for each modulus. */
export interface BatchMode extends Mode {
  readonly minimum: number
}

export interface Manifest {
  /** Random for each compilation, so that a request can't reach another model. */
  readonly serviceId: Uint8Array
  readonly ring: RingParameters
  readonly failureBits: number
  /** The Galois elements of the keys that a client uploads. */
  readonly keyElements: readonly number[]
  /** The client encrypts round((x - offset) * scale). */
  readonly input: Plan['input'] & { readonly offset: number; readonly scale: number }
  /** An output is its integer divided by the scale. */
  readonly output: Plan['output'] & { readonly scale: number }
  readonly precision: Plan['precision']
  readonly packed: PackedMode
  readonly batch: BatchMode | null
}

export function sizeOf(shape: readonly number[]): number {
  return shape.reduce((product, length) => product * length, 1)
}

/** Whether messages for this many plaintext moduli stay within the limit that clients accept. */
export function fitsMessages(ring: RingParameters, mode: Mode, moduli: number): boolean {
  // A client holds the replies for all moduli at once, expanded.
  const expanded =
    mode.plainModuli.length * mode.outputs.count * mode.outputs.level * 8 * ring.degree
  const sizes = [requestBytes(ring, mode, moduli), replyBytes(ring, mode, moduli), expanded]
  return Math.max(...sizes) <= MAX_MESSAGE_BYTES
}

export function fitsKeys(ring: RingParameters, count: number): boolean {
  return keySetBytes(ring, count) <= MAX_KEY_BYTES
}

export function writeManifest(core: Core, manifest: Manifest): Uint8Array {
  const { input, output, precision, packed, batch } = manifest
  return seal(core, 'inference manifest', manifest.serviceId, (body) => {
    writeRing(body, manifest.ring)
      .u16(manifest.failureBits)
      .i32Array(Int32Array.from(manifest.keyElements))
    body
      .i32Array(Int32Array.from(input.shape))
      .f64(input.range[0])
      .f64(input.range[1])
      .f64(input.offset)
      .f64(input.scale)
    body
      .i32Array(Int32Array.from(output.shape))
      .u8(ACTIVATIONS.indexOf(output.activation))
      .f64(output.scale)
    body
      .u16(precision.plainBits)
      .f64(precision.maxError)
      .f64(precision.relativeError)
      .f64(precision.variationError)
      .u8(Number(precision.measuredOn === 'samples'))
    writeMode(body, packed)
    for (const map of [...packed.inputMap, ...packed.outputMap]) body.i32Array(map)
    body.u32(batch?.minimum ?? 0)
    if (batch) writeMode(body, batch)
  })
}

export function readManifest(core: Core, bytes: Uint8Array): Manifest {
  const envelope = unseal(core, bytes, 'inference manifest')
  const body: ByteReader = envelope.body
  const ring = readRing(body)
  checkUsableRing(body, ring)
  checkSecurity(ring)
  const failureBits = body.u16()
  const keyElements = [...body.i32Array()]
  body.expect(
    envelope.identity.length === ID_BYTES && failureBits >= LEAST_FAILURE_BITS,
    'its header is invalid',
  )
  body.expect(
    fitsKeys(ring, keyElements.length) &&
      keyElements.every((element) => element % 2 === 1 && element < 2 * ring.degree),
    'it asks for invalid keys, or too many',
  )
  const input = {
    shape: readShape(body),
    range: [body.f64(), body.f64()] as const,
    offset: body.f64(),
    scale: body.f64(),
  }
  const output = { shape: readShape(body), activation: ACTIVATIONS[body.u8()], scale: body.f64() }
  const extremes = input.range.map((end) => (end - input.offset) * input.scale)
  body.expect(
    [...extremes, output.scale].every(Number.isFinite) &&
      output.scale > 0 &&
      output.activation !== undefined,
    'its scales are invalid',
  )
  const precision = {
    plainBits: body.u16(),
    maxError: body.f64(),
    relativeError: body.f64(),
    variationError: body.f64(),
    measuredOn: body.u8() ? ('samples' as const) : ('generated inputs' as const),
  }

  const mode = readMode(body, ring)
  body.expect(fitsMessages(ring, mode, mode.plainModuli.length), 'its messages are too large')
  body.expect(
    sizeOf(output.shape) <= mode.outputs.count * ring.degree,
    'its outputs do not fit its replies',
  )
  const packed = {
    ...mode,
    inputMap: readMaps(body, mode.inputs.count, ring.degree, sizeOf(input.shape)),
    outputMap: readMaps(body, mode.outputs.count, ring.degree, sizeOf(output.shape)),
  }
  const minimum = body.u32()
  const batch = minimum > 0 ? { ...readMode(body, ring), minimum } : null
  body.expect(
    !batch ||
      (batch.inputs.count === sizeOf(input.shape) &&
        batch.outputs.count === sizeOf(output.shape) &&
        fitsMessages(ring, batch, 1)),
    'its batch layout is invalid',
  )
  body.end()
  return {
    serviceId: envelope.identity.slice(),
    ring,
    failureBits,
    keyElements,
    input,
    output,
    precision,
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

function writeMode(
  writer: ByteWriter,
  { plainModuli, inputs, outputs, noiseBudget, replyBits }: Mode,
): void {
  writer.i32Array(Int32Array.from(plainModuli)).f64(noiseBudget).u8(replyBits[0]).u8(replyBits[1])
  for (const { count, level } of [inputs, outputs]) writer.u32(count).u8(level)
}

function readMode(reader: ByteReader, ring: RingParameters): Mode {
  const plainModuli = [...reader.i32Array()]
  reader.expect(
    plainModuli.length >= 1 &&
      plainModuli.length <= MAX_MODULI &&
      new Set(plainModuli).size === plainModuli.length &&
      plainModuli.every((prime) => isNttPrime(prime, ring.degree) && !ring.primes.includes(prime)),
    'its plaintext moduli are invalid',
  )
  const readPorts = (): Ports => {
    const [count, level] = [reader.u32(), reader.u8()]
    reader.expect(count >= 1 && level >= 1 && level <= ring.primes.length, 'a level is invalid')
    return { count, level }
  }
  const noiseBudget = reader.f64()
  const replyBits = [reader.u8(), reader.u8()] as const
  reader.expect(
    replyBits.every((bits) => bits >= 1 && bits <= MOST_KEPT_BITS),
    'its replies keep an invalid number of bits',
  )
  return { plainModuli, noiseBudget, replyBits, inputs: readPorts(), outputs: readPorts() }
}

function readShape(reader: ByteReader): number[] {
  const shape = [...reader.i32Array()]
  reader.expect(
    shape.length <= MAX_RANK &&
      shape.every((length) => length >= 1) &&
      sizeOf(shape) <= MAX_ELEMENTS,
    'a shape is invalid',
  )
  return shape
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
