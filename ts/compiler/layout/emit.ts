import { invalidArgument } from '../../runtime/arguments.js'
import { type Formula, type FormulaNode, sourcesOf } from '../formula.js'
import type { PackedProgram } from '../slot-program.js'
import { forEachWeight } from './diagonals.js'
import { emitLinear } from './emit-linear.js'
import { emitLookup } from './emit-lookup.js'
import { isElementwise } from './families.js'
import { type Layout, valuesAtHomes } from './layout.js'
import type { LinearPlan } from './linear-plan.js'
import { ProgramBuilder } from './program-builder.js'
import { prune } from './prune.js'
import type { Packing } from './search.js'
import { sameStructure } from './structure.js'

function mismatch(): never {
  throw invalidArgument(
    'The packing was chosen for a graph with other nodes or sparsity patterns. Choose one anew.',
  )
}

/**
 * Writes the program for a packing, with this graph's weights and biases. The graph must have the
 * sparsity patterns that the packing was chosen for.
 */
export function fillPacking(graph: Formula, packing: Packing): PackedProgram {
  if (!sameStructure(graph, packing.graph)) mismatch()
  const { nodes } = graph
  const { slots, layouts, plans, options } = packing
  const layoutOf = (index: number): Layout => layouts.get(index) ?? mismatch()
  const builder = new ProgramBuilder(slots, packing.rowLength)
  const tensors: number[][] = options.denseInput ? [builder.input(layoutOf(0))] : []

  nodes.forEach((node, index) => {
    builder.origin = node.name
    if (node.kind === 'linear') {
      const plan = plans.get(index) ?? mismatch()
      const sources = plan.operands.flatMap(({ term, layout, gathered }) =>
        gathered ? builder.input(layout, gathered) : tensors[node.terms[term].source],
      )
      tensors[index] = emitLinear(builder, node, plan, sources, packing.keys)
    } else if (isElementwise(node)) {
      const sources = sourcesOf(node).map((source) => {
        const from = nodes[source]
        const picks = from.kind === 'selection' ? from.picks : undefined
        return tensors[source] ?? builder.input(layoutOf(index), picks)
      })
      tensors[index] = emitElementwise(builder, node, layoutOf(index), sources)
    }
  })

  const last = nodes.length - 1
  const isDirty = findPartialSums(graph, packing)
  const [outputs, outputMap]: [number[], Int32Array[]] = [[], []]
  let first = 0
  for (const end of nodes[last].kind === 'bundle' ? sourcesOf(nodes[last]) : [last]) {
    const layout = layoutOf(end)
    builder.origin = `${nodes[end].name}, with its spare slots cleared`
    const mustClear = options.reals && isDirty[end]
    outputs.push(...(mustClear ? clearSpareSlots(builder, tensors[end], layout) : tensors[end]))
    const maps = mapOutputs(layout, options.reals ? undefined : plans.get(last), packing)
    outputMap.push(...maps.map((map) => map.map((element) => (element < 0 ? -1 : first + element))))
    first += nodes[end].size
  }
  const { steps, origins, vectors, inputMap } = builder
  return prune({ slots, steps, origins, vectors, outputs, inputMap, outputMap })
}

function emitElementwise(
  builder: ProgramBuilder,
  node: FormulaNode,
  layout: Layout,
  sources: readonly (readonly number[])[],
): number[] {
  if (node.kind === 'lookup') {
    const { length } = node.table
    const entries = { slots: Int32Array.from(node.table.keys()), values: node.table }
    const table = builder.vector(entries, builder.slots)
    return sources[0].map((source) => emitLookup(builder, source, table, length))
  }
  if (node.kind === 'combination') {
    const factors = Float64Array.from(node.terms, ({ factor }) => factor)
    return valuesAtHomes(layout, (element) => node.bias[element]).map((bias, part) => {
      const terms = Int32Array.from(sources, (parts) => parts[part])
      const source = builder.step({ op: 'dotScalars', sources: terms, factors })
      return builder.step({ op: 'addVector', source, vector: builder.vector(bias, layout.period) })
    })
  }
  return sources[0].map((left, part) => builder.multiply(left, sources[1][part]))
}

/** Folds below the period leave partial sums beside the homes, until a linear node skips them. */
function findPartialSums({ nodes }: Formula, { plans }: Packing): boolean[] {
  const holds: boolean[] = []
  nodes.forEach((node, index) => {
    const placement = plans.get(index)?.placement
    holds[index] = placement
      ? (placement.foldMask & (placement.layout.period - 1)) !== 0
      : sourcesOf(node).some((source) => holds[source])
  })
  return holds
}

/** Reals have no uniform mask to add, so their spare slots are multiplied by zero. */
function clearSpareSlots(builder: ProgramBuilder, tensor: number[], layout: Layout): number[] {
  return valuesAtHomes(layout, () => 1).map((ones, part) => builder.times(tensor[part], ones))
}

/** An output's summands: its home, and the slots that an unfolded node's products land in. */
function mapOutputs(
  { period, ciphertexts, position }: Layout,
  unfolded: LinearPlan | undefined,
  { slots, rowLength }: Packing,
): Int32Array[] {
  const maps = Array.from({ length: ciphertexts }, () => new Int32Array(slots).fill(-1))
  position.forEach((at, row) => {
    maps[Math.floor(at / period)][at % period] = row
  })
  if (!unfolded) return maps
  const { placement, operands, diagonals } = unfolded
  forEachWeight(placement, operands, diagonals, rowLength, (diagonal, slot, _, row) => {
    maps[diagonals[diagonal].output][slot] = row
  })
  return maps
}
