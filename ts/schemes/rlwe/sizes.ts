// Sizes on the wire, known before any key exists.
import { digitCountAt, type KeptBits, type RingParameters } from '../../analysis/ring-parameters.js'
import { SEED_BYTES } from '../../runtime/random.js'

function polynomialBytes(degree: number, primes: readonly number[]): number {
  return primes.reduce((bytes, prime) => bytes + (degree / 8) * (32 - Math.clz32(prime)), 0)
}

export function ciphertextBytes(ring: RingParameters, level: number, seeded: boolean): number {
  const polynomial = polynomialBytes(ring.degree, ring.primes.slice(0, level))
  return polynomial + (seeded ? SEED_BYTES : polynomial)
}

export function compressedBytes({ degree }: RingParameters, [body, mask]: KeptBits): number {
  return (degree / 8) * (body + mask)
}

export function switchingKeyBytes(ring: RingParameters): number {
  const polynomial = polynomialBytes(ring.degree, [...ring.primes, ...ring.specialPrimes])
  return SEED_BYTES + digitCountAt(ring, ring.primes.length) * polynomial
}
