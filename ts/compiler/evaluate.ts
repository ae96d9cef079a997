import { invalidArgument } from '../runtime/arguments.js'
import { CipherloomError } from '../runtime/errors.js'
import type { Graph, LinearNode, SparseMatrix } from './graph.js'
import { addProduct, largestMagnitude, multiplyElements } from './vectors.js'

/** The graph's outputs in double precision. */
export function evaluateFloat(graph: Graph, input: ArrayLike<number>): Float64Array {
  const values = evaluateNodes(graph, input)
  return values[values.length - 1]
}

/** The value of every node in double precision. */
export function evaluateNodes(graph: Graph, input: ArrayLike<number>): Float64Array[] {
  checkLength(graph, input)
  const values: Float64Array[] = []
  for (const node of graph.nodes) {
    if (node.kind === 'input') {
      values.push(Float64Array.from(input))
    } else if (node.kind === 'product') {
      values.push(multiplyElements(values[node.left], values[node.right]))
    } else {
      values.push(applyLinear(node, (source) => values[source]))
    }
  }
  return values
}

/** A linear node's value in double precision, given those of the earlier nodes. */
export function applyLinear(node: LinearNode, of: (source: number) => Float64Array): Float64Array {
  const sums = node.bias.slice()
  for (const { source, matrix } of node.terms) addProduct(sums, matrix, of(source))
  return sums
}

/** Whole numbers: doubles where that is exact, since they are many times faster. */
type Integers = Float64Array | bigint[]

/** Sums and products of whole doubles are exact below 2^53; one bit covers the estimates' rounding. */
export const EXACT_BITS = 52

/** Narrower limbs would take more passes over a matrix than BigInt products cost. */
const LEAST_LIMB_BITS = 8

/** The outputs of an integer graph on whole-number inputs, with no rounding at any size. */
export function evaluateExact(graph: Graph, input: ArrayLike<number>): bigint[] {
  checkLength(graph, input)
  const values: Integers[] = []
  for (const node of graph.nodes) {
    if (node.kind === 'input') values.push(wholeNumbers(input))
    else if (node.kind === 'linear') values.push(exactLinear(node, values))
    else values.push(exactProduct(values[node.left], values[node.right]))
  }
  return toBigInts(values[values.length - 1])
}

function exactProduct(left: Integers, right: Integers): Integers {
  if (left instanceof Float64Array && right instanceof Float64Array) {
    const product = multiplyElements(left, right)
    if (largestMagnitude(product) <= 2 ** EXACT_BITS) return product
  }
  const factors = toBigInts(right)
  return toBigInts(left).map((value, i) => value * factors[i])
}

function exactLinear(node: LinearNode, values: readonly Integers[]): Integers {
  let reach = largestMagnitude(node.bias)
  for (const { source, matrix } of node.terms) {
    const vector = values[source]
    reach += vector instanceof Float64Array ? rowNorm(matrix) * largestMagnitude(vector) : Infinity
  }
  if (reach <= 2 ** EXACT_BITS) return applyLinear(node, (source) => values[source] as Float64Array)
  const sums = toBigInts(node.bias)
  for (const { source, matrix } of node.terms) {
    const limbBits = EXACT_BITS - Math.ceil(Math.log2(rowNorm(matrix) + 1))
    const vector = toBigInts(values[source])
    if (limbBits >= LEAST_LIMB_BITS) addProductByLimbs(sums, matrix, vector, limbBits)
    else addBigProduct(sums, matrix, vector)
  }
  return sums
}

/** Splits the vector into signed limbs, so narrow that each one's product is exact in doubles. */
function addProductByLimbs(
  sums: bigint[],
  matrix: SparseMatrix,
  vector: readonly bigint[],
  limbBits: number,
): void {
  const width = BigInt(limbBits)
  const rest = [...vector]
  const limbs = new Float64Array(rest.length)
  for (let shift = 0n; rest.some((value) => value !== 0n); shift += width) {
    for (let i = 0; i < rest.length; i++) {
      const limb = BigInt.asIntN(limbBits, rest[i])
      limbs[i] = Number(limb)
      rest[i] = (rest[i] - limb) >> width
    }
    const partial = new Float64Array(matrix.rows)
    addProduct(partial, matrix, limbs)
    for (let row = 0; row < matrix.rows; row++) sums[row] += BigInt(partial[row]) << shift
  }
}

function addBigProduct(sums: bigint[], matrix: SparseMatrix, vector: readonly bigint[]): void {
  const { rows, rowStart, column, value } = matrix
  for (let row = 0; row < rows; row++) {
    for (let entry = rowStart[row]; entry < rowStart[row + 1]; entry++) {
      sums[row] += BigInt(value[entry]) * vector[column[entry]]
    }
  }
}

const rowNorms = new WeakMap<SparseMatrix, number>()

/** The largest sum of magnitudes in a row. Kept, because it costs as much as an evaluation. */
function rowNorm(matrix: SparseMatrix): number {
  let norm = rowNorms.get(matrix)
  if (norm === undefined) {
    const sums = new Float64Array(matrix.rows)
    const ones = new Float64Array(matrix.columns).fill(1)
    addProduct(sums, { ...matrix, value: matrix.value.map(Math.abs) }, ones)
    norm = largestMagnitude(sums)
    rowNorms.set(matrix, norm)
  }
  return norm
}

function toBigInts(values: Integers): bigint[] {
  return values instanceof Float64Array ? Array.from(values, BigInt) : values
}

function wholeNumbers(input: ArrayLike<number>): Float64Array {
  for (let i = 0; i < input.length; i++) {
    if (!Number.isInteger(input[i])) {
      throw new CipherloomError('NOT_A_NUMBER', `Input element ${i} must be a whole number.`)
    }
  }
  return Float64Array.from(input)
}

function checkLength(graph: Graph, input: ArrayLike<number>): void {
  const { size } = graph.nodes[0]
  if (input.length !== size) {
    throw invalidArgument(`The input has ${input.length} elements, but the model takes ${size}.`)
  }
}
