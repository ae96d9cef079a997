import { addMultiple, dot } from '../vectors.js'
import type { Covariance } from './covariance.js'

/** A float row, as a function of the integers that it reads. */
export interface RowTarget {
  readonly weights: Float64Array
  /** The float row's mean value. Matching it also cancels the mean error of earlier nodes. */
  readonly mean: number
  readonly covariance: Covariance
}

export interface RoundedRow {
  readonly weights: Float64Array
  readonly bias: number
  /** The row's integer is about scale * its float value. */
  readonly scale: number
}

/**
 * Rounds scale * row to whole numbers, from the last weight to the first. Each weight makes up for
 * the errors so far as well as its element predicts theirs, and the bias for their mean: Babai's
 * nearest plane, in the metric of the covariance. `misses` receives what is left of each error.
 */
export function roundRow(
  { weights, mean, covariance }: RowTarget,
  scale: number,
  misses: Float64Array = new Float64Array(weights.length + 1),
): RoundedRow {
  const rounded = new Float64Array(weights.length)
  misses.fill(0)
  for (let j = weights.length - 1; j >= 0; j--) {
    const ideal = scale * weights[j]
    rounded[j] = Math.floor(ideal + misses[j] + 0.5)
    carry(misses, j, ideal - rounded[j], covariance.lower[j])
  }
  const idealBias = scale * mean - dot(rounded, covariance.mean)
  const bias = Math.round(idealBias)
  misses[weights.length] = idealBias - bias
  return { weights: rounded, bias, scale }
}

/** Adds amount * row j of L to the vector. */
function carry(vector: Float64Array, j: number, amount: number, lower: Float64Array): void {
  addMultiple(vector, j - lower.length, lower, amount)
  vector[j] += amount
}

/**
 * Rounds rows that share a scale at each of `scales`, and keeps the result for which
 * `cost(the rows' summed mean squared error, scale)` is least. Dropping the rows competes too.
 */
export function searchScales(
  targets: readonly RowTarget[],
  scales: readonly number[],
  cost: (error: number, scale: number) => number,
): RoundedRow[] {
  const whitened = targets.map(whiten)
  const misses = whitened.map((row) => new Float64Array(row.length))
  const inner = (left: Float64Array[], right: Float64Array[]): number =>
    targets.reduce(
      (total, { covariance }, r) => total + meanProduct(covariance, left[r], right[r]),
      0,
    )
  const energy = inner(whitened, whitened)
  let best: RoundedRow[] = targets.map(({ weights }) => ({
    weights: new Float64Array(weights.length),
    bias: 0,
    scale: 0,
  }))
  let leastCost = cost(energy, 0)
  for (const scale of scales) {
    const rows = targets.map((target, r) => roundRow(target, scale, misses[r]))
    // The part of the error along the rows themselves only changes the scale, so it is free.
    const along = inner(misses, whitened) / energy
    const across = Math.max(0, inner(misses, misses) - along ** 2 * energy)
    const fitted = scale - along
    if (!(fitted > scale / 2)) continue
    const rowsCost = cost(across / fitted ** 2, fitted)
    if (rowsCost < leastCost) {
      leastCost = rowsCost
      best = rows.map((row) => ({ ...row, scale: fitted }))
    }
  }
  return best
}

/** The row in the basis of L, where its coordinates are uncorrelated, and then its mean. */
function whiten({ weights, mean, covariance }: RowTarget): Float64Array {
  const whitened = new Float64Array(weights.length + 1)
  for (let j = 0; j < weights.length; j++) carry(whitened, j, weights[j], covariance.lower[j])
  whitened[weights.length] = mean
  return whitened
}

/** The mean product of the values of two whitened rows. */
function meanProduct({ residual }: Covariance, left: Float64Array, right: Float64Array): number {
  let total = left[residual.length] * right[residual.length]
  for (let j = 0; j < residual.length; j++) total += residual[j] * left[j] * right[j]
  return total
}
