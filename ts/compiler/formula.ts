// A graph with the further nodes that traced programs need. None of them multiplies by a plaintext
// vector, which is what costs noise and precision in a linear node.
import type { GraphNode, NodeBase } from './graph.js'

/** Elements of the input. The client lays them out anew for each use, and no linear node reads them. */
export interface SelectionNode extends NodeBase {
  readonly kind: 'selection'
  readonly picks: Int32Array
}

/** bias + the sum of factor * source, element by element. */
export interface CombinationNode extends NodeBase {
  readonly kind: 'combination'
  readonly terms: readonly { readonly source: number; readonly factor: number }[]
  readonly bias: Float64Array
}

/** table[source], element by element. Only in integer formulas, with 2 to MAX_TABLE entries. */
export interface LookupNode extends NodeBase {
  readonly kind: 'lookup'
  readonly source: number
  readonly table: Float64Array
}

/** Computed nodes end to end, each in its own ciphertexts. It can only be the last node. */
export interface BundleNode extends NodeBase {
  readonly kind: 'bundle'
  readonly terms: readonly { readonly source: number }[]
}

export type FormulaNode = GraphNode | BundleNode | SelectionNode | CombinationNode | LookupNode

/** Like a Graph, but a linear node may read another, and the output may be any computed node. */
export interface Formula {
  readonly nodes: readonly FormulaNode[]
}

export function sourcesOf(node: FormulaNode): number[] {
  switch (node.kind) {
    case 'linear':
    case 'combination':
    case 'bundle':
      return node.terms.map(({ source }) => source)
    case 'product':
      return [node.left, node.right]
    case 'lookup':
      return [node.source]
    default:
      return []
  }
}

/** The nodes that the last one needs, and the input, numbered anew. */
export function withoutDeadNodes<Node extends FormulaNode>(nodes: readonly Node[]): Node[] {
  const live = new Set([0, nodes.length - 1])
  for (let index = nodes.length - 1; index > 0; index--) {
    if (live.has(index)) for (const source of sourcesOf(nodes[index])) live.add(source)
  }
  const kept = Int32Array.from(live).sort()
  const moved = new Int32Array(nodes.length)
  kept.forEach((index, position) => {
    moved[index] = position
  })
  return Array.from(kept, (index) => {
    const node: FormulaNode = nodes[index]
    const changes =
      'terms' in node
        ? { terms: node.terms.map((term) => ({ ...term, source: moved[term.source] })) }
        : node.kind === 'product'
          ? { left: moved[node.left], right: moved[node.right] }
          : node.kind === 'lookup' && { source: moved[node.source] }
    return { ...nodes[index], ...changes }
  })
}
