import { evaluateExact, evaluateFloat } from '../evaluate.js'
import type { Graph } from '../graph.js'
import { largestMagnitude } from '../vectors.js'
import { encodeInput } from './input.js'
import type { IntegerModel, Precision } from './types.js'

type Inputs = readonly ArrayLike<number>[]

interface Comparison {
  readonly expected: Float64Array
  readonly errors: Float64Array
}

/** Outputs that vary by less than this share of their size are constant in single precision. */
const LEAST_VARIATION = 2 ** -23

/**
 * Compares what a client would get with the float graph's outputs. Each group holds one kind of
 * input, so that a kind on which the model does badly can't hide behind the others. `varied` stands
 * in for the groups where they are too few to show how the outputs vary.
 */
export function measurePrecision(
  graph: Graph,
  model: IntegerModel,
  groups: readonly Inputs[],
  varied?: Inputs,
): Precision {
  const compare = (input: ArrayLike<number>): Comparison => {
    const expected = evaluateFloat(graph, input)
    const integers = evaluateExact(model.graph, encodeInput(model.input, input))
    return {
      expected,
      errors: expected.map((value, i) => Number(integers[i]) / model.outputScale - value),
    }
  }
  const compared = groups.map((group) => group.map(compare))
  const all = compared.flat()
  return {
    maxError: all.reduce((worst, { errors }) => Math.max(worst, largestMagnitude(errors)), 0),
    relativeError: Math.max(...compared.map((group) => median(group.map(shareOfLargest)))),
    variationError: shareOfVariation(varied?.map(compare) ?? all),
  }
}

function shareOfLargest({ expected, errors }: Comparison): number {
  const error = largestMagnitude(errors)
  return error === 0 ? 0 : error / largestMagnitude(expected)
}

function shareOfVariation(comparisons: readonly Comparison[]): number {
  const means = comparisons[0].expected.map(
    (_, i) => comparisons.reduce((sum, { expected }) => sum + expected[i], 0) / comparisons.length,
  )
  let [error, variation, size] = [0, 0, 0]
  for (const { expected, errors } of comparisons) {
    expected.forEach((value, i) => {
      error += errors[i] ** 2
      variation += (value - means[i]) ** 2
      size += value ** 2
    })
  }
  return variation > size * LEAST_VARIATION ** 2 ? Math.sqrt(error / variation) : 0
}

export function median(values: ArrayLike<number>): number {
  const sorted = Float64Array.from(values).sort()
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2
}
