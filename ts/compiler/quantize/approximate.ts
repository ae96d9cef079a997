import { applyLinear } from '../evaluate.js'
import type { Graph, GraphNode, LinearNode } from '../graph.js'
import { multiplyElements, sum } from '../vectors.js'
import { Allocation } from './allocate.js'
import type { NodeCalibration } from './calibrate.js'
import { INPUT_PRICE } from './error-model.js'
import { encodeInput, encodeRange, encodingError, encodingsNear } from './input.js'
import { fitOutput, roundHidden, rowTargets } from './layers.js'
import type { Reference } from './reference.js'
import { type RowTarget, roundRow } from './round.js'
import { withRows } from './rows.js'
import type { InputEncoding, IntegerModel, Range } from './types.js'

/** Rounds the graph, with the input encoding and output scale that make the most of the limit. */
export function approximate(reference: Reference, limit: number): IntegerModel | null {
  const { graph, range, calibration, errors } = reference
  // The floor serves graphs whose outputs are all zero.
  const outputScale = limit / Math.max(reference.bound, 2 ** -100)
  const allocation = new Allocation(graph, errors, outputScale)
  allocation.balance(0)
  const input = chooseEncoding(graph, range, calibration[0], allocation)
  const { nodes, output, targets } = roundUpToOutput(reference, input, allocation)
  const fitted = fitOutput(nodes, output, targets, encodeRange(input, range), limit, outputScale)
  return fitted && { ...fitted, input }
}

/** Rounds the graph for exactly this input encoding and output scale. */
export function approximateAt(
  reference: Reference,
  input: InputEncoding,
  outputScale: number,
): Graph {
  const allocation = new Allocation(reference.graph, reference.errors, outputScale)
  const { nodes, output, targets } = roundUpToOutput(reference, input, allocation)
  const rows = targets.map((target) => roundRow(target, outputScale))
  return { nodes: [...nodes, withRows(output, rows)] }
}

/**
 * Rounds all nodes but the last, and gives that one's targets. Each node is fitted to the integers
 * that the rounded nodes before it really produce, and the bits that are left are shared out again.
 */
function roundUpToOutput(
  { graph, calibration }: Reference,
  input: InputEncoding,
  allocation: Allocation,
): { nodes: GraphNode[]; output: LinearNode; targets: RowTarget[] } {
  const { scales } = allocation
  scales[0].fill(input.scale)

  const last = graph.nodes.length - 1
  const nodes: GraphNode[] = [graph.nodes[0]]
  // For each calibration input, the integers of the nodes that are rounded so far.
  const runs = calibration[0].values.map((values) => [encodeInput(input, values)])
  for (let index = 1; index < last; index++) {
    const node = graph.nodes[index]
    if (node.kind === 'product') {
      scales[index] = multiplyElements(scales[node.left], scales[node.right])
      nodes.push(node)
      for (const run of runs) run.push(multiplyElements(run[node.left], run[node.right]))
    } else if (node.kind === 'linear') {
      allocation.balance(index)
      const targets = rowTargets(node, calibration[index], scales, runs)
      const rounded = roundHidden(node, index, targets, calibration[index], allocation)
      nodes.push(rounded)
      for (const run of runs) run.push(applyLinear(rounded, (source) => run[source]))
    }
  }
  const output = graph.nodes[last] as LinearNode
  return { nodes, output, targets: rowTargets(output, calibration[last], scales, runs) }
}

/** Measures the encodings near the planned scale, since data on a grid suits some far better. */
function chooseEncoding(
  graph: Graph,
  range: Range,
  { values, weights, sensitivity }: NodeCalibration,
  { scales, burdens, powers }: Allocation,
): InputEncoding {
  const planned = scales[0][0]
  const encodings = encodingsNear(graph, range, planned)
  const costs = encodings.map(
    (encoding) =>
      INPUT_PRICE * sum(sensitivity) * encodingError(encoding, values, weights) +
      (sum(burdens[0]) * (encoding.scale / planned) ** (2 * powers[0])) / powers[0],
  )
  return encodings[Math.max(0, costs.indexOf(Math.min(...costs)))]
}
