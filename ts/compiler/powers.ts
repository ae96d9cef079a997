import { bitsFor } from './layout/slot-arithmetic.js'

/** Gives x^exponent for exponents from 1 up, each computed once and at the least depth. */
export function powersOf<Value>(
  x: Value,
  multiply: (left: Value, right: Value) => Value,
): (exponent: number) => Value {
  const powers = new Map([[1, x]])
  const power = (exponent: number): Value => {
    const high = 2 ** (bitsFor(exponent) - 1)
    const known = powers.get(exponent) ?? multiply(power(high), power(exponent - high))
    powers.set(exponent, known)
    return known
  }
  return power
}
