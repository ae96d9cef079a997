// Between a user's real numbers and the network's whole ones.
import { checkInput, decodeOutput } from '../numbers.js'
import type { Range } from '../types.js'
import type { Terms } from './manifest.js'

export function encodeValues(given: unknown, { input }: Terms, name: string): Float64Array {
  return normalize(checkInput(given, input, name), input.ranges).map((value) =>
    Math.round(value * input.scale),
  )
}

/** Features with ranges of their own enter as values from -1 to 1, so that each gets all the bits. */
export function normalize(
  values: Float64Array,
  ranges: readonly Range[] | undefined,
): Float64Array {
  if (!ranges) return values
  return values.map((value, at) => {
    const [least, most] = ranges[at]
    return most > least ? 2 * ((value - least) / (most - least)) - 1 : 0
  })
}

/** Adding 0 makes a negative zero positive, as it is after the protocol. */
export function decodeResult(values: Float64Array, { output }: Terms): number[] {
  return decodeOutput(
    values.map((value) => value + 0),
    output,
  )
}
