// Evaluates a table's polynomial by Paterson and Stockmeyer's method, at the least depth.
import { powersOf } from '../powers.js'
import type { ProgramBuilder } from './program-builder.js'
import { bitsFor } from './slot-arithmetic.js'

/** `table` is the index of a vector with `length` entries, at least two. */
export function emitLookup(
  builder: ProgramBuilder,
  source: number,
  table: number,
  length: number,
): number {
  const power = powersOf(source, (left, right) => builder.multiply(left, right))
  const weighted = (first: number, exponents: readonly number[]): number =>
    builder.step({
      op: 'dotCoefficients',
      table,
      sources: Int32Array.from(exponents, power),
      powers: Int32Array.from(exponents, (exponent) => first + exponent),
    })
  const babySteps = Math.max(2, 2 ** (bitsFor(length) >> 1))

  /** The polynomial with `count` coefficients from the `first` on. */
  const part = (first: number, count: number): number => {
    if (count <= babySteps) {
      const exponents = Array.from({ length: count - 1 }, (_, i) => i + 1)
      const sum = weighted(first, exponents)
      return builder.step({ op: 'addCoefficient', source: sum, table, power: first })
    }
    const giant = 2 ** (bitsFor(count) - 1)
    const upper =
      count === giant + 1
        ? weighted(first, [giant])
        : builder.multiply(part(first + giant, count - giant), power(giant))
    return builder.add(part(first, giant), upper)
  }
  return part(0, length)
}
