// Exact comparisons of integers: a table on the difference of the two sides.
import { CipherloomError } from '../../runtime/errors.js'
import { MAX_TABLE } from '../interpolation.js'
import type { Operation } from './operations.js'
import { greater, lesser, narrowed } from './scalars.js'
import type { Tape } from './tape.js'

/**
 * The operation for `rule(difference)`. `fullTable` makes the work the same for any range, since a
 * range may tell about constants.
 */
export function applyRule(
  tape: Tape,
  difference: Operation,
  rule: (difference: bigint) => bigint,
  fullTable: boolean,
): Operation {
  const { size } = difference
  if (!difference.isInteger) {
    throw new CipherloomError(
      'UNSUPPORTED_PROGRAM',
      `"${tape.step}" compares reals, and only integers can be compared. Declare the inputs with program.integer, and scale fractions up to whole numbers.`,
    )
  }
  const least = BigInt(difference.low.reduce(lesser))
  const count = BigInt(difference.high.reduce(greater)) - least + 1n
  if (count > MAX_TABLE) {
    throw tape.tooLarge(
      `the two sides can differ by any of ${count} amounts, and a comparison takes ${MAX_TABLE}, as from two 8-bit integers. Use narrower ranges.`,
    )
  }
  const length = fullTable ? MAX_TABLE : Math.max(2, Number(count))
  // Counted from its first entry, a table stays small even where the values are wide.
  const first = rule(least)
  const table = Array.from({ length }, (_, i) => Number(rule(least + BigInt(i)) - first))
  const index = tape.record({ kind: 'shift', source: difference, values: [narrowed(-least)] }, size)
  const entry = tape.record({ kind: 'lookup', source: index, table }, size)
  return tape.record({ kind: 'shift', source: entry, values: [narrowed(first)] }, size)
}
