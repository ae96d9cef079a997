/** The widest ciphertext prime, so that four times a residue fits a 32-bit lane. */
export const PRIME_BITS = 30
export const MODULUS_LIMIT = 2 ** PRIME_BITS
/** Wider integers cross into the core as rows of words with this many bits. */
export const LIMB_BITS = 30

/** No composite below 2^64 passes Miller and Rabin's test for all of these. */
const WITNESSES = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37]

/** In variable time. */
export function powerModulo(base: bigint, exponent: bigint, modulus: bigint): bigint {
  let result = 1n
  for (const bit of exponent.toString(2)) {
    result = (result * result * (bit === '1' ? base : 1n)) % modulus
  }
  return result
}

/** For safe integers. */
export function isPrime(value: number): boolean {
  if (value < 2) return false
  const divisor = WITNESSES.find((prime) => value % prime === 0)
  if (divisor !== undefined) return value === divisor
  const modulus = BigInt(value)
  return WITNESSES.every((witness) => {
    // Modulo a prime, taking square roots of 1 gives 1 until it gives -1.
    let exponent = modulus - 1n
    while (exponent % 2n === 0n) exponent /= 2n
    let power = powerModulo(BigInt(witness), exponent, modulus)
    if (power === 1n) return true
    for (; exponent < modulus - 1n; exponent *= 2n, power = (power * power) % modulus) {
      if (power === modulus - 1n) return true
    }
    return false
  })
}

/** Whether x^degree + 1 splits into linear factors modulo `value`, as transforms and slots need. */
export function splitsRing(value: number, degree: number): boolean {
  return value % (2 * degree) === 1 && isPrime(value)
}

/** The same, and narrow enough for the SIMD kernels. */
export function isNttPrime(value: number, degree: number): boolean {
  return value < MODULUS_LIMIT && splitsRing(value, degree)
}

/** The core transforms faster modulo primes that are 1 modulo this. */
const QUICK_STEP = 2 ** 16
/** Below this, they are too far apart to choose from. */
const LEAST_QUICK_PRIME = 2 ** 23

/** NTT primes below `limit`, falling: only the quick ones, until those get sparse. */
export function* nttPrimesBelow(limit: number, degree: number): Generator<number, void> {
  const step = 2 * degree
  for (let value = Math.ceil((limit - 1) / step - 1) * step + 1; value > step; value -= step) {
    const isQuick = value % QUICK_STEP === 1
    if ((isQuick || value < LEAST_QUICK_PRIME) && isNttPrime(value, degree)) yield value
  }
}

/** The primes above `limit` and below `end` that split the ring, rising. */
export function* nttPrimesAbove(
  limit: number,
  degree: number,
  end: number = MODULUS_LIMIT,
): Generator<number, void> {
  const step = 2 * degree
  for (let value = Math.floor((limit - 1) / step + 1) * step + 1; value < end; value += step) {
    if (splitsRing(value, degree)) yield value
  }
}

/** The first `count` primes that are wanted, or all of them if there are fewer. */
export function takePrimes(
  primes: Iterable<number>,
  count: number,
  isWanted: (prime: number) => boolean = () => true,
): number[] {
  const taken: number[] = []
  for (const prime of primes) {
    if (taken.length === count) break
    if (isWanted(prime)) taken.push(prime)
  }
  return taken
}

export function exactProductOf(primes: readonly number[]): bigint {
  return primes.reduce((product, prime) => product * BigInt(prime), 1n)
}

/** The sum of each residue times its prime's entry is the integer, modulo the primes' product. */
export function crtBasisOf(primes: readonly number[]): bigint[] {
  const product = exactProductOf(primes)
  return primes
    .map(BigInt)
    .map((prime) => (product / prime) * powerModulo(product / prime, prime - 2n, prime))
}

/** Rounded to a double; the largest secure modulus, 2^868, is well within range. */
export function productOf(primes: readonly number[]): number {
  return primes.reduce((product, prime) => product * prime, 1)
}

/** In [-floor(m / 2), floor((m - 1) / 2)]. It is exact for any whole double, however large. */
export function centredResidue(value: number, modulus: number): number {
  const residue = ((value % modulus) + modulus) % modulus
  return 2 * residue >= modulus ? residue - modulus : residue
}
