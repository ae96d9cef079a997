import { CipherloomError } from '../../runtime/errors.js'
import type { Graph } from '../graph.js'
import type { PackedProgram } from '../slot-program.js'
import { forEachWeight } from './diagonals.js'
import { emitLinear } from './emit-linear.js'
import type { LinearPlan } from './linear-plan.js'
import { ProgramBuilder } from './program-builder.js'
import { prune } from './prune.js'
import type { Packing } from './search.js'
import { sameStructure } from './structure.js'

function mismatch(): never {
  throw new CipherloomError(
    'INVALID_ARGUMENT',
    'The packing was chosen for a graph with other nodes or sparsity patterns. Choose one anew.',
  )
}

/** An output's summands: its home, which has the bias, and the slots that its products land in. */
function mapOutputs(plan: LinearPlan, slots: number): Int32Array[] {
  const { placement, operands, diagonals } = plan
  const { period, ciphertexts, position } = placement.layout
  const maps = Array.from({ length: ciphertexts }, () => new Int32Array(slots).fill(-1))
  position.forEach((at, row) => {
    maps[Math.floor(at / period)][at % period] = row
  })
  forEachWeight(placement, operands, diagonals, slots, (diagonal, slot, _, row) => {
    maps[diagonals[diagonal].output][slot] = row
  })
  return maps
}

/**
 * Writes the program for a packing, with this graph's weights and biases. The graph must have the
 * sparsity patterns that the packing was chosen for.
 */
export function fillPacking(graph: Graph, packing: Packing): PackedProgram {
  if (!sameStructure(graph, packing.graph)) mismatch()
  const { slots, layouts, plans } = packing
  const builder = new ProgramBuilder(slots)
  const tensors: number[][] = []

  graph.nodes.forEach((node, index) => {
    if (node.kind === 'linear') {
      const plan = plans.get(index) ?? mismatch()
      const sources = plan.operands.flatMap(({ term, layout, gathered }) =>
        gathered ? builder.input(layout, gathered) : tensors[node.terms[term].source],
      )
      tensors[index] = emitLinear(builder, node, plan, sources)
    } else if (node.kind === 'product') {
      const [left, right] = [node.left, node.right].map((factor) =>
        factor === 0 ? builder.input(layouts.get(index) ?? mismatch()) : tensors[factor],
      )
      tensors[index] = left.map((_, part) =>
        builder.step({ op: 'multiply', left: left[part], right: right[part] }),
      )
    }
  })

  const last = graph.nodes.length - 1
  const outputMap = mapOutputs(plans.get(last) ?? mismatch(), slots)
  const { steps, vectors, inputMap } = builder
  return prune({ slots, steps, vectors, outputs: tensors[last], inputMap, outputMap })
}
