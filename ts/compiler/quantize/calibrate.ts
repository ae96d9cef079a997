import { evaluateNodes } from '../evaluate.js'
import type { Graph } from '../graph.js'
import { type Random, seededRandom } from '../random.js'
import { addRow, largestMagnitude, sum } from '../vectors.js'
import { generateInputs } from './generate.js'
import { median } from './measure.js'
import type { Range } from './types.js'

/** How one node of the float graph behaves on the calibration inputs. */
export interface NodeCalibration {
  /** The node's vector for each input. */
  readonly values: readonly Float64Array[]
  /** How much an error in this node matters for each input. They sum to 1. */
  readonly weights: Float64Array
  /** The squared relative error of the outputs per squared error of each element. */
  readonly sensitivity: Float64Array
}

const CALIBRATION_INPUTS = 256

/** Generated inputs join any samples, so that what the samples never exercise still works. */
const LEAST_GENERATED = 30

/** Calibrates on samples from all over the list, and on generated inputs. */
export function calibrateOn(
  graph: Graph,
  samples: readonly ArrayLike<number>[],
  shape: readonly number[],
  range: Range,
): NodeCalibration[] {
  const taken = Math.min(samples.length, CALIBRATION_INPUTS - LEAST_GENERATED)
  // Samples may be sorted by class, so take them from all over the list.
  const chosen = Array.from(
    { length: taken },
    (_, n) => samples[Math.floor((n * samples.length) / taken)],
  )
  const generated = generateInputs(shape, range, CALIBRATION_INPUTS - taken, 2)
  // The generated inputs together count as much as LEAST_GENERATED samples.
  const importance = [
    ...chosen.map(() => 1),
    ...generated.map(() => LEAST_GENERATED / generated.length),
  ]
  return calibrate(graph, [...chosen, ...generated], importance)
}

/**
 * Measures every node's influence on the outputs. For each input, the gradient of the outputs
 * summed with random signs has the same expected square as all their gradients together, at the
 * cost of one. `importance` weighs the inputs against each other.
 */
function calibrate(
  graph: Graph,
  inputs: readonly ArrayLike<number>[],
  importance: readonly number[],
): NodeCalibration[] {
  const random = seededRandom(0)
  const runs = inputs.map((input) => evaluateNodes(graph, input))
  const sizes = runs.map((values) => largestMagnitude(values[values.length - 1]))
  // Errors count relative to the output, but outputs near zero must not outweigh all the others.
  const floor = median(sizes) || largestMagnitude(sizes) || 1
  const calibration = graph.nodes.map((node, index) => ({
    values: runs.map((values) => values[index]),
    weights: new Float64Array(inputs.length),
    sensitivity: new Float64Array(node.size),
  }))
  runs.forEach((values, n) => {
    const unit = Math.sqrt(importance[n]) / Math.hypot(sizes[n], floor)
    gradients(graph, values, unit, random).forEach((gradient, index) => {
      const { weights, sensitivity } = calibration[index]
      for (let i = 0; i < gradient.length; i++) {
        weights[n] += gradient[i] ** 2
        sensitivity[i] += gradient[i] ** 2
      }
    })
  })
  for (const { weights } of calibration) {
    const total = sum(weights)
    weights.set(weights.map((weight) => (total > 0 ? weight / total : 1 / weights.length)))
  }
  return calibration
}

/** The gradient, at every node, of the outputs summed with random signs and times `unit`. */
function gradients(
  { nodes }: Graph,
  values: readonly Float64Array[],
  unit: number,
  random: Random,
): Float64Array[] {
  const slopes = nodes.map((node) => new Float64Array(node.size))
  const last = nodes.length - 1
  slopes[last] = slopes[last].map(() => (random() < 0.5 ? unit : -unit))
  for (let index = last; index > 0; index--) {
    const node = nodes[index]
    const slope = slopes[index]
    if (node.kind === 'product') {
      for (let i = 0; i < node.size; i++) {
        slopes[node.left][i] += slope[i] * values[node.right][i]
        slopes[node.right][i] += slope[i] * values[node.left][i]
      }
    } else if (node.kind === 'linear') {
      for (const { source, matrix } of node.terms) {
        for (let row = 0; row < node.size; row++) addRow(slopes[source], matrix, row, slope[row])
      }
    }
  }
  return slopes
}
