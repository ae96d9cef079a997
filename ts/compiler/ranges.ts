import type { Graph, GraphNode, LinearNode, ProductNode } from './graph.js'
import { addRow } from './vectors.js'

/** Proved bounds on each element of a node. They are infinite where doubles overflow. */
export interface NodeRange {
  readonly low: Float64Array
  readonly high: Float64Array
  /** Bounds the sum of the magnitudes of the element's terms, and so every partial sum. */
  readonly reach: Float64Array
}

export interface RangeOptions {
  /** The graph and its inputs are whole numbers, so bounds may be rounded inwards. */
  readonly whole?: boolean
  /** Ranges already proved for the first nodes, with the same input range. */
  readonly known?: readonly NodeRange[]
}

/** Matrix entries that tightening may visit for one node; larger nodes keep their intervals. */
const TIGHTENING_WORK = 3e7

/**
 * Bounds every node for all inputs with elements in `inputRange`: the tighter of interval
 * arithmetic and a linear relaxation. Each bound is moved outwards by its worst rounding error.
 */
export function proveRanges(
  graph: Graph,
  inputRange: readonly [number, number],
  { whole = false, known = [] }: RangeOptions = {},
): NodeRange[] {
  const ranges = [...known]
  for (const node of graph.nodes.slice(known.length)) {
    const range = emptyRange(node.size)
    if (node.kind === 'input') {
      range.low.fill(inputRange[0])
      range.high.fill(inputRange[1])
      range.reach.fill(Math.max(-inputRange[0], inputRange[1]))
    } else if (node.kind === 'product') {
      boundProduct(node, ranges, range)
    } else {
      boundLinear(node, ranges, range)
    }
    ranges.push(range)
    if (node.kind === 'linear') tighten(graph.nodes.slice(0, ranges.length), ranges)
    for (let i = 0; i < node.size; i++) {
      // NaN comes from 0 * Infinity or Infinity - Infinity, and proves nothing.
      const low = Number.isNaN(range.low[i]) ? -Infinity : range.low[i]
      const high = Number.isNaN(range.high[i]) ? Infinity : range.high[i]
      range.low[i] = whole ? Math.ceil(low) : low
      range.high[i] = whole ? Math.floor(high) : high
    }
  }
  return ranges
}

/** The largest magnitude that any element of the node can have. */
export function magnitudeBound({ low, high }: NodeRange): number {
  return low.reduce((largest, least, i) => Math.max(largest, -least, high[i]), 0)
}

/**
 * Covers the error of `operations` roundings in a sum of terms whose magnitudes add up to `mass`.
 * That is at most operations * 2^-53 * mass to first order; twice as much covers the higher orders
 * and the rounding of this allowance itself. The constant covers underflow.
 */
function allowance(operations: number, mass: number): number {
  return (operations + 2) * (Number.EPSILON * mass + 2 ** -1000)
}

function emptyRange(size: number): NodeRange {
  const zeros = (): Float64Array => new Float64Array(size)
  return { low: zeros(), high: zeros(), reach: zeros() }
}

function boundProduct(node: ProductNode, ranges: readonly NodeRange[], range: NodeRange): void {
  const left = ranges[node.left]
  const right = ranges[node.right]
  for (let i = 0; i < node.size; i++) {
    const corners = [left.low[i], left.high[i]].flatMap((x) => [
      x * right.low[i],
      x * right.high[i],
    ])
    const low = Math.min(...corners)
    const high = Math.max(...corners)
    range.low[i] = low - allowance(1, Math.abs(low))
    range.high[i] = high + allowance(1, Math.abs(high))
    if (node.left === node.right && !(range.low[i] > 0)) range.low[i] = 0
    range.reach[i] = Math.max(-range.low[i], range.high[i])
  }
}

function boundLinear(node: LinearNode, ranges: readonly NodeRange[], range: NodeRange): void {
  for (let row = 0; row < node.size; row++) {
    let low = node.bias[row]
    let high = low
    let reach = Math.abs(low)
    let operations = 1
    for (const { source, matrix } of node.terms) {
      const from = ranges[source]
      for (let entry = matrix.rowStart[row]; entry < matrix.rowStart[row + 1]; entry++) {
        const weight = matrix.value[entry]
        if (weight === 0) continue
        const atLow = weight * from.low[matrix.column[entry]]
        const atHigh = weight * from.high[matrix.column[entry]]
        low += Math.min(atLow, atHigh)
        high += Math.max(atLow, atHigh)
        reach += Math.max(Math.abs(atLow), Math.abs(atHigh))
        operations++
      }
    }
    const slack = allowance(operations, reach)
    range.low[row] = low - slack
    range.high[row] = high + slack
    range.reach[row] = reach + slack
  }
}

/** Narrows the range of the last node. Intervals are already exact for a map of the input alone. */
function tighten(nodes: readonly GraphNode[], ranges: readonly NodeRange[]): void {
  const last = nodes.length - 1
  if (!nodes.some((node) => node.kind === 'product')) return
  const steps = nodes.slice(0, last).reduce((sum, node) => sum + operationCount(node), 0)
  if (2 * nodes[last].size * steps > TIGHTENING_WORK) return
  const operations = steps + operationCount(nodes[last])
  const slopes = nodes.map((node) => new Float64Array(node.size))
  const { low, high } = ranges[last]
  for (let row = 0; row < low.length; row++) {
    for (const sign of [1, -1]) {
      for (const slope of slopes) slope.fill(0)
      slopes[last][row] = sign
      const { constant, mass } = relax(nodes, ranges, slopes)
      const bound = constant + allowance(operations, mass)
      if (sign > 0 && bound < high[row]) high[row] = bound
      if (sign < 0 && -bound > low[row]) low[row] = -bound
    }
  }
}

/** At least the number of roundings that a node adds to any one sum in `relax`. */
function operationCount(node: GraphNode): number {
  const terms = node.kind === 'linear' ? node.terms : []
  return terms.reduce((sum, { matrix }) => sum + matrix.value.length, 8 * node.size)
}

/**
 * An upper bound on the sum of slopes * values over all nodes. Going backwards, each node is
 * replaced by a linear function of its sources that bounds it, so paths of opposite sign cancel
 * before the input's range is applied. `mass` adds up the magnitudes of all that was rounded.
 */
function relax(
  nodes: readonly GraphNode[],
  ranges: readonly NodeRange[],
  slopes: readonly Float64Array[],
): { constant: number; mass: number } {
  let constant = 0
  let mass = 0
  for (let index = nodes.length - 1; index >= 0; index--) {
    const node = nodes[index]
    const { low, high, reach } = ranges[index]
    for (let i = 0; i < node.size; i++) {
      const slope = slopes[index][i]
      if (slope === 0) continue
      // A product gives four terms (two slopes, two constants), none above its reach.
      mass += Math.abs(slope) * reach[i] * (node.kind === 'product' ? 4 : 1)
      if (node.kind === 'input') {
        constant += slope * (slope > 0 ? high[i] : low[i])
      } else if (node.kind === 'linear') {
        constant += slope * node.bias[i]
        for (const { source, matrix } of node.terms) addRow(slopes[source], matrix, i, slope)
      } else {
        const x = ranges[node.left]
        const y = ranges[node.right]
        // xy = qx + py - pq + (x - p)(y - q) for any point (p, q), and the centre keeps the last
        // term least. A subtracted square needs no last term; its tangent is taken nearest to zero.
        const tangent = node.left === node.right && slope < 0
        const p = tangent ? Math.min(Math.max(0, x.low[i]), x.high[i]) : (x.low[i] + x.high[i]) / 2
        const q = tangent ? p : (y.low[i] + y.high[i]) / 2
        slopes[node.left][i] += slope * q
        slopes[node.right][i] += slope * p
        constant -= slope * p * q
        if (tangent) continue
        const radii = Math.max(p - x.low[i], x.high[i] - p) * Math.max(q - y.low[i], y.high[i] - q)
        constant += Math.abs(slope) * radii
      }
    }
  }
  return { constant, mass }
}
