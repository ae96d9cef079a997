// The moments of a noise term, at one root and in one coefficient. docs/noise.md derives them.
import { logFactorial } from './log-factorial.js'
import { secretPeak } from './secret-bound.js'

/**
 * At each complex root of x^n + 1, a noise term is a product of Gaussian values. The shape counts
 * them, because a product of many, or a power of one, has a far heavier tail than a Gaussian.
 */
export interface NoiseShape {
  /** The power of the secret. */
  readonly secretPower: number
  /** How many independent factors occur once each; at least 1. */
  readonly factors: number
  /** The power of one more factor: the mask of an operand that products may use again and again. */
  readonly repeats: number
}

/** ln E[S^power], for an exponential S that is known to be at most `peak`. */
export function logTruncatedMoment(power: number, peak: number): number {
  // The series of the lower incomplete gamma function, whose terms are all positive.
  let series = 0
  for (let j = 1, next = 1 / (power + 1); next > series * Number.EPSILON; j++) {
    series += next
    next *= peak / (power + 1 + j)
  }
  return (power + 1) * Math.log(peak) + Math.log(series / Math.expm1(peak))
}

/** ln E[X^order], where X is the term's squared magnitude at a root, over its nominal variance. */
export function logRootMoment(shape: NoiseShape, degree: number, order: number): number {
  // At least 1, so that it also covers the part of a + b * s that the secret doesn't multiply.
  const secret = Math.max(0, logTruncatedMoment(shape.secretPower * order, secretPeak(degree)))
  // A squared complex Gaussian is exponential, and E[E^k] = k!.
  return secret + shape.factors * logFactorial(order) + logFactorial(shape.repeats * order)
}

/** ln E[v^order], for an even order up to n/2. */
export type LogMoments = (order: number) => number

/** Of one coefficient over the nominal deviation: the sum of 2 sqrt(X / n) cos(θ) over the roots. */
export function coefficientMoments(shape: NoiseShape, degree: number): LogMoments {
  const series = powerOfSeries(
    (q) => logRootMoment(shape, degree, q) - 2 * logFactorial(q),
    degree / 2,
  )
  return (order) => series(order / 2) + logFactorial(order) - (order / 2) * Math.log(degree)
}

/** Of the same sum without its cosines, which no coefficient can pass. */
export function envelopeMoments(shape: NoiseShape, degree: number): LogMoments {
  // E[sqrt(X)] is taken as sqrt(E[X]), which also holds when X is a mean of several such values.
  const ofMagnitude = (power: number): number =>
    power === 1 ? logRootMoment(shape, degree, 1) / 2 : logRootMoment(shape, degree, power / 2)
  const series = powerOfSeries((power) => ofMagnitude(power) - logFactorial(power), degree / 2)
  return (order) => series(order) + logFactorial(order) + (order / 2) * Math.log(4 / degree)
}

/**
 * The log coefficients of f^exponent, from those of a series f that starts with 1. Up to the index
 * `exponent`, the recurrence has no negative term, so nothing cancels.
 */
function powerOfSeries(
  logCoefficient: (index: number) => number,
  exponent: number,
): (index: number) => number {
  const [base, power] = [[0], [0]]
  return (index) => {
    for (let next = power.length; next <= index; next++) {
      base.push(logCoefficient(next))
      const parts: number[] = []
      for (let i = 1; i <= next; i++) {
        parts.push(Math.log((i * (exponent + 1)) / next - 1) + base[i] + power[next - i])
      }
      power.push(logOfSum(parts))
    }
    return power[index]
  }
}

function logOfSum(logs: readonly number[]): number {
  const largest = Math.max(...logs)
  return largest + Math.log(logs.reduce((sum, each) => sum + Math.exp(each - largest), 0))
}
