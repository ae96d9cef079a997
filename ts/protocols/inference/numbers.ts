// Between a user's real numbers and the values that the encrypted model works on.
import { checkArray, describeType, invalidArgument } from '../../runtime/arguments.js'
import { CipherloomError } from '../../runtime/errors.js'
import { sizeOf } from '../../runtime/shape.js'
import type { Value } from '../evaluation/lanes.js'
import type { Manifest, OutputCoding } from './manifest.js'
import type { Plan } from './types.js'

/** A checked copy of an input. `name` says which one it is, in errors. */
export function checkInput(
  input: unknown,
  { shape, range, ranges }: Plan['input'],
  name: string,
): Float64Array {
  const given = checkArray(input, `The ${name}`)
  if (given.length !== sizeOf(shape)) {
    throw invalidArgument(
      `The ${name} has length ${given.length}, but the model takes ${sizeOf(shape)} values (${shape.join('x')}), in one flat array.`,
    )
  }
  const values = new Float64Array(given.length)
  for (let i = 0; i < values.length; i++) {
    const element = given[i]
    const value = typeof element === 'bigint' ? Number(element) : element
    if (typeof value !== 'number' || !Number.isFinite(value)) {
      throw new CipherloomError(
        'NOT_A_NUMBER',
        `The value at index ${i} of the ${name} must be a finite number, not ${describeType(value)}.`,
      )
    }
    const [low, high] = ranges?.[i] ?? range
    // A Float32Array may hold an end of the range rounded outwards.
    if (
      (value < low && value !== Math.fround(low)) ||
      (value > high && value !== Math.fround(high))
    ) {
      throw new CipherloomError(
        'OUT_OF_RANGE',
        `The value at index ${i} of the ${name} is outside the model's range, ${low} to ${high}. Scale the input, or build the model with a wider range.`,
      )
    }
    values[i] = Math.min(Math.max(value, low), high)
  }
  return values
}

export function encodeInput(
  given: unknown,
  { input, packed }: Manifest,
  name: string,
): Float64Array {
  const values = checkInput(given, input, name)
  const rounds = packed.scheme === 'bfv'
  // A batch has millions, and no worker helps here.
  for (let i = 0; i < values.length; i++) {
    const scaled = (values[i] - input.offset) * input.scale
    values[i] = rounds ? Math.round(scaled) : scaled
  }
  return values
}

export function decodeOutput(
  decrypted: ArrayLike<Value>,
  { scale, activation }: OutputCoding,
): number[] {
  const values = Array.from(decrypted, (value) => Number(value) / scale)
  return activation === 'none' ? values : softmax(values, activation === 'logSoftmax')
}

export function softmax(values: readonly number[], asLogarithms = false): number[] {
  // With the largest value taken out, no exponential overflows.
  const largest = values.reduce((x, y) => Math.max(x, y))
  const total = values.reduce((sum, value) => sum + Math.exp(value - largest), 0)
  return values.map((value) =>
    asLogarithms ? value - largest - Math.log(total) : Math.exp(value - largest) / total,
  )
}
