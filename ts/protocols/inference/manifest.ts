// What a model's server tells its clients.
import type { ByteReader, ByteWriter } from '../../runtime/bytes.js'
import type { Core } from '../../runtime/core.js'
import { sizeOf } from '../../runtime/shape.js'
import { seal, unseal } from '../../runtime/wire.js'
import { type Contract, readContract, writeContract } from '../evaluation/contract.js'
import type { Plan, Precision } from './types.js'

const ACTIVATIONS = ['none', 'softmax', 'logSoftmax'] as const
/** The first stands for a hidden model, whose errors would tell about its weights. */
const MEASURED_ON = [undefined, 'generated inputs', 'samples'] as const
const MAX_RANK = 16

export interface MeasuredPrecision extends Precision {
  readonly variationError: number
  readonly measuredOn: NonNullable<(typeof MEASURED_ON)[number]>
}

/** An output is its decrypted value divided by the scale. */
export interface OutputCoding {
  readonly shape: readonly number[]
  readonly activation: (typeof ACTIVATIONS)[number]
  readonly scale: number
}

export interface Manifest extends Contract {
  /** The client encrypts (x - offset) * scale, rounded in BFV. */
  readonly input: Plan['input'] & { readonly offset: number; readonly scale: number }
  readonly output: OutputCoding
  readonly precision: MeasuredPrecision | null
}

export function writeManifest(core: Core, manifest: Manifest): Uint8Array {
  const { input, output, precision } = manifest
  return seal(core, 'inference manifest', manifest.serviceId, (body) => {
    writeContract(body, manifest)
    body.i32Array(Int32Array.from(input.shape))
    for (const value of [...input.range, input.offset, input.scale]) body.f64(value)
    writeOutput(body, output)
    body.u8(MEASURED_ON.indexOf(precision?.measuredOn))
    if (!precision) return
    body.u16(precision.plainBits ?? 0).f64(precision.maxError)
    body.f64(precision.relativeError).f64(precision.variationError)
  })
}

export function readManifest(core: Core, bytes: Uint8Array): Manifest {
  const envelope = unseal(core, bytes, 'inference manifest')
  const contract = readContract(envelope)
  const body: ByteReader = envelope.body
  const input = {
    shape: readShape(body),
    range: [body.f64(), body.f64()] as const,
    offset: body.f64(),
    scale: body.f64(),
  }
  const output = readOutput(body)
  body.expect(
    sizeOf(input.shape) === contract.inputSize && sizeOf(output.shape) === contract.outputSize,
    'a shape is invalid',
  )
  body.expect(
    input.range.every((end) => Number.isFinite((end - input.offset) * input.scale)),
    'its scales are invalid',
  )
  const measuredOn = MEASURED_ON[body.u8()]
  const precision = measuredOn && {
    plainBits: body.u16() || null,
    maxError: body.f64(),
    relativeError: body.f64(),
    variationError: body.f64(),
    measuredOn,
  }
  body.end()
  return { ...contract, input, output, precision: precision ?? null }
}

export function writeOutput(body: ByteWriter, { shape, activation, scale }: OutputCoding): void {
  body.i32Array(Int32Array.from(shape)).u8(ACTIVATIONS.indexOf(activation)).f64(scale)
}

export function readOutput(body: ByteReader): OutputCoding {
  const [shape, activation, scale] = [readShape(body), ACTIVATIONS[body.u8()], body.f64()]
  body.expect(activation !== undefined, 'its activation is unknown')
  body.expect(scale > 0 && Number.isFinite(scale), 'its scales are invalid')
  return { shape, activation, scale }
}

export function readShape(body: ByteReader): number[] {
  const shape = body.i32Array()
  body.expect(
    shape.length <= MAX_RANK && shape.every((length) => length >= 1),
    'a shape is invalid',
  )
  return [...shape]
}
