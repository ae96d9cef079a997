// Between a user's real numbers and the network's whole ones.
import { checkInput, decodeOutput } from '../numbers.js'
import type { Terms } from './manifest.js'

export function encodeValues(given: unknown, { input }: Terms, name: string): Float64Array {
  return checkInput(given, input, name).map((value) => Math.round(value * input.scale))
}

/** Adding 0 makes a negative zero positive, as it is after the protocol. */
export function decodeResult(values: Float64Array, { output }: Terms): number[] {
  return decodeOutput(
    values.map((value) => value + 0),
    output,
  )
}
