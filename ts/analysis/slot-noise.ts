// What each CKKS operation adds to a slot at a scale of 1, before any moduli are chosen.
import { CkksErrorModel } from './ckks-error.js'
import {
  encryptionNoise,
  keySwitchingNoise,
  type NoiseTerm,
  ROUNDING_VARIANCE,
  roundingNoise,
  term,
} from './ring-noise.js'
import { bareRing, type RingParameters } from './ring-parameters.js'

export interface SlotNoise {
  /** With the secret key. */
  readonly encryption: number
  /** From rounding a vector's coefficients. */
  readonly encoding: number
  /** From rounding one number. */
  readonly scalar: number
  readonly keySwitch: number
  /** From rounding both polynomials of a ciphertext. */
  readonly rescaling: number
  /** From rounding c0 alone. */
  readonly cutting: number
}

/** `keyNoise` is what a key switch adds, as a multiple of what a rescaling does. */
export class SlotNoiseModel {
  readonly degree: number
  readonly #model: CkksErrorModel

  constructor(degree: number, failureBits: number) {
    this.degree = degree
    this.#model = new CkksErrorModel(bareRing(degree, []), failureBits)
  }

  /** Passed only with the failure probability. A vector's rounding isn't random, so takes its worst. */
  bounds(keyNoise: number): SlotNoise {
    const size = (noise: NoiseTerm): number => this.#model.slotBound([noise])
    return { ...this.#random(size, keyNoise), encoding: this.degree / 2, scalar: 1 / 2 }
  }

  /** Of the real part, which has half of the variance at a root unless the error is all real. */
  deviations(keyNoise: number): SlotNoise {
    return {
      ...this.#random(({ deviation }) => deviation * Math.sqrt(this.degree / 2), keyNoise),
      encoding: Math.sqrt(this.degree * ROUNDING_VARIANCE),
      scalar: Math.sqrt(ROUNDING_VARIANCE),
    }
  }

  /** At the top level, where it is largest. */
  keyNoiseOf(ring: RingParameters): number {
    const bound = this.#model.slotBound(keySwitchingNoise(ring, ring.primes.length))
    return bound / this.#model.slotBound([roundingNoise(this.degree)])
  }

  #random(
    size: (noise: NoiseTerm) => number,
    keyNoise: number,
  ): Omit<SlotNoise, 'encoding' | 'scalar'> {
    const rescaling = size(roundingNoise(this.degree))
    return {
      encryption: size(encryptionNoise(this.degree, 'secret')),
      keySwitch: keyNoise * rescaling,
      rescaling,
      cutting: size(term(Math.sqrt(ROUNDING_VARIANCE), 0, 1)),
    }
  }
}
