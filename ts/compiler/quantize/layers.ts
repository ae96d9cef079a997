import type { Graph, GraphNode, LinearNode } from '../graph.js'
import { magnitudeBound, proveRanges } from '../ranges.js'
import { largestMagnitude } from '../vectors.js'
import type { Allocation } from './allocate.js'
import type { NodeCalibration } from './calibrate.js'
import { factorCovariances, weightedMean } from './covariance.js'
import { type RoundedRow, type RowTarget, roundRow, searchScales } from './round.js'
import { groupRows, joinSources, rowWeights, withRows } from './rows.js'
import type { IntegerModel, Range } from './types.js'

/** Multiplications to spend on each linear node: to factor its covariances, and to search. */
const FACTOR_WORK = 2e7
const SEARCH_WORK = 1e7
const MOST_TRIES = 256

/** Tried scales span a factor of e^SPREAD; a few tries stay closer together. */
const SPREAD = 0.5
const TRIES_FOR_FULL_SPREAD = 32

/** Rounding moves the proved bound, so the output's scale takes a few attempts to fill the limit. */
const FITTING_ATTEMPTS = 12

/** Restates each float row in terms of the integers that the earlier nodes give in `runs`. */
export function rowTargets(
  node: LinearNode,
  { values, weights }: NodeCalibration,
  scales: readonly Float64Array[],
  runs: readonly (readonly Float64Array[])[],
): RowTarget[] {
  const groups = groupRows(node)
  const sources = runs.map((run) => joinSources(node, (source) => run[source]))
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

/** Rounds each row at the scale that costs least, and records that scale in the allocation. */
export function roundHidden(
  node: LinearNode,
  index: number,
  targets: readonly RowTarget[],
  { sensitivity }: NodeCalibration,
  { scales, burdens, powers }: Allocation,
): LinearNode {
  const factors = factorsToTry(targets)
  const middle = factors[factors.length >> 1]
  const power = powers[index]
  const rows = targets.map((target, row) => {
    const planned = scales[index][row]
    const cost = (error: number, scale: number): number =>
      sensitivity[row] * error + (burdens[index][row] * (scale / planned) ** (2 * power)) / power
    const tried = factors.map((factor) => (planned * factor) / middle)
    // Pooling and residual rows are exact with weights of 1, however many bits are planned.
    const largest = largestMagnitude(target.weights)
    if (largest > 0) tried.push(1 / largest)
    return searchScales([target], planned > 0 ? tried : [], cost)[0]
  })
  scales[index] = Float64Array.from(rows, ({ scale }) => scale)
  return withRows(node, rows)
}

/**
 * Rounds the last node, whose rows share one scale: finds about the largest scale whose proved
 * bound is within the limit, and then searches below it for the least error.
 */
export function fitOutput(
  earlier: readonly GraphNode[],
  node: LinearNode,
  targets: readonly RowTarget[],
  inputRange: Range,
  limit: number,
  firstScale: number,
): Omit<IntegerModel, 'input'> | null {
  const known = proveRanges({ nodes: earlier }, inputRange, { whole: true })
  const prove = (rows: readonly RoundedRow[]): { graph: Graph; bound: number } => {
    const graph = { nodes: [...earlier, withRows(node, rows)] }
    const ranges = proveRanges(graph, inputRange, { whole: true, known })
    return { graph, bound: magnitudeBound(ranges[earlier.length]) }
  }
  let best: Omit<IntegerModel, 'input'> | null = null
  for (let attempt = 0, scale = firstScale; attempt < FITTING_ATTEMPTS; attempt++) {
    const { graph, bound } = prove(targets.map((target) => roundRow(target, scale)))
    if (bound <= limit && scale > (best?.outputScale ?? 0)) {
      best = { graph, outputScale: scale, bound: BigInt(bound) }
      if (bound >= 0.95 * limit) break
    }
    scale *= Math.min(Math.max(limit / bound, 1 / 4), 2) * 0.99 ** (attempt + 1)
  }
  if (!best) return null
  const largest = best.outputScale
  const tried = factorsToTry(targets).map((factor) => largest * factor)
  const rows = searchScales(targets, tried, (error) => error)
  const { graph, bound } = prove(rows)
  const outputScale = rows[0].scale
  return bound <= limit && outputScale > 0 ? { graph, outputScale, bound: BigInt(bound) } : best
}

/** Falling from 1, as many as the work allows. */
function factorsToTry(targets: readonly RowTarget[]): number[] {
  let work = 0
  for (const { covariance } of targets) for (const row of covariance.lower) work += row.length + 4
  const tries = Math.max(1, Math.min(Math.floor(SEARCH_WORK / work), MOST_TRIES))
  const step = SPREAD / Math.max(tries, TRIES_FOR_FULL_SPREAD)
  return Array.from({ length: tries }, (_, i) => Math.exp(-step * i))
}
