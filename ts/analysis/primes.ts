/** Every modulus is below this, so that four times a residue fits a 32-bit lane. */
export const MODULUS_LIMIT = 2 ** 30

/** Trial division, which takes microseconds below MODULUS_LIMIT. */
export function isPrime(value: number): boolean {
  if (value < 2 || value % 2 === 0) return value === 2
  for (let divisor = 3; divisor * divisor <= value; divisor += 2) {
    if (value % divisor === 0) return false
  }
  return true
}

/** Whether x^degree + 1 splits into linear factors modulo `value`, as transforms and slots need. */
export function isNttPrime(value: number, degree: number): boolean {
  return value < MODULUS_LIMIT && value % (2 * degree) === 1 && isPrime(value)
}

/** The NTT primes below `limit`, falling. */
export function* nttPrimesBelow(limit: number, degree: number): Generator<number, void> {
  const step = 2 * degree
  for (let value = Math.ceil((limit - 1) / step - 1) * step + 1; value > step; value -= step) {
    if (isNttPrime(value, degree)) yield value
  }
}

/** The NTT primes above `limit`, rising. */
export function* nttPrimesAbove(limit: number, degree: number): Generator<number, void> {
  const step = 2 * degree
  const first = Math.floor((limit - 1) / step + 1) * step + 1
  for (let value = first; value < MODULUS_LIMIT; value += step) {
    if (isNttPrime(value, degree)) yield value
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

/** Rounded to a double; the largest secure modulus, 2^868, is well within range. */
export function productOf(primes: readonly number[]): number {
  return primes.reduce((product, prime) => product * prime, 1)
}

/** In [-floor(m / 2), floor((m - 1) / 2)]. It is exact for any whole double, however large. */
export function centredResidue(value: number, modulus: number): number {
  const residue = ((value % modulus) + modulus) % modulus
  return 2 * residue >= modulus ? residue - modulus : residue
}
