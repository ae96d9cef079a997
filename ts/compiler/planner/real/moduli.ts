// The primes of a CKKS plan, each as wide as its stage needs.
import { primesUpTo } from '../../../analysis/ckks-parameters.js'
import { productOf } from '../../../analysis/primes.js'

/** Below this, transform primes are too sparse to come near a wanted size. */
const NARROWEST_BITS = 20
/** Past any secure modulus, and where doubles end. */
const WIDEST_BITS = 1000

export class PrimeSupply {
  readonly #degree: number
  readonly #used: number[] = []

  constructor(degree: number) {
    this.#degree = degree
  }

  /** Unused primes whose product is near 2^bits, or the narrowest that there are. */
  near(bits: number): number[] {
    return bits === 0 ? [] : this.#take(bits, 0)
  }

  /** Unused primes whose product is a little above 2^bits. */
  above(bits: number): number[] {
    return this.#take(bits + 0.25, bits)
  }

  #take(wanted: number, least: number): number[] {
    const start = wanted < WIDEST_BITS ? Math.max(wanted, NARROWEST_BITS) : WIDEST_BITS
    for (let bits = start; ; bits += 0.5) {
      const primes = primesUpTo(bits, this.#degree, this.#used)
      if (!primes || (bits < WIDEST_BITS && Math.log2(productOf(primes)) < least)) continue
      this.#used.push(...primes)
      return primes
    }
  }
}
