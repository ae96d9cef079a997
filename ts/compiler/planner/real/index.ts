// Chooses CKKS's scales, moduli and key-switching digits for a slot program: the cheapest that are
// secure, can't overflow and keep the tolerance. docs/planner.md explains the search.
import { bitLengthOf } from '../../../analysis/ring-parameters.js'
import { largestModulusBits } from '../../../analysis/security.js'
import { SlotNoiseModel } from '../../../analysis/slot-noise.js'
import { seededRandom } from '../../quantize/random.js'
import type { PackedProgram } from '../../slot-program.js'
import { largestMagnitude, multiplyElements, sum } from '../../vectors.js'
import { fitsMemory } from '../cost.js'
import { cheapest, type Misfit, type SecurityGoals } from '../schedule.js'
import { type Analysis, analyse, asRun, type RealGoal } from './analysis.js'
import { cheapestCandidate, type SharedRing } from './candidates.js'
import { type Draft, primesOf } from './draft.js'
import { boundErrors, simulator } from './errors.js'
import { withEffort } from './gains.js'
import type { Trace } from './propagate.js'
import { type RealSchedule, toSchedule, type Verified } from './schedule.js'

export type { RealGoal, Run } from './analysis.js'
export type { RealCheckpoint, RealSchedule } from './schedule.js'

/** The analysis holds several doubles for each slot of each step. */
const MAX_TRACED_SLOTS = 2 ** 25
/** Squares of magnitudes stay within doubles. */
const MAX_MAGNITUDE = 2 ** 480
/** Beyond this many tolerances in a value, doubles and the bits of a reply may run out. */
const FINEST = 2 ** 38
const MAX_ROUNDS = 10
/** Errors from this share of the tolerance up are near enough; the search aims between it and 1. */
const NEAR_ENOUGH = 0.4
/** The first guess at the outputs' mean error, in tolerances. */
const FIRST_ERROR = 2
const AIM = 0.8
/** Covers the rounding of the bounds themselves. */
const HEADROOM = 1.01
/** Bits come whole, so errors can double from one round to the next. */
const ERROR_MARGIN = 2.5

/** With `shared`, the program runs on another schedule's ring, so that the two share their keys. */
export function planReal(
  packed: PackedProgram,
  goal: RealGoal,
  goals: SecurityGoals & { readonly degree: number },
  shared?: SharedRing,
): RealSchedule | Misfit {
  const outOfMemory: Misfit = { step: packed.origins[packed.outputs[0]], cause: 'memory' }
  if (packed.steps.length * packed.slots > MAX_TRACED_SLOTS) return outOfMemory
  const analysis = analyse(packed, goal)
  const huge = analysis.peaks.findIndex((peak) => !(peak < MAX_MAGNITUDE))
  if (huge >= 0) return { step: analysis.program.steps[huge].origin, cause: 'range' }
  const model = new SlotNoiseModel(goals.degree, goals.failureBits)
  const found = search(
    analysis,
    model,
    largestModulusBits(goals.degree, goals.securityBits),
    shared,
  )
  if ('cause' in found) return found
  return fitsMemory(found.executable, goals.degree) ? toSchedule(analysis, found) : outOfMemory
}

/** Errors fall in proportion to the effort, so each round corrects it by what the last one missed. */
function search(
  analysis: Analysis,
  model: SlotNoiseModel,
  modulusBits: number,
  shared: SharedRing | undefined,
): Verified | Misfit {
  const { program, goal, magnitudes, peaks, gains } = analysis
  let effort = program.groups.length ** (1 / gains.power)
  let reaches = program.outputs.map(
    (step) => HEADROOM ** 2 * reachOf(magnitudes[step]) + FIRST_ERROR / gains.ofStep[step],
  )
  let best: Verified | undefined
  let [tooLittle, enough] = [0, Number.POSITIVE_INFINITY]
  for (let round = 1; ; round++) {
    const request = { gains: withEffort(program, gains, peaks, effort), reaches }
    const { draft, keyNoise, schedule } = cheapestCandidate(
      analysis,
      model,
      modulusBits,
      request,
      shared,
    )
    const errors = boundErrors(program, magnitudes, peaks, draft, model.bounds(keyNoise))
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
    if (schedule && isRight) {
      best = cheapest([
        best,
        { ...schedule, draft, simulate, errors: errors.map(largestMagnitude) },
      ])
    }
    // Without a ring, only less effort can help, and a longer modulus costs twice as much.
    const nearEnough = schedule ? NEAR_ENOUGH : AIM ** 2
    if (excess > 1) tooLittle = effort
    else enough = effort
    // An effort that was just enough may not be, once the reaches have grown.
    if (enough <= tooLittle) enough = Number.POSITIVE_INFINITY
    // Where the effort is ever lower and no error follows it, the least precision rules them all.
    const isNarrow = tooLittle > 0 ? enough < 4 * tooLittle : round >= 3
    const isSettled = (isRight || !schedule) && (!(excess < nearEnough) || isNarrow)
    if (isSettled || !Number.isFinite(excess) || round === MAX_ROUNDS) {
      return best ?? blame(analysis, draft, modulusBits, excess)
    }
    if (excess > 1 || (excess < nearEnough && !isNarrow)) {
      const corrected = effort * Math.min(Math.max(excess / AIM, 2 ** -16), 2 ** 16)
      const isBetween = corrected > tooLittle && corrected < enough
      effort = isBetween ? corrected : Math.sqrt(tooLittle * enough)
    }
    // Bounds from a draft that was far too coarse say nothing about the next one.
    if (excess < 4) reaches = reachesWith(ERROR_MARGIN).map((reach) => HEADROOM * reach)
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

function blame(
  { program, peaks, gains }: Analysis,
  draft: Draft,
  limit: number,
  excess: number,
): Misfit {
  const { steps } = program
  // Doubles round each value to a share of its size, and no scale mends that.
  const felt = peaks.map((peak, index) => peak * gains.ofStep[index])
  const finest = largestMagnitude(felt)
  const modulusBits = bitLengthOf(primesOf(draft))
  if (!(excess <= 1) && finest > FINEST) {
    return {
      step: steps[felt.findLastIndex((each) => each >= finest / 2)].origin,
      cause: 'precision',
    }
  }
  const spent = draft.divisors.map((_, stage) =>
    bitLengthOf(draft.divisors.slice(0, stage + 1).flat()),
  )
  const first = steps.find(({ stage, group }, index) => {
    const held = Math.log2(2 * draft.scales.ofGroup[group] * peaks[index])
    return (spent[stage - 1] ?? 0) + held > limit
  })
  return { step: (first ?? steps[steps.length - 1]).origin, cause: 'depth', modulusBits }
}
