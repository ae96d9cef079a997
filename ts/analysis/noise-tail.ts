// From a noise's deviation to a bound that fails with a given probability. docs/noise.md derives it.
import {
  coefficientMoments,
  envelopeMoments,
  type LogMoments,
  logRootMoment,
  type NoiseShape,
} from './noise-moments.js'

/**
 * ln of a value that X, the squared magnitude at a root over its nominal variance, passes with
 * probability at most e^-surprise, by Markov's inequality.
 */
export function logQuantile(shape: NoiseShape, degree: number, surprise: number): number {
  let least = Number.POSITIVE_INFINITY
  for (let order = 1; order < 2 * surprise; order *= 1.05) {
    least = Math.min(least, (logRootMoment(shape, degree, order) + surprise) / order)
  }
  return least
}

const tailFactors = new Map<string, number>()

/**
 * No coefficient passes this multiple of the nominal deviation, except with probability
 * 2^-failureBits.
 */
export function tailFactor(shape: NoiseShape, degree: number, failureBits: number): number {
  const key = `${shape.secretPower},${shape.factors},${shape.repeats},${degree},${failureBits}`
  let factor = tailFactors.get(key)
  if (factor === undefined) {
    factor = Math.exp(logLargestCoefficient(shape, degree, failureBits * Math.LN2))
    // Shapes can come from other people's bytes, so the table must not grow without bound.
    if (tailFactors.size >= 4096) tailFactors.clear()
    tailFactors.set(key, factor)
  }
  return factor
}

function logLargestCoefficient(shape: NoiseShape, degree: number, surprise: number): number {
  const byUnion = logMarkovBound(
    coefficientMoments(shape, degree),
    degree,
    surprise + Math.log(degree),
  )
  // The envelope's bound is never below sqrt(n), and takes long to find for a light tail.
  if (byUnion <= Math.log(degree) / 2) return byUnion
  // One huge root makes all n coefficients large at once, and the envelope counts that only once.
  return Math.min(byUnion, logMarkovBound(envelopeMoments(shape, degree), degree, surprise))
}

/** Markov's inequality holds at every order, so this takes the one where it stops improving. */
function logMarkovBound(moments: LogMoments, degree: number, surprise: number): number {
  let least = Number.POSITIVE_INFINITY
  for (let order = 2; order <= degree / 2; order += 2) {
    const bound = (moments(order) + surprise) / order
    if (bound >= least) break
    least = bound
  }
  return least
}
