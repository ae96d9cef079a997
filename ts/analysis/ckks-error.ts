// Bounds the values and errors in CKKS slots. docs/noise.md gives the formulas.
import { logQuantile } from './noise-tail.js'
import { productOf } from './primes.js'
import { encryptionNoise, keySwitchingNoise, type NoiseTerm, roundingNoise } from './ring-noise.js'
import type { RingParameters } from './ring-parameters.js'

/** The modulus and scale of ciphertexts that a given number of products led to. */
export interface Stage {
  readonly level: number
  /** The last stage's, squared and divided by the primes between the two. */
  readonly scale: number
}

/** Holds for every slot. */
export interface Estimate {
  /** The true value's magnitude is at most this. */
  readonly magnitude: number
  /** The decrypted value is at most this far from it. */
  readonly error: number
}

/** The failure probability is shared among up to 2^this additions of noise. */
const NOISE_SOURCE_BITS = 24
/** Doubles' relative error in encoding and decoding a vector, and in one rescaling's scale. */
export const TRANSFORM_ERROR = 2 ** -46
export const SCALE_ERROR = 2 ** -51

export class CkksErrorModel {
  readonly #ring: RingParameters
  readonly #surprise: number
  readonly #tails = new Map<string, number>()

  constructor(ring: RingParameters, failureBits: number) {
    this.#ring = ring
    this.#surprise = (failureBits + NOISE_SOURCE_BITS) * Math.LN2 + Math.log(ring.degree / 2)
  }

  /** The greatest value that the modulus holds. No coefficient is larger than the largest slot. */
  capacity({ level, scale }: Stage): number {
    return productOf(this.#ring.primes.slice(0, level)) / 2 / scale
  }

  /** Each coefficient is rounded by up to 1/2, in a way that follows from the values. */
  encoded(magnitude: number, { scale }: Stage): Estimate {
    return { magnitude, error: this.#ring.degree / 2 / scale + magnitude * TRANSFORM_ERROR }
  }

  encrypted(magnitude: number, stage: Stage, key: 'secret' | 'public'): Estimate {
    const noise = encryptionNoise(this.#ring.degree, key)
    return this.#withNoise(this.encoded(magnitude, stage), [noise], stage.scale)
  }

  add(x: Estimate, y: Estimate): Estimate {
    return { magnitude: x.magnitude + y.magnitude, error: x.error + y.error }
  }

  /** The product before any rescaling. */
  multiply(x: Estimate, y: Estimate): Estimate {
    const magnitude = x.magnitude * y.magnitude
    const error = x.magnitude * y.error + y.magnitude * x.error + x.error * y.error
    return { magnitude, error: error + magnitude * SCALE_ERROR }
  }

  switchKey(x: Estimate, level: number, scale: number): Estimate {
    return this.#withNoise(x, keySwitchingNoise(this.#ring, level), scale)
  }

  rescale(x: Estimate, to: Stage): Estimate {
    return this.#withNoise(x, [roundingNoise(this.#ring.degree)], to.scale)
  }

  /** Of two ciphertexts, relinearized and rescaled. */
  product(x: Estimate, y: Estimate, from: Stage, to: Stage): Estimate {
    return this.rescale(this.switchKey(this.multiply(x, y), from.level, from.scale ** 2), to)
  }

  /** The most that these terms add to a slot, at a scale of 1. */
  slotBound(terms: readonly NoiseTerm[]): number {
    return terms.reduce((sum, each) => sum + each.deviation * this.#tail(each), 0)
  }

  #withNoise({ magnitude, error }: Estimate, terms: readonly NoiseTerm[], scale: number): Estimate {
    return { magnitude, error: error + this.slotBound(terms) / scale }
  }

  /** A slot is the value at one root, with n times a coefficient's variance. */
  #tail(shape: NoiseTerm): number {
    const key = `${shape.secretPower},${shape.factors}`
    const { degree } = this.#ring
    const tail =
      this.#tails.get(key) ??
      Math.sqrt(degree) * Math.exp(logQuantile(shape, degree, this.#surprise) / 2)
    this.#tails.set(key, tail)
    return tail
  }
}
