import type { Formula } from '../formula.js'
import type { PackedProgram } from '../slot-program.js'
import { fillPacking } from './emit.js'
import { choosePacking, type PackingOptions } from './search.js'

export { fillPacking } from './emit.js'
export { choosePacking, type Packing, type PackingOptions } from './search.js'
export { spreadGraph } from './spread.js'

/**
 * A program that evaluates the graph on one input, with its tensors packed into few ciphertexts.
 * Only the values in its vectors depend on the values of the weights. docs/layouts.md has the rules.
 */
export function packGraph(graph: Formula, slots: number, options?: PackingOptions): PackedProgram {
  return fillPacking(graph, choosePacking(graph, slots, options))
}
