/**
 * A matrix in compressed-row form: row r has the entries rowStart[r] to rowStart[r + 1] - 1, in
 * rising column order. A weight that happens to be zero keeps its entry, so the pattern follows
 * from the architecture alone and layouts derived from it say nothing about the weights.
 */
export interface SparseMatrix {
  readonly rows: number
  readonly columns: number
  readonly rowStart: Int32Array
  readonly column: Int32Array
  readonly value: Float64Array
}

export interface NodeBase {
  /** Names the step in errors and plans. */
  readonly name: string
  /** Length of the node's flat vector. */
  readonly size: number
}

export interface InputNode extends NodeBase {
  readonly kind: 'input'
}

/** bias + the sum of matrix * source over the terms, each with another source. */
export interface LinearNode extends NodeBase {
  readonly kind: 'linear'
  readonly terms: readonly { readonly source: number; readonly matrix: SparseMatrix }[]
  readonly bias: Float64Array
}

/** The elementwise product of two nodes of the same size; a square when they are the same. */
export interface ProductNode extends NodeBase {
  readonly kind: 'product'
  readonly left: number
  readonly right: number
}

export type GraphNode = InputNode | LinearNode | ProductNode

/**
 * A polynomial computation on flat vectors. Nodes refer to earlier nodes by index. Node 0 is the
 * only input, the last node is the output and is linear, and every node reaches the output.
 * Linear maps that follow each other are fused, so a linear node's sources are never linear.
 *
 * In an integer graph every weight and bias is a whole number. It may pass 2^53: the double is
 * then taken at its exact value.
 */
export interface Graph {
  readonly nodes: readonly GraphNode[]
}
