// Builds trees from the parallel lists of TreeEnsembleClassifier and TreeEnsembleRegressor.
import { quote } from '../../wording.js'
import { invalid, tooLarge, unsupported } from '../failures.js'
import { MAX_LEAF_WEIGHTS, MAX_TREE_DEPTH, MAX_TREE_NODES } from '../limits.js'
import { missing, type OnnxNode } from '../node.js'
import { decodeTensor, requireFinite } from '../tensor-data.js'
import { COMPARISONS, type Tree, type Weight } from './forest.js'

/** A list of floats, which from ai.onnx.ml 3 on may be a tensor instead. */
export function realsOf(node: OnnxNode, name: string, limit?: number): Float64Array {
  const [list = [], tensor] = [node.floats(name, limit), node.tensor(`${name}_as_tensor`)]
  if (!tensor) return Float64Array.from(list)
  if (list.length > 0) throw invalid(`It has both ${name} and ${name}_as_tensor.`)
  return decodeTensor(tensor).data.bias
}

/** `prefix` starts the names of the leaves' lists, whose weights go to this many sums. */
export function readTrees(
  node: OnnxNode,
  prefix: 'class' | 'target',
  features: number,
  sums: number,
): Tree[] {
  const modes = node.strings('nodes_modes', MAX_TREE_NODES) ?? missing('nodes_modes')
  const column = (name: string): number[] =>
    ofLength(node.ints(`nodes_${name}`, MAX_TREE_NODES) ?? [], `nodes_${name}`, modes.length)
  const [treeIds, nodeIds, featureIds] = ['treeids', 'nodeids', 'featureids'].map(column)
  const [trueIds, falseIds] = ['truenodeids', 'falsenodeids'].map(column)
  const thresholds = realsOf(node, 'nodes_values', MAX_TREE_NODES)
  ofLength(thresholds, 'nodes_values', modes.length)
  if (modes.length === 0) throw invalid('It has no trees.')

  const nameOf = (row: number): string => `Node ${nodeIds[row]} of tree ${treeIds[row]}`
  const rowsByTree = new Map<number, Map<number, number>>()
  for (const [row, tree] of treeIds.entries()) {
    const rows = rowsByTree.get(tree) ?? new Map<number, number>()
    if (rows.has(nodeIds[row])) throw invalid(`${nameOf(row)} is listed twice.`)
    rowsByTree.set(tree, rows.set(nodeIds[row], row))
  }
  const rowOf = (tree: number, id: number): number => {
    const row = rowsByTree.get(tree)?.get(id)
    if (row === undefined)
      throw invalid(`It refers to node ${id} of tree ${tree}, which is missing.`)
    return row
  }
  const weightsByRow = readWeights(node, prefix, sums, rowOf)

  const [path, reached] = [new Set<number>(), new Set<number>()]
  let [nodeCount, weightCount] = [0, 0]
  // Some converters let branches share a subtree. It is built again for each, within the limits.
  const build = (row: number): Tree => {
    if (path.has(row)) throw invalid(`${nameOf(row)} leads back to itself.`)
    const weights = weightsByRow.get(row) ?? []
    weightCount += weights.length
    checkSize(++nodeCount, weightCount, path.size)
    reached.add(row)
    if (modes[row] === 'LEAF') return { weights }
    const comparison = COMPARISONS.find((each) => modes[row] === `BRANCH_${each}`)
    if (!comparison) throw unsupported(`${nameOf(row)} has the unknown mode ${quote(modes[row])}.`)
    const feature = featureIds[row]
    if (feature < 0 || feature >= features) {
      throw invalid(`${nameOf(row)} reads feature ${feature}, but the input has ${features}.`)
    }
    path.add(row)
    const ifTrue = build(rowOf(treeIds[row], trueIds[row]))
    const ifFalse = build(rowOf(treeIds[row], falseIds[row]))
    path.delete(row)
    return { feature, comparison, threshold: thresholds[row], ifTrue, ifFalse }
  }
  // As in onnxruntime, a tree's first node is its root.
  const trees = Array.from(rowsByTree.values(), ([[, root]]) => build(root))
  const stray = modes.findIndex((_, row) => !reached.has(row))
  if (stray >= 0) throw invalid(`${nameOf(stray)} can't be reached from the tree's first node.`)
  return trees
}

function readWeights(
  node: OnnxNode,
  prefix: string,
  sums: number,
  rowOf: (tree: number, id: number) => number,
): Map<number, Weight[]> {
  const values = realsOf(node, `${prefix}_weights`, MAX_LEAF_WEIGHTS)
  requireFinite(values, `Its ${prefix}_weights`)
  const [treeIds, nodeIds, ids] = ['treeids', 'nodeids', 'ids'].map((suffix) => {
    const name = `${prefix}_${suffix}`
    return ofLength(node.ints(name, MAX_LEAF_WEIGHTS) ?? [], name, values.length)
  })
  const byRow = new Map<number, Weight[]>()
  for (const [at, sum] of ids.entries()) {
    if (sum < 0 || sum >= sums) throw invalid(`It has a weight for ${prefix} ${sum} of ${sums}.`)
    const row = rowOf(treeIds[at], nodeIds[at])
    const weights = byRow.get(row) ?? []
    // Runtimes disagree on whether the second one counts.
    if (weights.some((weight) => weight.sum === sum)) {
      throw unsupported(
        `Node ${nodeIds[at]} of tree ${treeIds[at]} has two weights for ${prefix} ${sum}. Add them into one.`,
      )
    }
    weights.push({ sum, value: values[at] })
    byRow.set(row, weights)
  }
  return byRow
}

function ofLength<List extends ArrayLike<number>>(list: List, name: string, length: number): List {
  if (list.length === length) return list
  throw invalid(`Its ${name} has length ${list.length}, where ${length} is needed.`)
}

function checkSize(nodes: number, weights: number, depth: number): void {
  if (depth > MAX_TREE_DEPTH) {
    throw tooLarge(`A tree is deeper than ${MAX_TREE_DEPTH} branches. Train with a max_depth.`)
  }
  if (nodes > MAX_TREE_NODES || weights > MAX_LEAF_WEIGHTS) {
    throw tooLarge(
      `The trees have more than ${MAX_TREE_NODES} nodes or ${MAX_LEAF_WEIGHTS} weights. Use fewer or shallower trees.`,
    )
  }
}
