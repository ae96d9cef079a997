import type { NoiseShape } from '../../ts/analysis/noise-moments.js'
import type { Random } from '../support/random.js'

export function shapeOf(secretPower: number, factors: number, repeats: number): NoiseShape {
  return { secretPower, factors, repeats }
}

export const peakAt = (degree: number): number => Math.log(degree / 2) + 1

/** By the midpoint rule. */
export function integrate(
  f: (x: number) => number,
  from: number,
  to: number,
  steps = 4000,
): number {
  const width = (to - from) / steps
  let sum = 0
  for (let i = 0; i < steps; i++) sum += f(from + (i + 0.5) * width)
  return sum * width
}

/** A term's squared magnitude at one root, over its nominal variance. */
export function sampleRoot(shape: NoiseShape, degree: number, random: Random): number {
  const exponential = () => -Math.log(1 - random.next())
  let secret = exponential()
  while (secret > peakAt(degree)) secret = exponential()
  let product = secret ** shape.secretPower * exponential() ** shape.repeats
  for (let k = 0; k < shape.factors; k++) product *= exponential()
  return product
}

/** A term's coefficients over its nominal deviation, from independent values at the roots. */
export function sampleCoefficients(
  shape: NoiseShape,
  degree: number,
  random: Random,
): Float64Array {
  const coefficients = new Float64Array(degree)
  for (let exponent = 1; exponent < degree; exponent += 2) {
    const amplitude = 2 * Math.sqrt(sampleRoot(shape, degree, random) / degree)
    const angle = 2 * Math.PI * random.next()
    for (let i = 0; i < degree; i++) {
      coefficients[i] += amplitude * Math.cos(angle - (Math.PI * exponent * i) / degree)
    }
  }
  return coefficients
}
