import type { LinearNode } from '../graph.js'
import { concatenate } from '../vectors.js'

/**
 * Rows of a linear node that read the same elements: all rows of a dense layer, or the channels
 * at one position of a convolution. They share their statistics.
 */
export interface RowGroup {
  readonly rows: readonly number[]
  /** Indices into the node's sources, laid end to end in the order of its terms. */
  readonly columns: Int32Array
}

export function groupRows(node: LinearNode): RowGroup[] {
  const groups = new Map<string, { rows: number[]; columns: Int32Array }>()
  for (let row = 0; row < node.size; row++) {
    const columns: number[] = []
    let first = 0
    for (const { matrix } of node.terms) {
      for (let entry = matrix.rowStart[row]; entry < matrix.rowStart[row + 1]; entry++) {
        columns.push(first + matrix.column[entry])
      }
      first += matrix.columns
    }
    const key = columns.join()
    const group = groups.get(key)
    if (group) group.rows.push(row)
    else groups.set(key, { rows: [row], columns: Int32Array.from(columns) })
  }
  return [...groups.values()]
}

/** Lays one vector for each of the node's sources end to end. */
export function joinSources(node: LinearNode, of: (source: number) => Float64Array): Float64Array {
  return concatenate(node.terms.map(({ source }) => of(source)))
}

/** A row's weights, in the order of its group's columns. */
export function rowWeights(node: LinearNode, row: number): Float64Array {
  return concatenate(
    node.terms.map(({ matrix: { value, rowStart } }) =>
      value.subarray(rowStart[row], rowStart[row + 1]),
    ),
  )
}

/** The node with other weights, given for each row as `rowWeights` orders them. */
export function withRows(
  node: LinearNode,
  rows: readonly { readonly weights: Float64Array; readonly bias: number }[],
): LinearNode {
  const terms = node.terms.map(({ source, matrix }) => ({
    source,
    matrix: { ...matrix, value: new Float64Array(matrix.value.length) },
  }))
  rows.forEach(({ weights }, row) => {
    let next = 0
    for (const { matrix } of terms) {
      for (let entry = matrix.rowStart[row]; entry < matrix.rowStart[row + 1]; entry++) {
        // Adding zero turns -0 into 0.
        matrix.value[entry] = weights[next++] + 0
      }
    }
  })
  return { ...node, terms, bias: Float64Array.from(rows, ({ bias }) => bias + 0) }
}
