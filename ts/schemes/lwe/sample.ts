import {
  type Approximation,
  checkApproximation,
  droppableBits,
  METHODS,
} from '../../analysis/lwe/approximation.js'
import { maskCode } from '../../analysis/lwe/core-fields.js'
import { GswNoise } from '../../analysis/lwe/gsw-noise.js'
import { DEFAULT_FAILURE_BITS } from '../../analysis/security.js'
import { invalidArgument } from '../../runtime/arguments.js'
import type { ByteReader, ByteWriter } from '../../runtime/bytes.js'
import type { Frame } from '../../runtime/core.js'
import type { PackedSample } from '../../runtime/core-exports.js'
import { CipherloomError } from '../../runtime/errors.js'
import type { SecretSeed } from '../keys/secret-seed.js'
import type { Setting } from './setting.js'

/** A packed LWE sample: a whole LP ciphertext, or the row of a GSW one that decryption reads. */
export interface Sample {
  readonly bytes: Uint8Array
  /** The values that it holds, each at most `maxValue`. */
  readonly count: number
  readonly maxValue: number
  readonly approximation: Required<Approximation>
  /** GSW's, with the approximation's. An LP ciphertext is always fresh. */
  readonly noise?: GswNoise
}

type Prediction = Pick<Sample, 'approximation' | 'noise'>

function errorBound(
  setting: Setting,
  { approximation, noise }: Prediction,
  failureBits: number,
): number {
  return noise ? noise.bound(failureBits) : setting.lpErrorBound(approximation, failureBits)
}

export function checkDecryptable<Checked extends Prediction>(
  setting: Setting,
  sample: Checked,
  advice: string,
): Checked {
  const { step, failureBits } = setting.parameters
  if (failureBits === 0 || errorBound(setting, sample, failureBits) < Math.floor(step / 2))
    return sample
  throw new CipherloomError(
    'NOISE_BUDGET_EXCEEDED',
    `A ciphertext could decrypt wrongly more often than once in 2^${failureBits}. ${advice}, or lower failureBits.`,
  )
}

function packed(setting: Setting, frame: Frame, sample: Sample): PackedSample {
  const { bytes, count, approximation } = sample
  return [
    setting.lattice(frame),
    frame.copyIn(bytes),
    bytes.length,
    count,
    ...maskCode(approximation),
  ]
}

export function checkExact(sample: Sample): Sample {
  if (sample.approximation.method === 'exact') return sample
  throw invalidArgument(
    'A compressed ciphertext can only be decrypted. Compress the final result, once.',
  )
}

export function compressSample(setting: Setting, sample: Sample, given: Approximation): Sample {
  const approximation = checkApproximation(given, setting.parameters.q)
  const { bytes, count } = checkExact(sample)
  const code = maskCode(approximation)
  const compressed = setting.computeSample((frame, out, lattice) =>
    frame.wasm.lwe_compress(out, lattice, frame.copyIn(bytes), count, ...code),
  )
  // A computed mask needn't be uniform: doubling it clears its low bits. So it is measured.
  const norm = setting.core.call((frame) =>
    frame.wasm.lwe_compression_norm(setting.lattice(frame), frame.copyIn(bytes), ...code),
  )
  const noise = sample.noise?.plus(GswNoise.untraced(setting.parameters.sigma * norm))
  return checkDecryptable(
    setting,
    { ...sample, bytes: compressed, approximation, noise },
    'Drop fewer bits',
  )
}

/** The nearest values, and how far each phase lies from its own. */
export function decryptSample(
  setting: Setting,
  secret: SecretSeed,
  sample: Sample,
  part: 'values' | 'errors',
): number[] {
  const { step, maxValue, failureBits } = setting.parameters
  const { count } = sample
  const limit = errorBound(setting, sample, Math.max(failureBits, DEFAULT_FAILURE_BITS))
  const result = setting.core.call((frame) => {
    const out = frame.allocate(16 * count, 'secret')
    const worst = frame.wasm.lwe_decrypt(
      out,
      secret.handle(frame),
      step,
      maxValue,
      ...packed(setting, frame, sample),
    )
    const isImpossible =
      worst > Math.min(limit, step / 2) || frame.doubles(out, 1)[0] > sample.maxValue
    if (failureBits > 0 && isImpossible) return undefined
    return Array.from(frame.doubles(part === 'values' ? out : out + 8 * count, count))
  })
  if (result) return result
  throw secret.retireAfterFailure()
}

export function writeSample(body: ByteWriter, sample: Sample): void {
  const [method, droppedBits] = maskCode(sample.approximation)
  body.u8(method).u8(droppedBits).u16(sample.count)
  if (sample.noise) body.u16(sample.maxValue).f64(sample.noise.deviation)
  body.block(sample.bytes)
}

export function readSample(setting: Setting, body: ByteReader): Sample {
  const { scheme, n, q, columns, maxValue: largest } = setting.parameters
  const [method, droppedBits, count] = [METHODS[body.u8()], body.u8(), body.u16()]
  const isCode =
    method === 'exact' ? droppedBits === 0 : droppedBits > 0 && droppedBits <= droppableBits(q)
  body.expect(method !== undefined && isCode, 'its approximation is unknown')
  const [maxValue, deviation] = scheme === 'gsw' ? [body.u16(), body.f64()] : [1, 1]
  body.expect(
    count > 0 && count <= columns && maxValue > 0 && maxValue <= largest,
    'its size is out of range',
  )
  body.expect(deviation > 0 && Number.isFinite(deviation), 'its noise is out of range')
  const bytes = body.block()
  body.expect(bytes.length <= setting.packedBytes(n + count), 'it is too long')
  const sample = {
    bytes: bytes.slice(),
    count,
    maxValue,
    approximation: { method, droppedBits },
    noise: scheme === 'gsw' ? GswNoise.untraced(deviation) : undefined,
  }
  const length = setting.core.call((frame) =>
    frame.wasm.lwe_sample_bytes(...packed(setting, frame, sample)),
  )
  body.expect(length === sample.bytes.length, 'its codes have the wrong length')
  return checkDecryptable(setting, sample, 'Have it made with less noise')
}
