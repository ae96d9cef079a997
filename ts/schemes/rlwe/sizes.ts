// Sizes on the wire, known before any key exists.
import { digitCountAt, type KeptBits, type RingParameters } from '../../analysis/ring-parameters.js'
import { SEED_BYTES } from '../../runtime/random.js'

/** A level above the top one includes special primes. */
export function polynomialBytes(
  { degree, primes, specialPrimes }: RingParameters,
  level: number,
): number {
  return [...primes, ...specialPrimes]
    .slice(0, level)
    .reduce((bytes, prime) => bytes + (degree / 8) * (32 - Math.clz32(prime)), 0)
}

export function ciphertextBytes(ring: RingParameters, level: number, seeded: boolean): number {
  const polynomial = polynomialBytes(ring, level)
  return polynomial + (seeded ? SEED_BYTES : polynomial)
}

export function compressedBytes({ degree }: RingParameters, [body, mask]: KeptBits): number {
  return (degree / 8) * (body + mask)
}

export function switchingKeyBytes(ring: RingParameters, seeded = true): number {
  const bodies =
    digitCountAt(ring, ring.primes.length) * polynomialBytes(ring, Number.POSITIVE_INFINITY)
  return (seeded ? SEED_BYTES : bodies) + bodies
}
