import { evaluateExact, evaluateFloat } from '../evaluate.js'
import type { Graph } from '../graph.js'
import { largestMagnitude } from '../vectors.js'
import { encodeInput } from './input.js'
import type { IntegerModel, Precision } from './types.js'

/** Compares what a client would get with the float graph's outputs. */
export function measurePrecision(
  graph: Graph,
  model: IntegerModel,
  inputs: readonly ArrayLike<number>[],
): Precision {
  let maxError = 0
  const shares = inputs.map((input) => {
    const expected = evaluateFloat(graph, input)
    const integers = evaluateExact(model.graph, encodeInput(model.input, input))
    const error = largestMagnitude(
      expected.map((value, i) => Number(integers[i]) / model.outputScale - value),
    )
    maxError = Math.max(maxError, error)
    return error === 0 ? 0 : error / largestMagnitude(expected)
  })
  return { maxError, relativeError: median(shares) }
}

export function median(values: ArrayLike<number>): number {
  const sorted = Float64Array.from(values).sort()
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2
}
