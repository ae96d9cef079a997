// The distribution of an error that is too wide to list, from its exact generating function.
// Unlike the normal approximation, this keeps a small relative error far into the tails.
import { type ErrorModel, tiltError } from './error-model.js'
import { sum } from './numerics.js'

/** The relative error falls as 1/n, and is no longer small with fewer products than this. */
export const LEAST_SADDLEPOINT_DIMENSION = 64

/** Between points, in deviations of the tilted error. Interpolating then costs under 0.2%. */
const STRIDE = 0.125
const MOST_POINTS = 2000
const SAMPLES_A_SIDE = 2 ** 15

/** Probabilities of single values, sampled at the multiples of `step` and centred on zero. */
export function saddlepointMasses(
  model: ErrorModel,
  floor: number,
): { step: number; masses: Float64Array } {
  const points = logDensities(model, Math.log(floor))
  const reach = points[points.length - 1].error
  const step = Math.ceil(reach / SAMPLES_A_SIDE)
  const middle = Math.floor(reach / step)
  const masses = new Float64Array(2 * middle + 1)
  for (let at = 0, next = 1; at <= middle; at++) {
    while (next < points.length - 1 && points[next].error < at * step) next++
    const [left, right] = [points[next - 1], points[next]]
    const share = (at * step - left.error) / (right.error - left.error)
    masses[middle - at] = masses[middle + at] = Math.exp(left.log + share * (right.log - left.log))
  }
  const total = step * sum(masses)
  return { step, masses: masses.map((mass) => mass / total) }
}

/** Daniels's density, up to a constant: exp(K(θ) - θx) / sqrt(K''(θ)) at x = K'(θ). */
function logDensities(model: ErrorModel, logFloor: number): { error: number; log: number }[] {
  const points = []
  for (let theta = 0; points.length < MOST_POINTS; ) {
    const { log, mean, variance } = tiltError(model, theta)
    // A bounded error has been tilted against the end of its range.
    if (variance < 1) break
    const exponent = log - theta * mean
    points.push({ error: mean, log: exponent - Math.log(variance) / 2 })
    if (exponent < logFloor) break
    theta += STRIDE / Math.sqrt(variance)
  }
  return points
}
