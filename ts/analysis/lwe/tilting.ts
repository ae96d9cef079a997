// Exponential tilting: weighting each value x by exp(θx). It gives moments at θ = 0, and tail
// bounds and saddlepoint densities elsewhere.
import type { Run } from './runs.js'

/** The cumulant generating function ln E[exp(θX)] at one θ, and its first two derivatives. */
export interface Tilted {
  readonly log: number
  readonly mean: number
  readonly variance: number
}

/** Gathers the parts of a mixture, relative to the heaviest so far so that nothing overflows. */
export class Mixture {
  private peak = Number.NEGATIVE_INFINITY
  private weight = 0
  private mean = 0
  private squares = 0

  add(log: number, mean: number, variance: number): void {
    if (log > this.peak) {
      const shrink = Math.exp(this.peak - log)
      this.weight *= shrink
      this.squares *= shrink
      this.peak = log
    }
    const weight = Math.exp(log - this.peak)
    const offset = mean - this.mean
    const share = weight / (this.weight + weight)
    this.squares += weight * variance + offset * offset * this.weight * share
    this.mean += offset * share
    this.weight += weight
  }

  total(): Tilted {
    const { peak, weight, mean, squares } = this
    return { log: peak + Math.log(weight), mean, variance: squares / weight }
  }
}

export function tiltRuns(runs: readonly Run[], theta: number): Tilted {
  const mixture = new Mixture()
  for (const { low, high, mass } of runs) {
    const width = high - low + 1
    const centre = (low + high) / 2
    const log = Math.log(mass * width) + theta * centre
    if (width === 1) {
      mixture.add(log, centre, 0)
      continue
    }
    // A real uniform of this width is the sum of the integer one and a real one of width 1.
    const whole = tiltInterval(width, theta)
    const unit = tiltInterval(1, theta)
    mixture.add(
      log + whole.log - unit.log,
      centre + whole.mean - unit.mean,
      whole.variance - unit.variance,
    )
  }
  return mixture.total()
}

/** A real uniform variable centred on zero, for which E[exp(θX)] = sinh(y) / y. */
function tiltInterval(width: number, theta: number): Tilted {
  const half = width / 2
  const y = theta * half
  const size = Math.abs(y)
  // The closed forms cancel near zero.
  if (size < 1e-3) {
    return { log: (y * y) / 6, mean: (half * y) / 3, variance: half ** 2 * (1 / 3 - (y * y) / 15) }
  }
  return {
    log: size + Math.log(-Math.expm1(-2 * size) / (2 * size)),
    mean: half * (1 / Math.tanh(y) - 1 / y),
    variance: half ** 2 * (1 / y ** 2 - 1 / Math.sinh(y) ** 2),
  }
}
