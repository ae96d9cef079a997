// Chooses CKKS's scales, moduli and key-switching digits for a slot program: the cheapest that are
// secure, can't overflow and keep the tolerance. docs/planner.md explains the search.
import { bitLengthOf } from '../../../analysis/ring-parameters.js'
import { largestModulusBits } from '../../../analysis/security.js'
import { SlotNoiseModel } from '../../../analysis/slot-noise.js'
import type { PackedProgram } from '../../slot-program.js'
import { largestMagnitude } from '../../vectors.js'
import { fitsMemory } from '../cost.js'
import { cheapest, type Misfit, type SecurityGoals } from '../schedule.js'
import { type Analysis, analyse, type RealGoal } from './analysis.js'
import { cheapestCandidate, type SharedRing } from './candidates.js'
import { check, firstReaches } from './check.js'
import { type Draft, primesOf } from './draft.js'
import { EffortBracket } from './effort.js'
import { withEffort } from './gains.js'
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

function search(
  analysis: Analysis,
  model: SlotNoiseModel,
  modulusBits: number,
  shared: SharedRing | undefined,
): Verified | Misfit {
  const { program, peaks, gains } = analysis
  const bracket = new EffortBracket(program.groups.length ** (1 / gains.power))
  let reaches = firstReaches(analysis)
  let best: Verified | undefined
  for (let round = 1; ; round++) {
    const request = { gains: withEffort(program, gains, peaks, bracket.effort), reaches }
    const candidate = cheapestCandidate(analysis, model, modulusBits, request, shared)
    const { excess, verified, reaches: next } = check(analysis, model, candidate)
    best = cheapest([best, verified])
    const hasRing = candidate.schedule !== undefined
    const hasSlack = bracket.correct(excess, hasRing)
    const isSettled = (verified || !hasRing) && !hasSlack
    if (isSettled || !Number.isFinite(excess) || round === MAX_ROUNDS) {
      return best ?? blame(analysis, candidate.draft, modulusBits, excess)
    }
    // Bounds from a draft that was far too coarse say nothing about the next one.
    if (excess < 4) reaches = next
  }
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
