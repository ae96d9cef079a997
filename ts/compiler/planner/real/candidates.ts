// Puts drafts on rings, with each way of switching keys, and prices them.
import { keyShapes } from '../../../analysis/ckks-parameters.js'
import { bitLengthOf, type RingParameters } from '../../../analysis/ring-parameters.js'
import type { SlotNoiseModel } from '../../../analysis/slot-noise.js'
import { runCost } from '../cost.js'
import { cheapest, type Schedule } from '../schedule.js'
import type { Analysis } from './analysis.js'
import { type Chain, type Draft, type DraftRequest, draft, levelsOf, primesOf } from './draft.js'
import { emit } from './emit.js'

/** How much more noise than a rescaling a key switch may add. More allows fewer, larger digits. */
const KEY_NOISES = [2 ** 2, 2 ** 8, 2 ** 16, 2 ** 24, 2 ** 38]

/** Moduli that another schedule has chosen. */
export interface SharedRing {
  readonly ring: RingParameters
  readonly chain: Chain
}

export interface Candidate {
  readonly draft: Draft
  /** What a key switch adds, as a multiple of what a rescaling does. */
  readonly keyNoise: number
  /** With its vectors not yet scaled. Undefined if no secure ring has the draft's primes. */
  readonly schedule: Schedule | undefined
}

export function cheapestCandidate(
  analysis: Analysis,
  model: SlotNoiseModel,
  modulusBits: number,
  request: Pick<DraftRequest, 'gains' | 'reaches'>,
  shared: SharedRing | undefined,
): Candidate {
  const { degree } = model
  const { program, goal } = analysis
  const switchesKeys = program.steps.some(({ op }) => op === 'rotate' || op === 'multiply')
  const keyNoises = shared ? [model.keyNoiseOf(shared.ring)] : KEY_NOISES
  const candidates = keyNoises.slice(0, switchesKeys ? undefined : 1).map((allowed): Candidate => {
    const noise = goal.typical ? model.deviations(allowed) : model.bounds(allowed)
    const drafted = draft(analysis, { ...request, degree, noise, chain: shared?.chain })
    const primes = primesOf(drafted)
    const rings = shared ? [shared.ring] : ringsWith(primes, degree, modulusBits)
    const quiet = rings.filter((ring) => !switchesKeys || model.keyNoiseOf(ring) <= allowed)
    // With the quietest keys, a greater effort must make up for what a product lacks.
    const fits =
      (drafted.scales.coversProducts || allowed === keyNoises[0]) &&
      quiet.length > 0 &&
      drafted.outputLifts.every((lift) => lift >= 1)
    const schedule = fits ? cheapestOn(quiet, analysis, drafted) : undefined
    const keyNoise = schedule && switchesKeys ? model.keyNoiseOf(schedule.ring) : allowed
    return { draft: drafted, keyNoise, schedule }
  })
  const best = cheapest(candidates.map(({ schedule }) => schedule))
  return candidates.find(({ schedule }) => schedule === best) ?? candidates[0]
}

function ringsWith(primes: number[], degree: number, modulusBits: number): RingParameters[] {
  if (bitLengthOf(primes) > modulusBits) return []
  const bare = { degree, primes, specialPrimes: [], primesPerGroup: 1, digitsPerGroup: 1 }
  return [bare, ...keyShapes(degree, primes, modulusBits)]
}

function cheapestOn(
  rings: readonly RingParameters[],
  { program }: Analysis,
  drafted: Draft,
): Schedule | undefined {
  const { scales, outputLifts, replyBits } = drafted
  const levels = levelsOf(drafted)
  const executable = emit(program, scales, levels, outputLifts, false)
  return cheapest(
    rings.map((ring) => ({
      ring,
      executable,
      replyBits,
      inputLevel: levels[0],
      outputLevel: drafted.base.length,
      cost: runCost(executable, ring, replyBits, 'ckks'),
    })),
  )
}
