import type { Graph } from '../graph.js'
import type { NodeCalibration } from './calibrate.js'
import { factorCovariances, weightedMean } from './covariance.js'
import { groupRows, joinSources, type RowGroup } from './rows.js'
import type { Range } from './types.js'

/**
 * What rounding costs, in squared relative error of the outputs. An element with scale t holds
 * the integer t * value. Rounding a row with scale t that reads elements with scales s costs
 * sensitivity * (1 + the sum of variance * s^2) / (12 t^2); the 1 is for the bias.
 */
export interface ErrorModel {
  /** Rounding the input at scale s costs this / s^2. */
  readonly input: number
  /** For each linear node, by its index. */
  readonly layers: ReadonlyMap<number, LayerModel>
}

export interface LayerModel {
  readonly sensitivity: Float64Array
  readonly groups: readonly RowGroup[]
  /** For each group and column, the variance that carries a weight's rounding error. */
  readonly variances: readonly Float64Array[]
}

/** Neighbouring input elements often round the same way, so their errors partly add up. */
export const INPUT_PRICE = 1.5

/**
 * Searching a hidden row's scale halves its squared error at about this length. Shorter rows gain
 * more, as fewer weights must all land near whole numbers.
 */
const HALVED_LENGTH = 32

/** As a share of the squared mean. Without it a constant element's scale would cost nothing. */
const LEAST_VARIANCE = 1e-6

/** Multiplications to spend on each linear node. */
const MODEL_WORK = 5e6

export function modelErrors(
  graph: Graph,
  range: Range,
  calibration: readonly NodeCalibration[],
): ErrorModel {
  const layers = new Map<number, LayerModel>()
  graph.nodes.forEach((node, index) => {
    if (node.kind !== 'linear') return
    const { values, weights, sensitivity } = calibration[index]
    const groups = groupRows(node)
    const sources = values.map((_, n) =>
      joinSources(node, (source) => calibration[source].values[n]),
    )
    const variances = factorCovariances(groups, sources, weights, MODEL_WORK).map(
      ({ residual, mean }) => {
        const isHidden = index < graph.nodes.length - 1
        const share = isHidden ? residual.length / (residual.length + HALVED_LENGTH) : 1
        return residual.map((variance, j) => share * variance + LEAST_VARIANCE * mean[j] ** 2)
      },
    )
    layers.set(index, { sensitivity, groups, variances })
  })
  // Elements at the ends of the range are encoded exactly.
  const { values, weights, sensitivity } = calibration[0]
  const inexact = weightedMean(
    values.map((input) => input.map((value) => (value > range[0] && value < range[1] ? 1 : 0))),
    weights,
  )
  const input = sensitivity.reduce((sum, part, i) => sum + part * inexact[i], 0)
  return { input: (INPUT_PRICE * input) / 12, layers }
}
