import { inBothBuilds, portable, simd } from './core.js'
import { divideRounding, largestMagnitude, product, ratio } from './integers.js'
import { KeyStream, seedOf } from './key-stream.js'
import {
  add,
  centred,
  fromRows,
  multiply,
  type Polynomial,
  scale,
  slotsOf,
  split,
} from './polynomials.js'
import { type Ciphertext, Scheme, SECRET_SEED } from './scheme.js'
import type { Shape } from './shapes.js'

/** One scheme in both builds, with a big-integer decryption beside it. */
export class Twins {
  readonly secret: Polynomial
  readonly #schemes: Scheme[]

  constructor(
    readonly shape: Shape,
    readonly plainModulus: number,
    readonly encoding: 'slots' | 'coefficients' = 'slots',
  ) {
    this.secret = new KeyStream(SECRET_SEED).ternary(shape.degree)
    this.#schemes = [simd, portable].map((core) => new Scheme(core, shape, plainModulus, encoding))
  }

  /** The result of `body`, which must be the same in both builds, bit for bit. */
  run<Result>(body: (scheme: Scheme) => Result): Result {
    return inBothBuilds((core) => body(this.#schemes[core === simd ? 0 : 1]))
  }

  /** Random centred values. */
  values(label: string): number[] {
    return this.wrap(new KeyStream(seedOf(label)).doubleWords(this.shape.degree))
  }

  wrap(values: Polynomial): number[] {
    return centred(values, this.plainModulus).map(Number)
  }

  primesOf(x: Ciphertext): number[] {
    return this.shape.primes.slice(0, x.length / (2 * this.shape.degree))
  }

  components(x: Ciphertext): bigint[][] {
    return split(x, 2).map((rows) => fromRows(rows, this.primesOf(x)))
  }

  phase(x: Ciphertext): bigint[] {
    const [c0, c1] = this.components(x)
    return centred(add(c0, multiply(c1, this.secret)), product(this.primesOf(x)))
  }

  /** The values, and the greatest distance of t * phase / Q from an integer. */
  decrypt(x: Ciphertext): { values: number[]; noise: number } {
    const modulus = product(this.primesOf(x))
    const scaled = scale(this.phase(x), BigInt(this.plainModulus))
    const plaintext = scaled.map((value) => divideRounding(value, modulus))
    const values = this.encoding === 'slots' ? slotsOf(plaintext, this.plainModulus) : plaintext
    const noise = ratio(largestMagnitude(centred(scaled, modulus)), modulus)
    return { values: this.wrap(values), noise }
  }
}
