import { equalArrays } from '../../runtime/bytes.js'
import { type Formula, type FormulaNode, sourcesOf } from '../formula.js'

function patternOf(node: FormulaNode): Int32Array[] {
  const matrices = node.kind === 'linear' ? node.terms.map(({ matrix }) => matrix) : []
  return [
    Int32Array.from([node.size, ...sourcesOf(node)]),
    ...matrices.flatMap(({ rowStart, column }) => [rowStart, column]),
  ]
}

/** Whether two graphs differ in nothing but names, weights and biases. */
export function sameStructure(left: Formula, right: Formula): boolean {
  return (
    left.nodes.length === right.nodes.length &&
    left.nodes.every((node, index) => {
      const other = patternOf(right.nodes[index])
      return (
        node.kind === right.nodes[index].kind &&
        patternOf(node).every((numbers, i) => equalArrays(numbers, other[i]))
      )
    })
  )
}
