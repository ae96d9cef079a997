import { addMultiple, dot } from '../vectors.js'
import type { RowGroup } from './rows.js'

/**
 * The mean and covariance of the elements that a group of rows reads. The covariance is L D L^T,
 * with L unit lower triangular. Only correlations within a block of columns are kept.
 */
export interface Covariance {
  readonly mean: Float64Array
  /** D: the variance of each element that the earlier ones in its block don't explain. */
  readonly residual: Float64Array
  /** Row j holds the entries of L from the start of j's block up to, but without, the diagonal. */
  readonly lower: readonly Float64Array[]
}

/**
 * Each variance is raised by a share of itself, so that rounding doesn't lean on correlations that
 * real inputs may lack. The share grows with the columns per input, as chance correlations do.
 */
const DAMPING = 0.02
const DAMPING_PER_COLUMN_PER_INPUT = 0.2

/**
 * Factors each group's covariance over the weighted `vectors`, in blocks as wide as about `work`
 * multiplications allow.
 */
export function factorCovariances(
  groups: readonly RowGroup[],
  vectors: readonly Float64Array[],
  weights: Float64Array,
  work: number,
): Covariance[] {
  const { means, deviations } = centre(vectors, weights)
  const columnCount = groups.reduce((sum, { columns }) => sum + columns.length, 0)
  const widest = Math.max(1, Math.min((2 * work) / (columnCount * vectors.length), vectors.length))
  return groups.map(({ columns }) => {
    const blocks = Math.max(1, Math.ceil(columns.length / widest))
    const width = Math.ceil(columns.length / blocks)
    const damping = DAMPING + (DAMPING_PER_COLUMN_PER_INPUT * width) / vectors.length
    const residual = new Float64Array(columns.length)
    const lower: Float64Array[] = []
    const scaled = new Float64Array(width)
    for (let j = 0; j < columns.length; j++) {
      const first = j - (j % width)
      const own = deviations[columns[j]]
      const row = new Float64Array(j - first)
      for (let k = 0; k < row.length; k++) {
        const earlier = lower[first + k]
        scaled[k] = dot(own, deviations[columns[first + k]]) - dot(earlier, scaled)
        row[k] = residual[first + k] > 0 ? scaled[k] / residual[first + k] : 0
      }
      residual[j] = (1 + damping) * dot(own, own) - dot(row, scaled)
      lower.push(row)
    }
    return { mean: Float64Array.from(columns, (column) => means[column]), residual, lower }
  })
}

export function weightedMean(
  vectors: readonly Float64Array[],
  weights: Float64Array,
): Float64Array {
  const mean = new Float64Array(vectors[0].length)
  for (const [n, vector] of vectors.entries()) addMultiple(mean, 0, vector, weights[n])
  return mean
}

/** Each element's deviations from its mean, weighted so that their dot products are covariances. */
function centre(
  vectors: readonly Float64Array[],
  weights: Float64Array,
): { means: Float64Array; deviations: Float64Array[] } {
  const means = weightedMean(vectors, weights)
  const roots = weights.map(Math.sqrt)
  const deviations = Array.from(means, (mean, i) => {
    const deviation = new Float64Array(vectors.length)
    for (let n = 0; n < vectors.length; n++) deviation[n] = roots[n] * (vectors[n][i] - mean)
    return deviation
  })
  return { means, deviations }
}
