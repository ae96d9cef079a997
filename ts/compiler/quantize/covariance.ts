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

/** Added to each variance, as a share of it, since few inputs overstate the correlations. */
const DAMPING = 0.02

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
  const widest = Math.max(1, Math.min((2 * work) / (columnCount * vectors.length), 512))
  return groups.map(({ columns }) => {
    const width = Math.ceil(columns.length / Math.ceil(columns.length / widest))
    const damping = DAMPING + (0.2 * width) / vectors.length
    const residual = new Float64Array(columns.length)
    const lower: Float64Array[] = []
    const scaled = new Float64Array(width || 0)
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
  vectors.forEach((vector, n) => {
    for (let i = 0; i < mean.length; i++) mean[i] += weights[n] * vector[i]
  })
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

/** Over the length of `left`. Four sums let the processor overlap the additions. */
export function dot(left: Float64Array, right: Float64Array): number {
  let a = 0
  let b = 0
  let c = 0
  let d = 0
  let i = 0
  for (; i + 3 < left.length; i += 4) {
    a += left[i] * right[i]
    b += left[i + 1] * right[i + 1]
    c += left[i + 2] * right[i + 2]
    d += left[i + 3] * right[i + 3]
  }
  for (; i < left.length; i++) a += left[i] * right[i]
  return a + b + c + d
}
