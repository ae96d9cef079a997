// What the evaluators of every ring scheme take in the clear.
import { describeType } from '../../runtime/arguments.js'
import { CipherloomError } from '../../runtime/errors.js'

/** Numbers or bigints, in a plain or typed array. Places after the last hold zero. */
export type Values = ArrayLike<number | bigint>

export function isScalar(value: unknown): value is number | bigint {
  return typeof value === 'number' || typeof value === 'bigint'
}

/** Starts a message about one value, or about one of an array. */
export const placeOf = (index?: number): string =>
  index === undefined ? 'The value' : `The value at index ${index}`

/** The integer as a number, if it is in a range of safe integers. `advice` ends the message. */
export function checkInRange(
  value: unknown,
  [least, most]: readonly [number, number],
  advice: string,
  index?: number,
): number {
  if (typeof value !== 'bigint' && !Number.isInteger(value)) {
    throw new CipherloomError(
      'NOT_A_NUMBER',
      `${placeOf(index)} must be an integer, not ${describeType(value)}.`,
    )
  }
  const number = Number(value)
  if (number >= least && number <= most) return number
  throw new CipherloomError(
    'OUT_OF_RANGE',
    `${placeOf(index)} is outside the range ${least} to ${most}. ${advice}.`,
  )
}

/** Up to a power of two. Predictions travel in the clear, and must not spell out an operand. */
export function coarseBound(magnitude: number): number {
  const bound = 2 ** Math.ceil(Math.log2(magnitude))
  return bound < magnitude ? 2 * bound : bound
}
