import type { Gadget } from '../../analysis/gadget.js'
import { noiseFields } from '../../analysis/lwe/core-fields.js'
import { noiseDeviation } from '../../analysis/lwe/noise.js'
import { productOf } from '../../analysis/primes.js'
import { type Noise, NoiseModel } from '../../analysis/ring-gsw-noise.js'
import { encryptionNoise } from '../../analysis/ring-noise.js'
import { SECRET_VARIANCE } from '../../analysis/secret-bound.js'
import { ByteWriter } from '../../runtime/bytes.js'
import type { Core } from '../../runtime/core.js'
import { CipherloomError } from '../../runtime/errors.js'
import type { Envelope } from '../../runtime/wire.js'
import { Ring } from '../rlwe/ring.js'
import { parameterMismatch } from '../rlwe/ring-identity.js'
import { type Extent, type Form, magnitudeOf } from './extent.js'
import type { Parameters } from './options.js'

/** How the rows of one form hold a message. */
export interface Layout {
  readonly gadget: Gadget
  readonly rows: number
  readonly maxValue: number
  /** Decryption refuses a coefficient with more noise. */
  readonly noiseLimit: number
}

/** All that is known about a ciphertext without the key. */
export interface Prediction {
  readonly extent: Extent
  readonly noise: Noise
}

/** One context's parameters and core, which its keys and ciphertexts all refer to. */
export class Setting {
  readonly ring: Ring
  readonly noise: NoiseModel
  /** The distribution of secrets and errors, as the core reads it. */
  readonly noiseTable: Float64Array
  readonly matrix: Layout
  readonly vector: Layout
  /** Of ciphertexts. Keys have the ring's, so one key serves every base. */
  readonly identity: Uint8Array

  constructor(core: Core, { ring, gaussian, gadget, maxVectorValue, failureBits }: Parameters) {
    const { degree } = ring
    const sigma = gaussian ? noiseDeviation(gaussian) : encryptionNoise(degree, 'secret').deviation
    this.ring = new Ring(core, ring)
    this.noiseTable = gaussian ? noiseFields(gaussian) : Float64Array.of(0)
    this.noise = new NoiseModel({
      degree,
      gadget,
      secretVariance: gaussian ? sigma ** 2 : SECRET_VARIANCE,
      errorVariance: sigma ** 2,
      failureBits,
    })
    const modulus = productOf(ring.primes)
    this.matrix = {
      gadget,
      rows: 2 * gadget.digits,
      maxValue: (modulus - 1) / 2,
      noiseLimit: Math.floor(modulus / (2 * 2 ** gadget.baseBits + 2)),
    }
    const scaleBits = (BigInt(modulus) / BigInt(2 * maxVectorValue + 1)).toString(2).length - 1
    this.vector = {
      gadget: { baseBits: 0, digits: 1, skippedBits: scaleBits },
      rows: 1,
      maxValue: maxVectorValue,
      // Half of what rounding allows, so that too much noise shows.
      noiseLimit: 2 ** scaleBits / 4,
    }
    const identity = new ByteWriter().bytes(this.ring.identity())
    this.identity = identity.u8(gadget.baseBits).f64(maxVectorValue).finish()
  }

  layout(form: Form): Layout {
    return form === 'vector' ? this.vector : this.matrix
  }

  checkIdentity(envelope: Pick<Envelope, 'kind' | 'identity'>): void {
    const reader = this.ring.checkIdentity(envelope as Envelope)
    const fields = [
      ['base', 2 ** reader.u8(), 2 ** this.matrix.gadget.baseBits],
      ['maxVectorValue', reader.f64(), this.vector.maxValue],
    ] as const
    reader.end()
    for (const [name, theirs, ours] of fields) {
      if (theirs !== ours) throw parameterMismatch(envelope.kind, name, theirs, ours)
    }
  }

  /** The bits by which the noise may still grow. */
  budget({ extent, noise }: Prediction): number {
    return Math.log2(this.layout(extent.form).noiseLimit / this.noise.bound(noise))
  }

  /** Throws unless such a ciphertext would decrypt. `action` starts the message. */
  afford(prediction: Prediction, action: string): Prediction {
    const { extent } = prediction
    const { maxValue } = this.layout(extent.form)
    const isVector = extent.form === 'vector'
    if (magnitudeOf(extent) > maxValue) {
      throw new CipherloomError(
        'OVERFLOW',
        `${action} could give values from ${extent.least} to ${extent.most}, but they must stay within ±${maxValue}. Declare narrower ranges${isVector ? ', or raise maxVectorValue' : ''}.`,
      )
    }
    const budget = this.budget(prediction)
    if (budget >= 0) return prediction
    throw new CipherloomError(
      'NOISE_BUDGET_EXCEEDED',
      `${action} needs ${(Math.ceil(-10 * budget) / 10).toFixed(1)} more bits of room for noise. Multiply by one fresh ciphertext at a time, declare narrower ranges, or use a smaller base${isVector ? ' or maxVectorValue' : ''}.`,
    )
  }
}
