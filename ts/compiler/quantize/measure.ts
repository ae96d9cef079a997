import { evaluateFloat } from '../evaluate.js'
import type { Graph } from '../graph.js'
import { largestMagnitude } from '../vectors.js'
import type { Probes } from './probes.js'
import type { Precision } from './types.js'

export interface Comparison {
  readonly expected: Float64Array
  readonly errors: Float64Array
}

/** Outputs that vary by less than this share of their size are constant in single precision. */
const LEAST_VARIATION = 2 ** -23

/** Without a tolerance, a larger relative error is of no use. */
const TOLERABLE_SHARE = 0.1

/** Compares the outputs that `run` gives, as real numbers, with the float graph's. */
export function measurePrecision(
  graph: Graph,
  run: (input: ArrayLike<number>) => Float64Array,
  { groups, varied }: Probes,
): Precision {
  const compare = (input: ArrayLike<number>): Comparison => {
    const expected = evaluateFloat(graph, input)
    const outputs = run(input)
    return { expected, errors: expected.map((value, i) => outputs[i] - value) }
  }
  return precisionOf(
    groups.map((group) => group.map(compare)),
    varied?.map(compare),
  )
}

/** No group is empty. */
export function precisionOf(
  compared: readonly (readonly Comparison[])[],
  varied?: readonly Comparison[],
): Precision {
  const all = compared.flat()
  return {
    maxError: all.reduce((worst, { errors }) => Math.max(worst, largestMagnitude(errors)), 0),
    relativeError: Math.max(...compared.map((group) => median(group.map(shareOfLargest)))),
    variationError: shareOfVariation(varied ?? all),
  }
}

/** The larger of the two relative errors. */
export function worstShare({ relativeError, variationError }: Precision): number {
  return Math.max(relativeError, variationError)
}

/** Whether the worst error is within the tolerance, or without one the relative errors are small. */
export function isTolerable(precision: Precision, tolerance?: number): boolean {
  return tolerance === undefined
    ? worstShare(precision) <= TOLERABLE_SHARE
    : precision.maxError <= tolerance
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
