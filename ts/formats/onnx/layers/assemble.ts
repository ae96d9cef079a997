import type { Affine } from '../../../compiler/affine.js'
import type { SparseMatrix } from '../../../compiler/graph.js'
import type { Layer, LayerGraph, TensorId } from '../../../compiler/layer-graph.js'
import { checkFiniteWeights } from '../../../compiler/refusal.js'
import { buildMatrix } from '../../../compiler/sparse-matrix.js'
import { unsupported } from '../failures.js'
import { type Drafts, unchangedSourceOf } from './draft.js'

/** The layers that the output needs, with a mix for each operand that isn't a tensor already. */
export function assemble({ inputSize, drafts, output, names }: Drafts): LayerGraph {
  const needed = new Set(output.terms.keys())
  for (let tensor = drafts.length; tensor > 0; tensor--) {
    if (needed.has(tensor))
      for (const source of drafts[tensor - 1].operand.terms.keys()) needed.add(source)
  }

  const layers: Layer[] = []
  const renumbered: TensorId[] = [0]
  const mixes = new Map<Affine, TensorId>()
  const tensorOf = (map: Affine, reader: string): TensorId => {
    if (map.isConstant)
      throw unsupported(`${reader} reads only padding. Check the Pad and Slice nodes before it.`)
    const unchanged = unchangedSourceOf(map)
    if (unchanged !== undefined) return renumbered[unchanged]
    const known = mixes.get(map)
    if (known !== undefined) return known
    const terms = [...map.terms].sort(([a], [b]) => a - b)
    const sources = terms.map(([source]) => renumbered[source])
    const [name, matrix] = [names.get(map) ?? reader, sideBySide(terms.map(([, term]) => term))]
    checkFiniteWeights(name, [matrix.value])
    mixes.set(map, layers.push({ kind: 'mix', name, sources, matrix }))
    return layers.length
  }
  drafts.forEach(({ operation, operand }, index) => {
    if (!needed.has(index + 1)) return
    if (operation.kind === 'linear')
      checkFiniteWeights(operation.name, [operation.weights, operation.biases])
    const source = tensorOf(operand, operation.name)
    renumbered[index + 1] = layers.push({ ...operation, source })
  })
  tensorOf(output, layers.at(-1)?.name ?? 'The output')
  return { inputSize, layers }
}

function sideBySide(matrices: readonly SparseMatrix[]): SparseMatrix {
  if (matrices.length === 1) return matrices[0]
  const width = matrices.reduce((sum, { columns }) => sum + columns, 0)
  const entries = matrices.reduce((sum, { column }) => sum + column.length, 0)
  return buildMatrix(matrices[0].rows, width, entries, (row, put) => {
    let start = 0
    for (const { columns, rowStart, column, value } of matrices) {
      for (let at = rowStart[row]; at < rowStart[row + 1]; at++) put(start + column[at], value[at])
      start += columns
    }
  })
}
