// Chernoff-Cramér bounds: Pr[X >= x] <= exp(K(θ) - θx) for every θ >= 0. A θ short of the best
// one only loosens a bound, so the searches here can't make one wrong.
import { deviationOf, type ErrorModel, tiltError } from './error-model.js'
import { bisect } from './numerics.js'
import { type Run, reachOf } from './runs.js'
import { type Tilted, tiltRuns } from './tilting.js'

/** A bound is flat around its best θ, so θ needs few digits. */
const STEPS = 20
/** In units of 1/deviation. No bound that a double can hold needs more for a normal error. */
const MOST_TILT = 64
const MOST_PIECES = 2048

/** Bounds Pr[|error| > threshold]. */
export function chernoffTail(model: ErrorModel, threshold: number): number {
  const least = threshold + 1
  const isPast = (theta: number) => tiltError(model, theta).mean >= least
  const theta = bisect(0, MOST_TILT / deviationOf(model), isPast, STEPS)
  return Math.min(1, 2 * Math.exp(tiltError(model, theta).log - theta * least))
}

/** A magnitude that the error exceeds with probability at most 2^-failureBits. */
export function chernoffMagnitude(model: ErrorModel, failureBits: number): number {
  const surprise = (failureBits + 1) * Math.LN2
  const isPast = (theta: number) => {
    const { log, mean } = tiltError(model, theta)
    return theta * mean - log >= surprise
  }
  const theta = bisect(0, MOST_TILT / deviationOf(model), isPast, STEPS)
  return (tiltError(model, theta).log + surprise) / theta
}

/** A length that `count` independent draws exceed with probability at most 2^-failureBits. */
export function chernoffNorm(runs: readonly Run[], count: number, failureBits: number): number {
  const reach = reachOf(runs)
  if (reach === 0) return 0
  const squares = runs.flatMap(squaresOf)
  const surprise = (failureBits * Math.LN2) / count
  const exponent = (theta: number, { log, mean }: Tilted) => theta * mean - log
  const isPast = (theta: number) => exponent(theta, tiltRuns(squares, theta)) >= surprise
  const theta = bisect(0, MOST_TILT / reach ** 2, isPast, STEPS)
  const meanSquare = (tiltRuns(squares, theta).log + surprise) / theta
  return Math.sqrt(count * Math.min(meanSquare, reach ** 2))
}

/** A long run is cut into pieces that each count as their largest square, so the bound holds. */
function squaresOf({ low, high, mass }: Run): Run[] {
  const size = Math.ceil((high - low + 1) / MOST_PIECES)
  const pieces = []
  for (let first = low; first <= high; first += size) {
    const last = Math.min(high, first + size - 1)
    const square = Math.max(first ** 2, last ** 2)
    pieces.push({ low: square, high: square, mass: mass * (last - first + 1) })
  }
  return pieces
}
