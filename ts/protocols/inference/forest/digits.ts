// Leaves hold fixed-point numbers as small digits, so that their sums fit a small plaintext modulus.
import { SELECTOR_RING } from '../../../analysis/selector-plan.js'
import { randomBytes } from '../../../runtime/random.js'

/** A value is below 2^VALUE_BITS units. */
export const VALUE_BITS = 48
/** The coefficients after the digits that get random values. */
const SALT_LENGTH = 64

export interface SumLayout {
  /** At least the number of leaves in a sum. */
  readonly terms: number
  /** Each sum counts units of 2^exponent. */
  readonly exponents: readonly number[]
}

/** What a leaf adds to each of these sums, in whole units. */
export interface Leaf {
  readonly sums: Int32Array
  readonly units: Float64Array
}

export const MAX_SUMS = 512

/** The exponent at which `largest` takes all bits but one, which rounding may need. */
export function exponentFor(largest: number): number {
  return Math.max(-1000, Math.ceil(Math.log2(largest || 1)) - (VALUE_BITS - 1))
}

/** The narrowest digits that fit one polynomial. */
function digitsOf({ exponents }: SumLayout): { base: number; count: number } {
  const room = Math.floor((SELECTOR_RING.degree - SALT_LENGTH) / exponents.length)
  const bits = Math.ceil(VALUE_BITS / room)
  return { base: 2 ** bits, count: Math.ceil(VALUE_BITS / bits) }
}

export function plainModulusOf(layout: SumLayout): number {
  return 2 * layout.terms * (digitsOf(layout).base - 1) + 1
}

/** Bounds how far rounding the leaves moves a sum. */
export function errorOf({ terms, exponents }: SumLayout): number {
  return (terms / 2) * 2 ** Math.max(...exponents)
}

/**
 * The digits of each magnitude, times its sign, and then a fresh salt. Without one, equal trees
 * would make equal noise, which adds up faster than the plan allows.
 */
export function coefficientsOf(layout: SumLayout, { sums, units }: Leaf): Int32Array {
  const { base, count } = digitsOf(layout)
  const saltStart = layout.exponents.length * count
  const coefficients = new Int32Array(saltStart + SALT_LENGTH)
  for (const [at, sum] of sums.entries()) {
    for (let digit = 0, rest = units[at]; rest !== 0; rest = Math.trunc(rest / base)) {
      coefficients[sum * count + digit++] = rest % base
    }
  }
  coefficients.set(
    Int32Array.from(randomBytes(SALT_LENGTH), (byte) => (byte % 3) - 1),
    saltStart,
  )
  return coefficients
}

/** The sums, from the sum of their leaves' coefficients. */
export function sumsOf(layout: SumLayout, coefficients: ArrayLike<number>): number[] {
  const { base, count } = digitsOf(layout)
  return layout.exponents.map((exponent, sum) => {
    let units = 0n
    for (let digit = count - 1; digit >= 0; digit--) {
      units = units * BigInt(base) + BigInt(coefficients[sum * count + digit])
    }
    return Number(units) * 2 ** exponent
  })
}
