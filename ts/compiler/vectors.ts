import type { SparseMatrix } from './graph.js'

/** Adds matrix * vector to `sums`. */
export function addProduct(sums: Float64Array, matrix: SparseMatrix, vector: Float64Array): void {
  const { rows, columns, rowStart, column, value } = matrix
  for (let row = 0; row < rows; row++) {
    const start = rowStart[row]
    const end = rowStart[row + 1]
    let total = 0
    if (end - start === columns) total = dot(vector, value, start)
    else for (let entry = start; entry < end; entry++) total += value[entry] * vector[column[entry]]
    sums[row] += total
  }
}

/** All of `left` times `right` from `first` on. Four sums let the processor overlap additions. */
export function dot(left: Float64Array, right: Float64Array, first: number = 0): number {
  let a = 0
  let b = 0
  let c = 0
  let d = 0
  let i = 0
  for (; i + 3 < left.length; i += 4) {
    a += left[i] * right[first + i]
    b += left[i + 1] * right[first + i + 1]
    c += left[i + 2] * right[first + i + 2]
    d += left[i + 3] * right[first + i + 3]
  }
  for (; i < left.length; i++) a += left[i] * right[first + i]
  return a + b + c + d
}

/** Adds factor * one row of the matrix to `sums`. */
export function addRow(
  sums: Float64Array,
  matrix: SparseMatrix,
  row: number,
  factor: number,
): void {
  const { columns, rowStart, column, value } = matrix
  const start = rowStart[row]
  const end = rowStart[row + 1]
  if (end - start === columns) addMultiple(sums, 0, value.subarray(start, end), factor)
  else for (let entry = start; entry < end; entry++) sums[column[entry]] += factor * value[entry]
}

/** Adds factor * vector to `sums` from `first` on. Unrolled, because it is the hottest loop. */
export function addMultiple(
  sums: Float64Array,
  first: number,
  vector: Float64Array,
  factor: number,
): void {
  let i = 0
  for (; i + 3 < vector.length; i += 4) {
    sums[first + i] += factor * vector[i]
    sums[first + i + 1] += factor * vector[i + 1]
    sums[first + i + 2] += factor * vector[i + 2]
    sums[first + i + 3] += factor * vector[i + 3]
  }
  for (; i < vector.length; i++) sums[first + i] += factor * vector[i]
}

/** Adds (factor * vector)^2 to `sums`, element by element. */
export function addSquares(sums: Float64Array, vector: Float64Array, factor: number): void {
  for (let i = 0; i < vector.length; i++) sums[i] += factor * vector[i] * factor * vector[i]
}

export function multiplyElements(left: Float64Array, right: Float64Array): Float64Array {
  const product = new Float64Array(left.length)
  for (let i = 0; i < product.length; i++) product[i] = left[i] * right[i]
  return product
}

export function largestMagnitude(values: ArrayLike<number>): number {
  let largest = 0
  for (let i = 0; i < values.length; i++) largest = Math.max(largest, Math.abs(values[i]))
  return largest
}

export function sum(values: Float64Array): number {
  return values.reduce((total, value) => total + value, 0)
}

/** The parts end to end. A single one is not copied. */
export function concatenate(parts: readonly Float64Array[]): Float64Array {
  if (parts.length === 1) return parts[0]
  const joined = new Float64Array(parts.reduce((length, part) => length + part.length, 0))
  let first = 0
  for (const part of parts) {
    joined.set(part, first)
    first += part.length
  }
  return joined
}
