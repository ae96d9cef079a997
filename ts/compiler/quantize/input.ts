import type { Graph } from '../graph.js'
import type { InputEncoding, Range } from './types.js'

/** Encoded inputs stay below this, so that they are safe integers with room to spare. */
export const LARGEST_INPUT = 2 ** 48

const LARGEST_DENOMINATOR = 10_000

export function encodeInput(
  { offset, scale }: InputEncoding,
  input: ArrayLike<number>,
): Float64Array {
  const encoded = new Float64Array(input.length)
  for (let i = 0; i < encoded.length; i++) encoded[i] = Math.round((input[i] - offset) * scale)
  return encoded
}

/** Each step of the encoding is monotonic, even in floating point, so the ends bound the rest. */
export function encodeRange(encoding: InputEncoding, range: Range): Range {
  const [low, high] = encodeInput(encoding, range)
  return [low, high]
}

/** The least whole number that makes both ends of the range whole, if there is a small one. */
export function commonDenominator(range: Range): number | null {
  for (let denominator = 1; denominator <= LARGEST_DENOMINATOR; denominator++) {
    if (range.every((end) => Math.round(end * denominator) / denominator === end))
      return denominator
  }
  return null
}

/** Then the offset must be zero: a linear node takes it into its bias, but a product can't. */
export function multipliesInput({ nodes }: Graph): boolean {
  return nodes.some((node) => node.kind === 'product' && (node.left === 0 || node.right === 0))
}

/** Encodings with scales around `scale` that put the range's ends on whole numbers. */
export function encodingsNear(graph: Graph, range: Range, scale: number): InputEncoding[] {
  const [low, high] = range
  const multiplied = multipliesInput(graph)
  const offset = multiplied ? 0 : low
  const extent = Math.max(offset - low, high - offset) || 1
  const wanted = Math.min(scale, LARGEST_INPUT / extent / 2)
  let unit = 1 / extent
  if (multiplied) {
    // With no offset, the nearer end is exact too only if the ends have a small enough ratio.
    const steps = commonDenominator([low / extent, high / extent])
    if (steps !== null && steps * unit <= wanted) unit *= steps
  }
  const multiples = new Set<number>()
  for (let step = -24; step <= 24; step++) {
    multiples.add(Math.max(1, Math.round((wanted / unit) * 2 ** (step / 32))))
  }
  return Array.from(multiples, (multiple) => ({ offset, scale: multiple * unit }))
}

/** The mean squared error of encoding the inputs, each with its weight. The weights sum to 1. */
export function encodingError(
  { offset, scale }: InputEncoding,
  inputs: readonly Float64Array[],
  weights: Float64Array,
): number {
  let total = 0
  inputs.forEach((input, n) => {
    let sum = 0
    for (let i = 0; i < input.length; i++) {
      const ideal = (input[i] - offset) * scale
      sum += (ideal - Math.floor(ideal + 0.5)) ** 2
    }
    total += (weights[n] * sum) / input.length
  })
  return total / scale ** 2
}
