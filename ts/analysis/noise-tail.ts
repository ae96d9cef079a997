// From a noise's deviation to a bound that fails with a given probability. docs/noise.md derives it.

/**
 * At each complex root of x^n + 1, a noise term is a product of Gaussian values. The shape counts
 * them, because a product of many, or a power of one, has a far heavier tail than a Gaussian.
 */
export interface NoiseShape {
  /** The power of the secret. */
  readonly secretPower: number
  /** How many other, independent factors there are; at least 1. */
  readonly factors: number
  /** How many more times one of those may occur. */
  readonly repeats: number
}

/** ln(x!) for real x >= 0, by Stirling's series, with an error below 10^-6. */
export function logFactorial(x: number): number {
  if (x < 8) return logFactorial(x + 1) - Math.log(x + 1)
  return (
    (x + 0.5) * Math.log(x) - x + 0.5 * Math.log(2 * Math.PI) + 1 / (12 * x) - 1 / (360 * x ** 3)
  )
}

/** ln E[X^order], where X is the term's squared magnitude at a root, over its nominal variance. */
function logMoment({ secretPower, factors, repeats }: NoiseShape, order: number): number {
  // A squared complex Gaussian is exponential, and E[E^k] = k!.
  return (
    logFactorial(secretPower * order) +
    logFactorial((repeats + 1) * order) +
    (factors - 1) * logFactorial(order)
  )
}

/** ln of a value that X passes with probability at most e^-surprise, by Markov's inequality. */
export function logQuantile(shape: NoiseShape, surprise: number): number {
  let least = Number.POSITIVE_INFINITY
  for (let order = 1; order < 2 * surprise; order *= 1.05) {
    least = Math.min(least, (logMoment(shape, order) + surprise) / order)
  }
  return least
}

const tailFactors = new Map<string, number>()

/**
 * No coefficient passes this multiple of the nominal deviation, except with probability
 * 2^-failureBits. A coefficient averages the values at n/2 pairs of roots, so it is large either as
 * a Gaussian sum of many of them or through a single huge one. The bound adds both ways.
 */
export function tailFactor(shape: NoiseShape, degree: number, failureBits: number): number {
  const key = [shape.secretPower, shape.factors, shape.repeats, degree, failureBits].join()
  let factor = tailFactors.get(key)
  if (factor === undefined) {
    // Each way gets half of the probability, shared among its 2n tails or its n/2 roots.
    const surprise = (failureBits + 1) * Math.LN2
    const many =
      Math.sqrt(2 * (surprise + Math.log(2 * degree))) * Math.exp(logMoment(shape, 1) / 2)
    const single =
      (2 / Math.sqrt(degree)) * Math.exp(logQuantile(shape, surprise + Math.log(degree / 2)) / 2)
    factor = many + single
    // Shapes can come from other people's bytes, so the table must not grow without bound.
    if (tailFactors.size >= 4096) tailFactors.clear()
    tailFactors.set(key, factor)
  }
  return factor
}
