import { exactProductOf, MODULUS_LIMIT, nttPrimesBelow, PRIME_BITS, takePrimes } from './primes.js'

/** All that keys depend on. A ciphertext at level l uses the first l primes. */
export interface RingParameters {
  readonly degree: number
  readonly primes: readonly number[]
  /** Only keys use these; dividing by them shrinks the noise of key switching. */
  readonly specialPrimes: readonly number[]
  /** Key switching splits a polynomial into groups of this many primes. */
  readonly primesPerGroup: number
  /** Above 1, each group is one prime, and its residue is cut into this many bit fields. */
  readonly digitsPerGroup: number
  /** Of a joint key, whose secret is the sum of theirs. Absent for one holder. */
  readonly parties?: number
}

export interface RingShape {
  readonly degree: number
  /** The product of all primes stays below 2^modulusBits. */
  readonly modulusBits: number
  /** Special primes included. */
  readonly primeCount: number
  readonly specialCount: number
  readonly primesPerGroup: number
  readonly digitsPerGroup: number
  readonly parties?: number
}

const NARROWEST_PRIME_BITS = 26.5
/** One more prime is worth its cost only if it adds more than this to the modulus. */
const NEGLIGIBLE_BITS = 10

/** How many primes make good use of a modulus of this length. */
export function primeCountFor(modulusBits: number): number {
  const wide = Math.floor(modulusBits / PRIME_BITS)
  const unused = modulusBits - wide * PRIME_BITS
  const fitsNarrower = modulusBits / (wide + 1) >= NARROWEST_PRIME_BITS
  return Math.max(1, unused > NEGLIGIBLE_BITS && fitsNarrower ? wide + 1 : wide)
}

/**
 * A shape for general use, in which a key switch adds about as much noise as one product leaves.
 * Short moduli have no prime to spare for key switching, and use smaller digits instead.
 */
export function balancedShape(degree: number, modulusBits: number, primeCount: number): RingShape {
  const specialCount = primeCount <= 4 ? 0 : Math.round(primeCount / 6)
  const digitsPerGroup = Math.max(1, 4 - primeCount)
  return {
    degree,
    modulusBits,
    primeCount,
    specialCount,
    primesPerGroup: specialCount + 1,
    digitsPerGroup,
  }
}

/**
 * The widest primes that fit the shape and divide none of the plaintext moduli. By default none is
 * special, and each is one digit.
 */
export function chooseRing(
  shape: Partial<RingShape> & Pick<RingShape, 'degree' | 'modulusBits' | 'primeCount'>,
  plainModuli: readonly number[],
): RingParameters {
  const { degree, primeCount, primesPerGroup = 1, digitsPerGroup = 1, parties } = shape
  const limit = Math.min(MODULUS_LIMIT, 2 ** (shape.modulusBits / primeCount))
  const all = takePrimes(nttPrimesBelow(limit, degree), primeCount, (prime) =>
    plainModuli.every((modulus) => modulus % prime !== 0),
  )
  const level = primeCount - (shape.specialCount ?? 0)
  return {
    degree,
    primes: all.slice(0, level),
    specialPrimes: all.slice(level),
    primesPerGroup,
    digitsPerGroup,
    ...(parties && { parties }),
  }
}

/** For ciphertexts whose keys are never switched. */
export function bareRing(degree: number, primes: readonly number[]): RingParameters {
  return { degree, primes, specialPrimes: [], primesPerGroup: 1, digitsPerGroup: 1 }
}

/** The length of the product of these primes. */
export function bitLengthOf(primes: readonly number[]): number {
  return exactProductOf(primes).toString(2).length
}

/** The length of the whole modulus, on which security depends. */
export function modulusBitsOf(ring: RingParameters): number {
  return bitLengthOf([...ring.primes, ...ring.specialPrimes])
}

export function digitCountAt(ring: RingParameters, level: number): number {
  return Math.ceil(level / ring.primesPerGroup) * ring.digitsPerGroup
}

const auxiliaryCache = new WeakMap<RingParameters, readonly number[]>()

/** A second base, as long as the first, for the intermediate values of a BFV product. */
export function auxiliaryPrimesOf(ring: RingParameters): readonly number[] {
  const primes =
    auxiliaryCache.get(ring) ??
    takePrimes(
      nttPrimesBelow(MODULUS_LIMIT, ring.degree),
      ring.primes.length,
      (prime) => !ring.primes.includes(prime),
    )
  auxiliaryCache.set(ring, primes)
  return primes
}

/** How many leading bits of each coefficient of c0, and of c1, a finished ciphertext keeps. */
export type KeptBits = readonly [number, number]
export const MOST_KEPT_BITS = 120

/** What `keptBitsFor` lets the cut of c0, and that of c1, add to the noise, in plaintext steps. */
export const CUT_SHARE = 1 / 32

/** `maskCut` bounds a coefficient of the secret times c1's errors, in units of the last kept bit. */
export function keptBitsFor(plainModulus: number, maskCut: number): KeptBits {
  const keep = (error: number): number => Math.ceil(Math.log2((plainModulus * error) / CUT_SHARE))
  return [keep(1 / 2), keep(maskCut)]
}
