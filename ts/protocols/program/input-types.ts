// Declaring inputs, and checking the values that a caller gives for them.
import {
  checkArray,
  checkInteger,
  checkOptions,
  describeType,
  invalidArgument,
} from '../../runtime/arguments.js'
import { CipherloomError } from '../../runtime/errors.js'
import type { InputOptions, InputType, Scalar } from './types.js'

/** Over all inputs of a program. */
export const MAX_INPUT_VALUES = 2 ** 20
export const MAX_BOUND = 2 ** 400

export interface NamedInput extends InputType {
  readonly name: string
}

/** A real from `min` to `max`. The outputs that depend on it are approximate. */
export function real(min: number, max: number, options: InputOptions = {}): InputType {
  return declare('real', min, max, options)
}

/** A whole number from `min` to `max`. Arithmetic on it is exact. */
export function integer(min: Scalar, max: Scalar, options: InputOptions = {}): InputType {
  return declare('integer', min, max, options)
}

export function declare(
  type: InputType['type'],
  least: unknown,
  most: unknown,
  options: InputOptions,
): InputType {
  checkOptions(options, ['length'], `program.${type}`)
  const min = checkScalar(least, type, () => `The least value of program.${type}`)
  const max = checkScalar(most, type, () => `The greatest value of program.${type}`)
  if (!(min <= max && min > -MAX_BOUND && max < MAX_BOUND)) {
    throw invalidArgument(
      `program.${type} takes the least value and then the greatest, both within 2^400.`,
    )
  }
  const length =
    options.length === undefined
      ? null
      : checkInteger(options.length, 'length', 1, MAX_INPUT_VALUES)
  return Object.freeze({ type, min, max, length })
}

/** A finite number, or a bigint where an integer needs one. `subject` begins the error. */
export function checkScalar(
  value: unknown,
  type: InputType['type'] | 'any',
  subject: () => string,
): Scalar {
  if (typeof value === 'bigint') {
    return type === 'real' || Number.isSafeInteger(Number(value)) ? Number(value) : value
  }
  if (
    typeof value !== 'number' ||
    !(type === 'integer' ? Number.isInteger : Number.isFinite)(value)
  ) {
    const wanted = type === 'integer' ? 'an integer' : 'a finite number'
    throw new CipherloomError(
      'NOT_A_NUMBER',
      `${subject()} must be ${wanted}, not ${describeType(value)}.`,
    )
  }
  if (type === 'integer' && !Number.isSafeInteger(value)) {
    throw new CipherloomError(
      'NOT_A_NUMBER',
      `${subject()} is past 2^53, where numbers lose digits. Give it as a bigint.`,
    )
  }
  return value
}

/** The values of all inputs, checked and end to end. */
export function flattenInputs(given: unknown, inputs: readonly NamedInput[]): Scalar[] {
  const names = inputs.map(({ name }) => name)
  if (
    typeof given !== 'object' ||
    given === null ||
    Array.isArray(given) ||
    ArrayBuffer.isView(given)
  ) {
    throw invalidArgument(
      `Give the inputs by name, as in { ${names[0]}: ... }, not as ${describeType(given)}.`,
    )
  }
  const stray = Object.keys(given).find((name) => !names.includes(name))
  if (stray !== undefined) {
    throw invalidArgument(`The program has no input "${stray}". It takes ${names.join(', ')}.`)
  }
  return inputs.flatMap((input) => {
    const { name, length } = input
    const value = (given as Record<string, unknown>)[name]
    if (value === undefined) throw invalidArgument(`The input "${name}" is missing.`)
    if (length === null) return [checkInRange(value, input, () => `The input "${name}"`)]
    const values = checkArray(value, `The input "${name}"`)
    if (values.length !== length) {
      throw invalidArgument(
        `The input "${name}" has length ${values.length}, but the program takes ${length} values.`,
      )
    }
    return Array.from(values, (each, i) =>
      checkInRange(each, input, () => `The value at index ${i} of "${name}"`),
    )
  })
}

function checkInRange(
  given: unknown,
  { type, min, max }: InputType,
  subject: () => string,
): Scalar {
  const value = checkScalar(given, type, subject)
  if (value >= min && value <= max) return value
  // A Float32Array may hold an end of the range rounded outwards.
  const end =
    type === 'real' ? [min, max].find((each) => Math.fround(Number(each)) === value) : undefined
  if (end !== undefined) return end
  throw new CipherloomError(
    'OUT_OF_RANGE',
    `${subject()} is outside its range, ${min} to ${max}. Scale it, or compile the program with a wider range.`,
  )
}
