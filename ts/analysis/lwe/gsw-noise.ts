// Bounds on the error of one GSW row. Given the key, a fresh row's error is sub-Gaussian, and so is
// any sum of such rows; a "deviation" here is that parameter.
import { MOST_FAILURE_BITS } from '../security.js'

export class GswNoise {
  /** By fresh ciphertext. Different ones are independent, but two uses of one may not be. */
  readonly #shares: ReadonlyMap<string, number>
  /** From ciphertexts that are no longer known, so it may be correlated with anything. */
  readonly #untraced: number

  private constructor(shares: ReadonlyMap<string, number>, untraced: number) {
    this.#shares = shares
    this.#untraced = untraced
  }

  static untraced(deviation: number): GswNoise {
    return new GswNoise(new Map(), deviation)
  }

  /** A sum of at most `rows` rows of the fresh ciphertext with this name. */
  static ofRows(name: string, rowDeviation: number, rows: number): GswNoise {
    return new GswNoise(new Map([[name, rowDeviation * Math.sqrt(rows)]]), 0)
  }

  get deviation(): number {
    let variance = 0
    for (const share of this.#shares.values()) variance += share * share
    return Math.sqrt(variance) + this.#untraced
  }

  /** The error passes this with probability at most 2^-failureBits. */
  bound(failureBits: number): number {
    return this.deviation * Math.sqrt(2 * Math.LN2 * (failureBits + 1))
  }

  plus(other: GswNoise): GswNoise {
    const shares = new Map(this.#shares)
    for (const [name, share] of other.#shares) shares.set(name, share + (shares.get(name) ?? 0))
    return new GswNoise(shares, this.#untraced + other.#untraced)
  }
}

/**
 * Under the public key, a row's error is noise times (s, e, 1). By Gaussian concentration, the
 * length of (s, e) passes the bound below more rarely than any failure that is asked for.
 */
export function publicRowDeviation(n: number, sigma: number): number {
  const length = sigma * (Math.sqrt(2 * n) + Math.sqrt(2 * Math.LN2 * (MOST_FAILURE_BITS + 16)))
  return sigma * Math.hypot(length, 1)
}
