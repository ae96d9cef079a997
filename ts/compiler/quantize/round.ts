import { addMultiple, dot, largestMagnitude } from '../vectors.js'
import type { Covariance } from './covariance.js'

/** Scales are tried within a factor e^(SPREAD / 2) of the plan; a few tries stay closer. */
const SPREAD = 0.5
const TRIES_FOR_FULL_SPREAD = 32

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
 * Rounds the row at about `tries` scales around `planned`, and keeps the one for which
 * `cost(mean squared error of the row's value, scale)` is least. Dropping the row competes too.
 */
export function searchRow(
  target: RowTarget,
  planned: number,
  tries: number,
  cost: (error: number, scale: number) => number,
): RoundedRow {
  const { weights, covariance } = target
  const size = weights.length
  let best: RoundedRow = { weights: new Float64Array(size), bias: 0, scale: 0 }
  if (planned === 0) return best

  // In the basis of L the errors are uncorrelated; the last coordinate is the mean.
  const whitened = new Float64Array(size + 1)
  for (let j = 0; j < size; j++) carry(whitened, j, weights[j], covariance.lower[j])
  whitened[size] = target.mean
  const inner = (left: Float64Array, right: Float64Array): number =>
    weightedDot(covariance.residual, left, right) + left[size] * right[size]
  const energy = inner(whitened, whitened)
  const misses = new Float64Array(size + 1)
  let leastCost = cost(energy, 0)
  for (const scale of scalesToTry(weights, planned, tries)) {
    const row = roundRow(target, scale, misses)
    // The part of the error along the row itself only changes the scale, so it is free.
    const along = inner(misses, whitened) / energy
    const across = Math.max(0, inner(misses, misses) - along ** 2 * energy)
    const fitted = scale - along
    if (!(fitted > scale / 2)) continue
    const rowCost = cost(across / fitted ** 2, fitted)
    if (rowCost < leastCost) {
      leastCost = rowCost
      best = { ...row, scale: fitted }
    }
  }
  return best
}

function weightedDot(weights: Float64Array, left: Float64Array, right: Float64Array): number {
  let sum = 0
  for (let j = 0; j < weights.length; j++) sum += weights[j] * left[j] * right[j]
  return sum
}

function scalesToTry(weights: Float64Array, planned: number, tries: number): number[] {
  const step = SPREAD / Math.max(tries, TRIES_FOR_FULL_SPREAD)
  const scales = Array.from(
    { length: tries },
    (_, i) => planned * Math.exp(step * (i - (tries - 1) / 2)),
  )
  // Pooling, residual and diagonal rows are exact with weights of 1, however many bits are planned.
  const largest = largestMagnitude(weights)
  if (largest > 0) scales.push(1 / largest)
  return scales
}
