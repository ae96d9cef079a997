import { checkArray, describeType, invalidArgument } from '../../runtime/arguments.js'
import { CipherloomError } from '../../runtime/errors.js'
import { coarseBound, placeOf } from '../rlwe/operands.js'
import type { Reals } from './scheme.js'

/** `index` is the value's place, for errors. */
export function checkFinite(value: unknown, index?: number): number {
  const number = typeof value === 'bigint' ? Number(value) : value
  if (typeof number === 'number' && Number.isFinite(number)) return number
  throw new CipherloomError(
    'NOT_A_NUMBER',
    `${placeOf(index)} must be a finite number, not ${describeType(value)}.`,
  )
}

/**
 * Lends `use` a checked copy of the values, and wipes it afterwards. Without `maxValue`, their bound
 * comes from the values.
 */
export function withReals<Result>(
  slots: number,
  given: unknown,
  maxValue: number | undefined,
  use: (reals: Reals) => Result,
): Result {
  const elements = checkArray(given, 'The values')
  if (elements.length > slots) {
    throw invalidArgument(
      `A ciphertext has ${slots} slots, too few for ${elements.length} values. Split them, or create the context with more slots.`,
    )
  }
  const values = new Float64Array(slots)
  try {
    let largest = 0
    for (let i = 0; i < elements.length; i++) {
      values[i] = checkFinite(elements[i], i)
      largest = Math.max(largest, Math.abs(values[i]))
      if (maxValue === undefined || largest <= maxValue) continue
      throw new CipherloomError(
        'OUT_OF_RANGE',
        `${placeOf(i)} is outside the range ${-maxValue} to ${maxValue}. Scale it down, or use a larger maxValue.`,
      )
    }
    return use({ values, magnitude: maxValue ?? coarseBound(largest) })
  } finally {
    values.fill(0)
  }
}
