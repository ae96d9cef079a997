import type { GraphNode, LinearNode } from '../graph.js'
import { magnitudeBound, proveRanges } from '../ranges.js'
import type { Allocation } from './allocate.js'
import type { NodeCalibration } from './calibrate.js'
import { factorCovariances, weightedMean } from './covariance.js'
import { type RowTarget, roundRow, searchRow } from './round.js'
import { groupRows, joinSources, rowWeights, withRows } from './rows.js'
import type { IntegerModel, Range } from './types.js'

/** Multiplications to spend on each linear node: to factor its covariances, and to search. */
const FACTOR_WORK = 2e7
const SEARCH_WORK = 1e7
const MOST_TRIES = 256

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
export function fitOutput(
  earlier: readonly GraphNode[],
  node: LinearNode,
  targets: readonly RowTarget[],
  inputRange: Range,
  limit: number,
  firstScale: number,
): Omit<IntegerModel, 'input'> | null {
  const known = proveRanges({ nodes: earlier }, inputRange, { whole: true })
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
