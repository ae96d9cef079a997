import type { Graph } from '../graph.js'
import type { PackedProgram } from '../slot-program.js'
import { fillPacking } from './emit.js'
import { choosePacking } from './search.js'

export { fillPacking } from './emit.js'
export { choosePacking, type Packing } from './search.js'
export { spreadGraph } from './spread.js'

/**
 * A program that evaluates the graph on one input, with its tensors packed into few ciphertexts.
 * Only the values in its vectors depend on the values of the weights. docs/layouts.md has the rules.
 */
export function packGraph(graph: Graph, slots: number): PackedProgram {
  return fillPacking(graph, choosePacking(graph, slots))
}
