import type { Graph, GraphNode } from '../graph.js'
import { sameNumbers } from './layout.js'

function sameNode(left: GraphNode, right: GraphNode): boolean {
  if (left.size !== right.size) return false
  if (left.kind === 'product' && right.kind === 'product') {
    return left.left === right.left && left.right === right.right
  }
  if (left.kind === 'linear' && right.kind === 'linear') {
    return (
      left.terms.length === right.terms.length &&
      left.terms.every(({ source, matrix }, term) => {
        const other = right.terms[term]
        return (
          source === other.source &&
          sameNumbers(matrix.rowStart, other.matrix.rowStart) &&
          sameNumbers(matrix.column, other.matrix.column)
        )
      })
    )
  }
  return left.kind === right.kind
}

/** Whether two graphs differ in nothing but names, weights and biases. */
export function sameStructure(left: Graph, right: Graph): boolean {
  return (
    left.nodes.length === right.nodes.length &&
    left.nodes.every((node, index) => sameNode(node, right.nodes[index]))
  )
}
