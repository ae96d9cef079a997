// Whether a draft keeps the tolerance, and whether its base modulus holds the outputs.
import type { SlotNoiseModel } from '../../../analysis/slot-noise.js'
import { seededRandom } from '../../random.js'
import { largestMagnitude, multiplyElements, sum } from '../../vectors.js'
import { type Analysis, asRun } from './analysis.js'
import type { Candidate } from './candidates.js'
import { boundErrors, simulator } from './errors.js'
import type { Trace } from './propagate.js'
import type { Verified } from './schedule.js'

/** Covers the rounding of the bounds themselves. */
const HEADROOM = 1.01
/** The first guess at the outputs' mean error, in tolerances. */
const FIRST_ERROR = 2
/** Bits come whole, so errors can double from one round to the next. */
const ERROR_MARGIN = 2.5

export interface Verdict {
  /** The errors, in tolerances. */
  readonly excess: number
  /** Set if the candidate has a ring and passes. */
  readonly verified: Verified | undefined
  /** What the next draft should make room for. */
  readonly reaches: number[]
}

/** For each output, a bound on its coefficients at a scale of 1, before any error is known. */
export function firstReaches({ program, magnitudes, gains }: Analysis): number[] {
  return program.outputs.map(
    (step) => HEADROOM ** 2 * reachOf(magnitudes[step]) + FIRST_ERROR / gains.ofStep[step],
  )
}

export function check(
  analysis: Analysis,
  model: SlotNoiseModel,
  { draft, keyNoise, schedule }: Candidate,
): Verdict {
  const { program, goal, magnitudes } = analysis
  const errors = boundErrors(analysis, draft, model.bounds(keyNoise))
  // Only models are simulated, and a simulator starts by drawing its pool of errors.
  let noisyRun: ((inputs: Trace) => Trace) | undefined
  const simulate = asRun(analysis, (inputs) => {
    noisyRun ??= simulator(program, draft, model.deviations(keyNoise), seededRandom(1))
    return noisyRun(inputs)
  })
  const excess = goal.typical?.excess(simulate) ?? worstShare(analysis, errors)
  const reachesWith = (margin: number): number[] =>
    program.outputs.map(
      (step) => HEADROOM * reachOf(magnitudes[step]) + margin * reachOf(errors[step]),
    )
  const isRight =
    excess <= 1 && reachesWith(HEADROOM).every((reach, i) => 2 * reach < draft.spans[i])
  return {
    excess,
    verified:
      schedule && isRight
        ? { ...schedule, draft, simulate, errors: errors.map(largestMagnitude) }
        : undefined,
    reaches: reachesWith(ERROR_MARGIN).map((reach) => HEADROOM * reach),
  }
}

/** No coefficient is larger than the mean of the slots' magnitudes. */
function reachOf(magnitudes: Float64Array): number {
  return sum(magnitudes) / magnitudes.length
}

function worstShare({ program, strictness }: Analysis, errors: Trace): number {
  const shares = program.outputs.map((step, i) => multiplyElements(errors[step], strictness[i]))
  return largestMagnitude(shares.map(largestMagnitude))
}
