// Sun, Li, Liu, Luo and Gu's scaled-sigma sampling: count failures with the error enlarged s-fold,
// fit ln P = a + b ln s + c / s², and read the fit at s = 1.
import { checkArray, checkInteger, checkOptions, invalidArgument } from '../../runtime/arguments.js'
import { type Counts, checkCounts, missRate, type RateEstimate } from './binomial.js'
import { checkReal } from './checks.js'
import { normalQuantile, sum } from './numerics.js'

export interface ScaledCounts extends Counts {
  /** The factor by which the deviation of the whole error was multiplied. */
  readonly scale: number
}

const UNKNOWNS = 3
const MOST_ROUNDS = 100
/** Keeps the weight p / (1 - p) finite if a round overshoots. */
const MOST_RATE = 0.99

/** The interval covers the sampling error, but not a tail that has some other shape. */
export function fitScaledSampling(
  samples: readonly ScaledCounts[],
  options: { confidence?: number } = {},
): RateEstimate {
  const points = checkSamples(samples)
  const miss = missRate(options, 'fitScaledSampling')
  const { logRate, variance } = maximizeLikelihood(points)
  const margin = Math.sqrt(variance) * normalQuantile(miss)
  const rate = (log: number) => Math.exp(Math.min(0, log))
  return {
    failureRate: rate(logRate),
    failureInterval: [rate(logRate - margin), rate(logRate + margin)],
  }
}

function checkSamples(samples: readonly ScaledCounts[]): ScaledCounts[] {
  checkInteger(checkArray(samples, 'samples').length, 'The number of samples', UNKNOWNS, 10000)
  const points = Array.from(samples, (sample) => {
    checkOptions(sample, ['scale', 'failures', 'trials'], 'A sample')
    return { scale: checkReal(sample.scale, 'scale', 1, 1000), ...checkCounts(sample) }
  })
  if (points.some(({ failures, trials }) => failures > trials / 2)) {
    throw invalidArgument(
      'The fit holds only in the tail. Leave out scales at which most trials fail.',
    )
  }
  const failing = new Set(points.filter((point) => point.failures > 0).map((point) => point.scale))
  if (failing.size < UNKNOWNS) {
    throw invalidArgument(
      'The fit needs failures at three scales. Use larger scales or more trials.',
    )
  }
  return points
}

/**
 * Maximizes the binomial likelihood by reweighted least squares. Unlike a fit to the logarithms of
 * the counts, it also learns from scales with no failures.
 */
function maximizeLikelihood(points: readonly ScaledCounts[]): {
  logRate: number
  variance: number
} {
  // Both slopes' columns vanish at s = 1, so the intercept is the answer.
  const slopes = [points.map((p) => Math.log(p.scale)), points.map((p) => p.scale ** -2 - 1)]
  let rates = points.map(({ failures, trials }) => (failures + 0.1) / (trials + 1))
  let previous = Number.NaN
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const weights = rates.map((rate, at) => (points[at].trials * rate) / (1 - rate))
    const targets = rates.map(
      (rate, at) => Math.log(rate) + points[at].failures / points[at].trials / rate - 1,
    )
    const { intercept, variance, fitted } = regress(slopes, targets, weights)
    if (Math.abs(intercept - previous) < 1e-6) return { logRate: intercept, variance }
    previous = intercept
    rates = fitted.map((log) => Math.min(MOST_RATE, Math.exp(Math.max(-300, log))))
  }
  throw invalidArgument('These counts fit no Gaussian tail. Spread the scales or use more trials.')
}

/** Weighted least squares by Gram-Schmidt, as the columns are nearly parallel. */
function regress(slopes: number[][], targets: number[], weights: number[]) {
  const dot = (a: number[], b: number[]) => sum(a.map((value, at) => weights[at] * value * b[at]))
  const basis: number[][] = []
  const residual = (column: number[]) =>
    basis.reduce((rest, axis) => {
      const share = dot(rest, axis) / dot(axis, axis)
      return rest.map((value, at) => value - share * axis[at])
    }, column)
  for (const column of slopes) basis.push(residual(column))
  // What the slopes can't explain of a constant column determines the intercept by itself.
  const ones = residual(targets.map(() => 1))
  basis.push(ones)
  const variance = 1 / dot(ones, ones)
  const fitted = residual(targets).map((error, at) => targets[at] - error)
  return { intercept: dot(targets, ones) * variance, variance, fitted }
}
