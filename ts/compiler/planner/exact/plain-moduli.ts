import {
  exactProductOf,
  MODULUS_LIMIT,
  nttPrimesAbove,
  takePrimes,
} from '../../../analysis/primes.js'

/** More would make every request many times as large and slow. */
export const MAX_PLAIN_MODULI = 16

/** The largest magnitude that centred residues modulo all the primes determine. */
export function magnitudeCoveredBy(primes: readonly number[]): bigint {
  return (exactProductOf(primes) - 1n) / 2n
}

/**
 * Ways to cover integers up to `bound` with slot primes: for each useful count, the smallest
 * consecutive primes, because noise grows with the largest. Fewer primes come first.
 */
export function plainModulusChoices(bound: bigint, degree: number): number[][] {
  const choices: number[][] = []
  const [smallest] = nttPrimesAbove(0, degree)
  for (let count = 1; count <= MAX_PLAIN_MODULI; count++) {
    const middle = (2 * Number(bound)) ** (1 / count)
    if (middle >= MODULUS_LIMIT / 2) continue
    // The window starts below the geometric mean and slides up.
    const window: number[] = []
    for (const prime of nttPrimesAbove(middle - 40 * degree * count, degree)) {
      window.push(prime)
      if (window.length > count) window.shift()
      if (window.length === count && magnitudeCoveredBy(window) >= bound) break
    }
    if (window.length === count && magnitudeCoveredBy(window) >= bound) choices.push(window)
    if (window[0] === smallest) break
  }
  return choices
}

/** The first `count` slot primes at a degree. */
export function smallestPlainModuli(count: number, degree: number): number[] {
  return takePrimes(nttPrimesAbove(0, degree), count)
}
