// The noise that every ring scheme's operations add to the phase, as whole numbers.
import type { NoiseShape } from './noise-moments.js'
import { PRIME_BITS, productOf } from './primes.js'
import type { RingParameters } from './ring-parameters.js'
import { SECRET_VARIANCE } from './secret-bound.js'

export interface NoiseTerm extends NoiseShape {
  /** Of a coefficient, as if all the factors were independent. */
  readonly deviation: number
}

const ERROR_VARIANCE = 10.5
export const ROUNDING_VARIANCE = 1 / 12

export function term(deviation: number, secretPower: number, factors: number): NoiseTerm {
  return { deviation, secretPower, factors, repeats: 0 }
}

/**
 * The variance of a + b * s, for a and b with independent coefficients of variance 1. A joint secret
 * counts as `parties` times one bounded secret, which by Minkowski's inequality covers every moment.
 */
export function phaseVariance(degree: number, parties = 1): number {
  return 1 + degree * SECRET_VARIANCE * parties ** 2
}

/** e * u, and e0 + e1 * s. Only the second shares its secret with the products that follow. */
export function publicEncryptionParts(degree: number, parties = 1): NoiseTerm[] {
  return [
    term(Math.sqrt(parties * ERROR_VARIANCE * degree * SECRET_VARIANCE), 0, 2),
    term(Math.sqrt(ERROR_VARIANCE * phaseVariance(degree, parties)), 1, 1),
  ]
}

/**
 * With the public key, e * u has the heavier tail and speaks for both parts. That holds only until
 * the noise is multiplied by the secret, so BFV takes the parts.
 */
export function encryptionNoise(degree: number, key: 'secret' | 'public'): NoiseTerm {
  if (key === 'secret') return term(Math.sqrt(ERROR_VARIANCE), 0, 1)
  return term(Math.sqrt(ERROR_VARIANCE * (2 * phaseVariance(degree) - 1)), 0, 2)
}

/** r0 + r1 * s, where each r is the sum of `count` rounding errors. */
export function roundingNoise(degree: number, count = 1, parties = 1): NoiseTerm {
  return term(Math.sqrt(count * ROUNDING_VARIANCE * phaseVariance(degree, parties)), 1, 1)
}

/** The digits times the key's errors, over P, and the rounding of that division. */
export function keySwitchingNoise(
  ring: RingParameters,
  level: number,
  relinearizes = false,
): NoiseTerm[] {
  const { degree, primes, specialPrimes, primesPerGroup, digitsPerGroup, parties = 1 } = ring
  const special = productOf(specialPrimes)
  let digitsNorm = 0
  for (let first = 0; first < level; first += primesPerGroup) {
    const group = primes.slice(first, Math.min(first + primesPerGroup, level))
    const width =
      digitsPerGroup > 1 ? 2 ** Math.ceil(PRIME_BITS / digitsPerGroup) : productOf(group)
    digitsNorm = Math.hypot(
      digitsNorm,
      (width / special) * Math.sqrt(group.length * digitsPerGroup),
    )
  }
  const deviation = digitsNorm * Math.sqrt(ROUNDING_VARIANCE * degree * parties * ERROR_VARIANCE)
  const terms = [term(deviation, 0, 2), roundingNoise(degree, specialPrimes.length, parties)]
  if (!relinearizes || parties === 1) return terms
  // A joint key's error also has s * e0 + u * e1, where u is bounded like s.
  return [...terms, term(2 * deviation * Math.sqrt(phaseVariance(degree, parties)), 1, 2)]
}
