// Predicts BFV's invariant noise: t * phase / Q minus the plaintext. docs/noise.md gives the
// formulas and their assumptions.
import { jointNoiseLimit } from './flooding.js'
import type { NoiseShape } from './noise-moments.js'
import { tailFactor } from './noise-tail.js'
import { productOf } from './primes.js'
import {
  encryptionNoise,
  keySwitchingNoise,
  type NoiseTerm,
  phaseVariance,
  publicEncryptionParts,
  ROUNDING_VARIANCE,
  roundingNoise,
  term,
} from './ring-noise.js'
import {
  auxiliaryPrimesOf,
  type KeptBits,
  MOST_KEPT_BITS,
  type RingParameters,
} from './ring-parameters.js'
import { SECRET_VARIANCE } from './secret-bound.js'

/** A sum of terms that may be correlated in any way. */
export interface Noise {
  readonly terms: readonly NoiseTerm[]
  /** The longest chain of ciphertext products behind it. */
  readonly depth: number
}

export const MAX_NOISE_TERMS = 4
/** Decryption is right up to 1/2, and refuses above 1/4 so that it notices wrapped noise. */
export const NOISE_LIMIT = 0.25

/** Covers the product of the two operands' noises, which is below 1% of the other terms. */
const SECOND_ORDER_MARGIN = 1.01
const MAX_CACHED_TAILS = 4096

function sameShape(left: NoiseShape, right: NoiseShape): boolean {
  return (
    left.secretPower === right.secretPower &&
    left.factors === right.factors &&
    left.repeats === right.repeats
  )
}

type Join = (left: number, right: number) => number
/** Holds for any correlation. */
const addDeviations: Join = (left, right) => left + right

/** One term for each shape. A batch plan adds millions, so they are changed in place. */
class TermSum {
  readonly terms: { -readonly [Field in keyof NoiseTerm]: number }[] = []

  add(shape: NoiseShape, deviation: number, join: Join = addDeviations): void {
    for (const known of this.terms) {
      if (!sameShape(known, shape)) continue
      known.deviation = join(known.deviation, deviation)
      return
    }
    if (deviation > 0) this.terms.push({ ...shape, deviation })
  }
}

export class BfvNoiseModel {
  readonly #ring: RingParameters
  readonly #plainModulus: number
  readonly #failureBits: number
  readonly #parties: number
  readonly #limit: number
  readonly #phaseVariance: number
  /** A plan asks for millions of bounds on a few hundred shapes. */
  readonly #tails = new Map<number, number>()
  /**
   * The rounding of Q * m / t follows from m, so a plaintext that resembles m can line it all up in
   * one coefficient: sqrt(n) / 2 times that plaintext's norm. Every tail factor is above 8.
   */
  readonly #scalingError: number

  constructor(ring: RingParameters, plainModulus: number, failureBits: number) {
    this.#ring = ring
    this.#plainModulus = plainModulus
    this.#failureBits = failureBits
    this.#parties = ring.parties ?? 1
    this.#limit = ring.parties ? jointNoiseLimit(ring.degree, ring.parties) : NOISE_LIMIT
    this.#phaseVariance = phaseVariance(ring.degree, this.#parties)
    this.#scalingError = Math.sqrt(ring.degree) / 16
  }

  /** Bits by which the noise may still grow; negative if decryption isn't safe, or a joint one private. */
  budget(noise: Noise): number {
    const bound = noise.terms.reduce((sum, each) => sum + this.#bound(each), 0)
    // A ciphertext such as x * 0 has no noise, but no more room than its modulus gives.
    return Math.log2(this.#limit / Math.max(bound, 1 / productOf(this.#ring.primes)))
  }

  secretEncryption(level: number): Noise {
    return this.#encryption([encryptionNoise(this.#ring.degree, 'secret')], level)
  }

  publicEncryption(level: number): Noise {
    return this.#encryption(publicEncryptionParts(this.#ring.degree, this.#parties), level)
  }

  add(x: Noise, y: Noise): Noise {
    return this.#collect([...x.terms, ...y.terms], Math.max(x.depth, y.depth))
  }

  addPlain(x: Noise, level: number): Noise {
    return this.#collect([...x.terms, term(this.#unit(level) * this.#scalingError, 0, 1)], x.depth)
  }

  /** The sum of sources[i] times a plaintext whose canonical norm is norms[i]. */
  weightedSum(sources: readonly Noise[], norms: ArrayLike<number>): Noise {
    const sum = new TermSum()
    for (let i = 0; i < sources.length; i++) {
      for (const each of sources[i].terms) sum.add(each, each.deviation * norms[i])
    }
    return this.#collect(sum.terms, deepest(sources.filter((_, i) => norms[i] > 0)))
  }

  /** The sum of the sources, each times its own plaintext with coefficients uniform modulo t. */
  randomlyWeightedSum(sources: readonly Noise[]): Noise {
    const growth = this.#plainModulus * Math.sqrt(this.#ring.degree * ROUNDING_VARIANCE)
    const sum = new TermSum()
    for (const each of sources.flatMap((source) => source.terms)) {
      sum.add({ ...each, factors: each.factors + 1 }, each.deviation * growth, Math.hypot)
    }
    return this.#collect(sum.terms, deepest(sources))
  }

  /**
   * With relinearization. Each operand's noise is multiplied by t / Q times the other's phase.
   * If their depths differ, `shallowerNorm` may give the greatest magnitude of the shallower one's
   * c0 / Q and c1 / Q at any root. Without it, the prediction must allow for the rarest of them.
   */
  multiply(x: Noise, y: Noise, level: number, shallowerNorm?: number): Noise {
    const t = this.#plainModulus
    const grow = (terms: readonly NoiseTerm[], own: Noise, other: Noise): NoiseTerm[] => {
      // A shallower operand may be one that this noise was multiplied by before, as in y = y * x.
      const mayRecur = other.depth < own.depth
      return mayRecur && shallowerNorm !== undefined
        ? this.#timesKnownPhase(terms, shallowerNorm)
        : this.#timesRandomPhase(terms, mayRecur)
    }
    const auxiliaryUnit = t / productOf(auxiliaryPrimesOf(this.#ring).slice(0, level))
    const switchedY = [...y.terms, this.#rounding(auxiliaryUnit)]
    // Dividing by B rounds three components, with an error from each of its primes.
    const division = Math.sqrt(level * ROUNDING_VARIANCE) * this.#phaseVariance * this.#unit(level)
    return this.#collect(
      [
        ...grow(x.terms, x, y),
        ...grow(switchedY, y, x),
        term(division, 2, 1),
        ...this.#keySwitching(level, true),
      ],
      Math.max(x.depth, y.depth) + 1,
    )
  }

  rotate(x: Noise, level: number): Noise {
    return this.#collect([...x.terms, ...this.#keySwitching(level)], x.depth)
  }

  switchModulus(x: Noise, newLevel: number): Noise {
    // A joint decryption rerandomizes at the last level, so each level must have room for that.
    const room = this.#parties > 1 ? this.publicEncryption(newLevel).terms : []
    return this.#collect([...x.terms, ...room, this.#rounding(this.#unit(newLevel))], x.depth)
  }

  /**
   * The fewest bits with which a ciphertext still decrypts, once it is expanded to `level` again.
   * Cutting c0 adds a bounded error. Cutting c1 and expanding both add a fifth term of noise.
   */
  fewestBits(x: Noise, level: number): KeptBits | undefined {
    const t = this.#plainModulus
    const room = NOISE_LIMIT * (1 - 2 ** -this.budget(x))
    let best: KeptBits | undefined
    for (let maskBits = 1; maskBits <= MOST_KEPT_BITS; maskBits++) {
      // c0 never needs fewer bits than t has, so no longer c1 can pay.
      if (best && maskBits + Math.log2(t) > best[0] + best[1]) break
      const left = room - this.#bound(this.#rounding(t / 2 ** maskBits + this.#unit(level)))
      const bodyBits = Math.ceil(Math.log2(t / 2 / left))
      if (!(left > 0 && bodyBits <= MOST_KEPT_BITS)) continue
      if (!best || bodyBits + maskBits < best[0] + best[1]) best = [bodyBits, maskBits]
    }
    return best
  }

  /** The invariant noise of an error of 1. */
  #unit(level: number): number {
    return this.#plainModulus / productOf(this.#ring.primes.slice(0, level))
  }

  #encryption([first, ...others]: readonly NoiseTerm[], level: number): Noise {
    const errors = [{ ...first, deviation: first.deviation + this.#scalingError }, ...others]
    const unit = this.#unit(level)
    return { terms: errors.map((each) => scaled(each, unit)), depth: 0 }
  }

  #timesRandomPhase(terms: readonly NoiseTerm[], mayRecur: boolean): NoiseTerm[] {
    const phase = Math.sqrt(this.#ring.degree * ROUNDING_VARIANCE * this.#phaseVariance)
    const growth = SECOND_ORDER_MARGIN * this.#plainModulus * phase
    return terms.map(({ deviation, secretPower, factors, repeats }) => {
      // A term's first mask is the one that later operands may repeat.
      const isRepeat = Number(mayRecur || repeats === 0)
      return {
        deviation: deviation * growth,
        secretPower: secretPower + 1,
        factors: factors + 1 - isRepeat,
        repeats: repeats + isRepeat,
      }
    })
  }

  /** At every root, |c0 + c1 * s| / Q is at most norm * (1 + |s|), so only the secret is random. */
  #timesKnownPhase(terms: readonly NoiseTerm[], norm: number): NoiseTerm[] {
    const phase = norm * (1 + this.#parties * Math.sqrt(this.#ring.degree * SECRET_VARIANCE))
    const growth = SECOND_ORDER_MARGIN * this.#plainModulus * phase
    return terms.map((each) => ({ ...scaled(each, growth), secretPower: each.secretPower + 1 }))
  }

  #rounding(unit: number): NoiseTerm {
    return scaled(roundingNoise(this.#ring.degree, 1, this.#parties), unit)
  }

  #keySwitching(level: number, relinearizes = false): NoiseTerm[] {
    return keySwitchingNoise(this.#ring, level, relinearizes).map((each) =>
      scaled(each, this.#unit(level)),
    )
  }

  #bound(each: NoiseTerm): number {
    // Each count is below 2^16.
    const key = (each.secretPower * 2 ** 16 + each.factors) * 2 ** 16 + each.repeats
    let tail = this.#tails.get(key)
    if (tail === undefined) {
      tail = tailFactor(each, this.#ring.degree, this.#failureBits + Math.log2(MAX_NOISE_TERMS))
      if (this.#tails.size < MAX_CACHED_TAILS) this.#tails.set(key, tail)
    }
    return each.deviation * tail
  }

  /** Joins terms of one shape, and then the two smallest under a shape that covers both. */
  #collect(all: readonly NoiseTerm[], depth: number): Noise {
    const sum = new TermSum()
    for (const each of all) sum.add(each, each.deviation)
    const { terms } = sum
    while (terms.length > MAX_NOISE_TERMS) {
      terms.sort((left, right) => this.#bound(right) - this.#bound(left))
      const [x, y] = terms.splice(-2)
      const covering = {
        secretPower: Math.max(x.secretPower, y.secretPower),
        factors: Math.max(x.factors, y.factors),
        repeats: Math.max(x.repeats, y.repeats),
      }
      sum.add(covering, x.deviation + y.deviation)
    }
    return { terms, depth }
  }
}

function deepest(sources: readonly Noise[]): number {
  return sources.reduce((depth, source) => Math.max(depth, source.depth), 0)
}

function scaled(noise: NoiseTerm, factor: number): NoiseTerm {
  return { ...noise, deviation: noise.deviation * factor }
}
