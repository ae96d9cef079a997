import { addProduct, multiplyElements } from '../evaluate.js'
import type { Graph, GraphNode, LinearNode } from '../graph.js'
import { magnitudeBound, type NodeRange, proveRanges } from '../ranges.js'
import { Allocation, type ErrorModel, type LayerModel } from './allocate.js'
import type { NodeCalibration } from './calibrate.js'
import { factorCovariances, weightedMean } from './covariance.js'
import { encodeInput, encodeRange, encodingError, encodingsNear } from './input.js'
import { type RowTarget, roundRow, searchRow } from './round.js'
import { groupRows, joinSources, rowWeights, withRows } from './rows.js'
import type { InputEncoding, IntegerModel, Range } from './types.js'

/** Multiplications to spend on each linear node: to model its error, to factor, and to search. */
const MODEL_WORK = 1.5e7
const FACTOR_WORK = 3e7
const SEARCH_WORK = 2e7
const MOST_TRIES = 256

/** Rounding moves the proved bound, so the output's scale takes a few attempts to fill the limit. */
const FITTING_ATTEMPTS = 12

/**
 * Rounds the graph node by node. Each node is fitted to the integers that the rounded nodes before
 * it really produce, and the bits that are left are shared out again after it.
 */
export function approximate(
  graph: Graph,
  range: Range,
  limit: number,
  outputScale: number,
  calibration: readonly NodeCalibration[],
): IntegerModel | null {
  const allocation = new Allocation(graph, modelErrors(graph, range, calibration), outputScale)
  allocation.balance(0)
  const input = chooseEncoding(graph, range, calibration[0], allocation)
  allocation.scales[0].fill(input.scale)

  const nodes: GraphNode[] = [graph.nodes[0]]
  const integers = [calibration[0].values.map((values) => encodeInput(input, values))]
  for (let index = 1; ; index++) {
    const node = graph.nodes[index]
    if (node.kind === 'product') {
      const { scales } = allocation
      scales[index] = multiplyElements(scales[node.left], scales[node.right])
      nodes.push(node)
      integers.push(
        integers[node.left].map((left, n) => multiplyElements(left, integers[node.right][n])),
      )
    } else if (node.kind === 'linear') {
      const targets = rowTargets(node, calibration[index], allocation.scales, integers)
      if (index === graph.nodes.length - 1) {
        const fitted = fitOutput(
          nodes,
          node,
          targets,
          encodeRange(input, range),
          limit,
          outputScale,
        )
        return fitted && { ...fitted, input }
      }
      allocation.balance(index)
      const rounded = roundHidden(node, index, targets, calibration[index], allocation)
      nodes.push(rounded)
      integers.push(
        integers[0].map((_, n) => {
          const sums = rounded.bias.slice()
          for (const { source, matrix } of rounded.terms)
            addProduct(sums, matrix, integers[source][n])
          return sums
        }),
      )
    }
  }
}

function modelErrors(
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
      ({ residual, mean }) => residual.map((variance, j) => variance + 1e-6 * mean[j] ** 2),
    )
    layers.set(index, { sensitivity, groups, variances })
  })
  // Elements at the ends of the range are encoded exactly.
  const { values, weights, sensitivity } = calibration[0]
  const inexact = weightedMean(
    values.map((input) => input.map((value) => (value > range[0] && value < range[1] ? 1 : 0))),
    weights,
  )
  const input = sensitivity.reduce((sum, part, i) => sum + (part * inexact[i]) / 12, 0)
  return { input, layers }
}

function chooseEncoding(
  graph: Graph,
  range: Range,
  { values, weights, sensitivity }: NodeCalibration,
  { scales, burdens, powers }: Allocation,
): InputEncoding {
  const planned = scales[0][0]
  const total = (parts: Float64Array): number => parts.reduce((sum, part) => sum + part, 0)
  const encodings = encodingsNear(graph, range, planned)
  const costs = encodings.map(
    (encoding) =>
      total(sensitivity) * encodingError(encoding, values, weights) +
      (total(burdens[0]) * (encoding.scale / planned) ** (2 * powers[0])) / powers[0],
  )
  return encodings[Math.max(0, costs.indexOf(Math.min(...costs)))]
}

function rowTargets(
  node: LinearNode,
  { values, weights }: NodeCalibration,
  scales: readonly Float64Array[],
  integers: readonly (readonly Float64Array[])[],
): RowTarget[] {
  const groups = groupRows(node)
  const sources = values.map((_, n) => joinSources(node, (source) => integers[source][n]))
  const sourceScales = joinSources(node, (source) => scales[source])
  const means = weightedMean(values, weights)
  const targets = new Array<RowTarget>(node.size)
  factorCovariances(groups, sources, weights, FACTOR_WORK).forEach((covariance, group) => {
    const { rows, columns } = groups[group]
    for (const row of rows) {
      const perInteger = rowWeights(node, row).map((weight, j) => {
        const scale = sourceScales[columns[j]]
        return scale > 0 ? weight / scale : 0
      })
      targets[row] = { weights: perInteger, mean: means[row], covariance }
    }
  })
  return targets
}

function roundHidden(
  node: LinearNode,
  index: number,
  targets: readonly RowTarget[],
  { sensitivity }: NodeCalibration,
  { scales, burdens, powers }: Allocation,
): LinearNode {
  let work = 0
  for (const { covariance } of targets) for (const row of covariance.lower) work += row.length + 4
  const tries = Math.max(1, Math.min(Math.floor(SEARCH_WORK / work), MOST_TRIES))
  const power = powers[index]
  const rows = targets.map((target, row) => {
    const planned = scales[index][row]
    const cost = (error: number, scale: number): number =>
      sensitivity[row] * error + (burdens[index][row] * (scale / planned) ** (2 * power)) / power
    return searchRow(target, planned, tries, cost)
  })
  scales[index] = Float64Array.from(rows, ({ scale }) => scale)
  return withRows(node, rows)
}

/** Rounds the last node at the largest scale found whose proved bound is within the limit. */
function fitOutput(
  earlier: readonly GraphNode[],
  node: LinearNode,
  targets: readonly RowTarget[],
  inputRange: Range,
  limit: number,
  firstScale: number,
): Omit<IntegerModel, 'input'> | null {
  const known: NodeRange[] = proveRanges({ nodes: earlier }, inputRange, { whole: true })
  let best: Omit<IntegerModel, 'input'> | null = null
  let outputScale = firstScale
  for (let attempt = 0; attempt < FITTING_ATTEMPTS; attempt++) {
    const rows = targets.map((target) => roundRow(target, outputScale))
    const graph = { nodes: [...earlier, withRows(node, rows)] }
    const ranges = proveRanges(graph, inputRange, { whole: true, known })
    const bound = magnitudeBound(ranges[earlier.length])
    if (bound <= limit && outputScale > (best?.outputScale ?? 0)) {
      best = { graph, outputScale, bound: BigInt(bound) }
      if (bound >= 0.95 * limit) break
    }
    outputScale *= Math.min(Math.max(limit / bound, 1 / 4), 2) * 0.99 ** (attempt + 1)
  }
  return best
}
