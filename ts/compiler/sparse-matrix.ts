import { CipherloomError } from '../runtime/errors.js'
import type { SparseMatrix } from './graph.js'
import { addProduct } from './vectors.js'

/** An entry takes 12 bytes, so the largest matrix takes about 200 MB. */
const MAX_MATRIX_ENTRIES = 2 ** 24

/** Multiply-adds in one matrix product: a few seconds of work. */
const MAX_PRODUCT_STEPS = 2 ** 30

/** Receives the entries of one row, in rising column order. */
export type PutEntry = (column: number, value: number) => void

export function checkEntryCount(entries: number): void {
  if (entries > MAX_MATRIX_ENTRIES) {
    throw new CipherloomError(
      'MODEL_TOO_LARGE',
      `A linear step needs a matrix of ${entries} entries, and the limit is ` +
        `${MAX_MATRIX_ENTRIES}. Use smaller layers or a smaller input.`,
    )
  }
}

/** Builds a matrix row by row. `maxEntries` bounds the number of calls to `put`. */
export function buildMatrix(
  rows: number,
  columns: number,
  maxEntries: number,
  writeRow: (row: number, put: PutEntry) => void,
): SparseMatrix {
  checkEntryCount(Math.max(rows, maxEntries))
  const rowStart = new Int32Array(rows + 1)
  const column = new Int32Array(maxEntries)
  const value = new Float64Array(maxEntries)
  let count = 0
  const put: PutEntry = (entryColumn, entryValue) => {
    column[count] = entryColumn
    value[count++] = entryValue
  }
  for (let row = 0; row < rows; row++) {
    writeRow(row, put)
    rowStart[row + 1] = count
  }
  if (count === maxEntries) return { rows, columns, rowStart, column, value }
  return { rows, columns, rowStart, column: column.slice(0, count), value: value.slice(0, count) }
}

export function identityMatrix(size: number): SparseMatrix {
  return buildMatrix(size, size, size, (row, put) => put(row, 1))
}

export function multiplyVector(matrix: SparseMatrix, vector: Float64Array): Float64Array {
  const result = new Float64Array(matrix.rows)
  addProduct(result, matrix, vector)
  return result
}

export function scaleRows(matrix: SparseMatrix, factors: Float64Array): SparseMatrix {
  const { rows, rowStart } = matrix
  const value = matrix.value.slice()
  for (let row = 0; row < rows; row++) {
    for (let i = rowStart[row]; i < rowStart[row + 1]; i++) value[i] *= factors[row]
  }
  return { ...matrix, value }
}

/** Row r of the result is row `picks[r]` of the matrix, or empty where that is negative. */
export function selectRows(matrix: SparseMatrix, picks: Int32Array): SparseMatrix {
  const { rowStart, column, value } = matrix
  let entries = 0
  for (const pick of picks) if (pick >= 0) entries += rowStart[pick + 1] - rowStart[pick]
  return buildMatrix(picks.length, matrix.columns, entries, (row, put) => {
    const pick = picks[row]
    if (pick < 0) return
    for (let i = rowStart[pick]; i < rowStart[pick + 1]; i++) put(column[i], value[i])
  })
}

export function addMatrices(left: SparseMatrix, right: SparseMatrix): SparseMatrix {
  const mergeRow = (row: number, put: PutEntry): void => {
    let i = left.rowStart[row]
    let j = right.rowStart[row]
    while (i < left.rowStart[row + 1] || j < right.rowStart[row + 1]) {
      const leftColumn = i < left.rowStart[row + 1] ? left.column[i] : left.columns
      const rightColumn = j < right.rowStart[row + 1] ? right.column[j] : right.columns
      const column = Math.min(leftColumn, rightColumn)
      const leftValue = leftColumn === column ? left.value[i++] : 0
      const rightValue = rightColumn === column ? right.value[j++] : 0
      put(column, leftValue + rightValue)
    }
  }
  let entries = 0
  for (let row = 0; row < left.rows; row++) mergeRow(row, () => entries++)
  return buildMatrix(left.rows, left.columns, entries, mergeRow)
}

/** The multiply-adds that `multiplyMatrices(left, right)` takes. */
export function productSteps(left: SparseMatrix, right: SparseMatrix): number {
  let steps = 0
  for (const inner of left.column) steps += right.rowStart[inner + 1] - right.rowStart[inner]
  return steps
}

/** Gustavson's row-by-row product, run twice so that the size is known before allocating. */
export function multiplyMatrices(left: SparseMatrix, right: SparseMatrix): SparseMatrix {
  if (productSteps(left, right) > MAX_PRODUCT_STEPS) {
    throw new CipherloomError(
      'MODEL_TOO_LARGE',
      `Fusing consecutive linear steps takes more than ${MAX_PRODUCT_STEPS} multiplications. ` +
        'Use smaller layers, or put an activation between them.',
    )
  }
  const sums = new Float64Array(right.columns)
  const touched = new Int32Array(right.columns)
  const lastRow = new Int32Array(right.columns).fill(-1)
  const accumulateRow = (row: number): number => {
    let count = 0
    for (let i = left.rowStart[row]; i < left.rowStart[row + 1]; i++) {
      const inner = left.column[i]
      const weight = left.value[i]
      for (let j = right.rowStart[inner]; j < right.rowStart[inner + 1]; j++) {
        const column = right.column[j]
        if (lastRow[column] !== row) {
          lastRow[column] = row
          sums[column] = 0
          touched[count++] = column
        }
        sums[column] += weight * right.value[j]
      }
    }
    return count
  }
  let entries = 0
  for (let row = 0; row < left.rows; row++) entries += accumulateRow(row)
  lastRow.fill(-1)
  return buildMatrix(left.rows, right.columns, entries, (row, put) => {
    for (const column of touched.subarray(0, accumulateRow(row)).sort()) put(column, sums[column])
  })
}
