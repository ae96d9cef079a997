import { invalidArgument } from '../runtime/arguments.js'
import type { SparseMatrix } from './graph.js'
import {
  addMatrices,
  checkEntryCount,
  identityMatrix,
  multiplyMatrices,
  multiplyVector,
  scaleRows,
  selectRows,
} from './sparse-matrix.js'

/**
 * An immutable symbolic vector: bias + the sum of matrix * node over the terms. No operation looks
 * at the value of a weight, so which terms and entries exist follows from the operations alone.
 */
export class Affine {
  private constructor(
    /** Matrices by the index of the node that they multiply. */
    readonly terms: ReadonlyMap<number, SparseMatrix>,
    readonly bias: Float64Array,
    /** Set when the vector is that node itself. */
    readonly node?: number,
  ) {}

  /** A vector known in the clear. It keeps `values`, which must not change afterwards. */
  static constant(values: Float64Array): Affine {
    return new Affine(new Map(), values)
  }

  static ofNode(node: number, size: number): Affine {
    return new Affine(new Map([[node, identityMatrix(size)]]), new Float64Array(size), node)
  }

  /** The parts end to end. Halving keeps the work near linear when there are many. */
  static concatenate(parts: readonly Affine[]): Affine {
    if (parts.length <= 1) return parts[0] ?? Affine.constant(new Float64Array(0))
    const head = Affine.concatenate(parts.slice(0, parts.length >> 1))
    const tail = Affine.concatenate(parts.slice(parts.length >> 1))
    checkEntryCount(head.size + tail.size)
    const positions = new Int32Array(head.size + tail.size)
    const headPicks = positions.map((_, i) => (i < head.size ? i : -1))
    const tailPicks = positions.map((_, i) => i - head.size)
    return head.select(headPicks).add(tail.select(tailPicks))
  }

  get size(): number {
    return this.bias.length
  }

  get isConstant(): boolean {
    return this.terms.size === 0
  }

  /** Matrix entries over all terms, as the size limits count them. */
  get entries(): number {
    let entries = 0
    for (const matrix of this.terms.values()) entries += footprint(matrix)
    return entries
  }

  add(other: Affine): Affine {
    this.requireSize(other.size)
    const terms = new Map(this.terms)
    for (const [source, matrix] of other.terms) {
      const own = terms.get(source)
      terms.set(source, own ? addMatrices(own, matrix) : matrix)
    }
    const bias = this.bias.map((value, i) => value + other.bias[i])
    const sum = new Affine(terms, bias)
    checkEntryCount(sum.entries)
    return sum
  }

  subtract(other: Affine): Affine {
    return this.add(other.scale(-1))
  }

  /** The product with one factor, or with a factor for each element. */
  scale(factor: number | Float64Array): Affine {
    const factors = typeof factor === 'number' ? new Float64Array(this.size).fill(factor) : factor
    this.requireSize(factors.length)
    const bias = this.bias.map((value, i) => value * factors[i])
    return this.mapTerms((matrix) => scaleRows(matrix, factors), bias)
  }

  /** matrix * this. */
  transform(matrix: SparseMatrix): Affine {
    this.requireSize(matrix.columns)
    return this.mapTerms(
      (term) => (this.node === undefined ? multiplyMatrices(matrix, term) : matrix),
      multiplyVector(matrix, this.bias),
    )
  }

  /** Element i of the result is element `picks[i]`, or `fill` where that is negative. */
  select(picks: Int32Array, fill = 0): Affine {
    if (picks.length === this.size && picks.every((pick, i) => pick === i)) return this
    const bias = new Float64Array(picks.length)
    for (let i = 0; i < picks.length; i++) {
      if (picks[i] >= this.size) {
        throw invalidArgument(`Index ${picks[i]} is outside a vector of ${this.size} values.`)
      }
      bias[i] = picks[i] < 0 ? fill : this.bias[picks[i]]
    }
    return this.mapTerms((matrix) => selectRows(matrix, picks), bias)
  }

  /** Leaves out terms that lose all their entries, so that their nodes can be dropped. */
  private mapTerms(change: (matrix: SparseMatrix) => SparseMatrix, bias: Float64Array): Affine {
    const terms = new Map<number, SparseMatrix>()
    let entries = 0
    for (const [source, matrix] of this.terms) {
      const changed = change(matrix)
      entries += footprint(changed)
      checkEntryCount(entries)
      if (changed.column.length > 0) terms.set(source, changed)
    }
    return new Affine(terms, bias)
  }

  requireSize(size: number): void {
    if (size !== this.size) {
      throw invalidArgument(
        `A vector of ${this.size} values can't be combined with one of ${size}.`,
      )
    }
  }
}

/** Empty rows take memory too, which adds up in a long vector with many small terms. */
function footprint(matrix: SparseMatrix): number {
  return Math.max(matrix.rows, matrix.column.length)
}
