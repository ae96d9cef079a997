// Chooses BFV's moduli and levels for a slot program: the cheapest that are secure and decrypt.
import { NOISE_LIMIT } from '../../../analysis/bfv-noise.js'
import {
  balancedShape,
  chooseRing,
  primeCountFor,
  type RingParameters,
  type RingShape,
} from '../../../analysis/ring-parameters.js'
import { largestModulusBits } from '../../../analysis/security.js'
import { cheapest, fullCost, type Misfit, type SecurityGoals } from '../schedule.js'
import { assignLevels, type StagedProgram } from './levels.js'
import { plainModulusChoices } from './plain-moduli.js'
import { predict } from './predict.js'
import { atTopLevel, type ExactSchedule, lowered } from './schedule.js'

export { stageProgram } from './levels.js'
export type { ExactSchedule } from './schedule.js'

/** More stages than this make a program deep. */
const DEEP = 8

export interface Requirements extends SecurityGoals {
  readonly degree: number
  /** No output has a larger magnitude. */
  readonly bound: bigint
}

export function planExact(
  program: StagedProgram,
  requirements: Requirements,
): ExactSchedule | Misfit {
  const shapes = ringShapes(requirements)
  const choices = plainModulusChoices(requirements.bound, requirements.degree)
  let best: ExactSchedule | undefined
  for (const plainModuli of choices) {
    const candidate = onCheapestRing(program, shapes, plainModuli, requirements.failureBits)
    // More and smaller primes pay only while they allow lower levels.
    if (best && !(candidate && fullCost(candidate) < fullCost(best))) break
    best = candidate
  }
  return best ?? blame(program, shapes, choices, requirements.failureBits)
}

/** The same on a ring that is already chosen, so that the two programs share their keys. */
export function planExactOnRing(
  program: StagedProgram,
  ring: RingParameters,
  requirements: Requirements,
): ExactSchedule | undefined {
  let best: ExactSchedule | undefined
  for (const plainModuli of plainModulusChoices(requirements.bound, ring.degree)) {
    if (plainModuli.some((prime) => ring.primes.includes(prime))) continue
    const top = atTopLevel(program, ring, plainModuli, requirements.failureBits)
    const candidate = top && lowered(program, top, requirements.failureBits)
    if (best && !(candidate && candidate.cost < best.cost)) break
    best = candidate
  }
  return best
}

function onCheapestRing(
  program: StagedProgram,
  shapes: readonly RingShape[],
  plainModuli: readonly number[],
  failureBits: number,
): ExactSchedule | undefined {
  const found: ExactSchedule[] = []
  let mostPrimes = Number.POSITIVE_INFINITY
  for (const shape of shapes) {
    if (shape.primeCount > mostPrimes) break
    const candidate = atTopLevel(program, chooseRing(shape, plainModuli), plainModuli, failureBits)
    if (!candidate) continue
    // Beyond the fewest primes that work, only special ones for larger digits can pay.
    if (found.length === 0) mostPrimes = shape.primeCount + 2 + shape.primeCount / 5
    found.push(candidate)
  }
  // Lowering a deep program takes seconds, so only the most promising rings get that far.
  const promising = found
    .sort((x, y) => fullCost(x) - fullCost(y))
    .slice(0, program.stageCount > DEEP ? 2 : undefined)
  return cheapest(promising.map((top) => lowered(program, top, failureBits)))
}

/** By rising number of primes. The last has no special one. */
function ringShapes({ degree, securityBits, parties }: Requirements): RingShape[] {
  const modulusBits = largestModulusBits(degree, securityBits)
  const most = primeCountFor(modulusBits)
  const shapes: RingShape[] = []
  // A modulus of half the length would have fitted the degree below.
  for (let primeCount = Math.ceil(most / 2); primeCount <= most; primeCount++) {
    const balanced = { ...balancedShape(degree, modulusBits, primeCount), parties }
    shapes.push(balanced)
    const specialCounts = new Set(
      [balanced.specialCount, 1, 0].filter((count) => count < primeCount),
    )
    for (const specialCount of specialCounts) {
      // Groups no longer than the special modulus add almost no noise.
      shapes.push({
        ...balanced,
        specialCount,
        primesPerGroup: Math.max(1, specialCount),
        digitsPerGroup: 1,
      })
    }
  }
  return shapes
}

/** Finds where the noise overflows with the smallest plaintext primes and the longest modulus. */
function blame(
  program: StagedProgram,
  shapes: readonly RingShape[],
  choices: readonly number[][],
  failureBits: number,
): Misfit {
  const { steps, stageCount } = program
  const last = steps.findLast(({ stage }) => stage < stageCount - 1)?.origin ?? ''
  const plainModuli = choices.at(-1)
  if (!plainModuli) return { step: last, cause: 'range' }
  const ring = chooseRing(shapes[shapes.length - 1], plainModuli)
  const leveled = assignLevels(program, new Array(stageCount).fill(ring.primes.length))
  const { boundAt, replyBits } = predict(leveled, ring, plainModuli, failureBits)
  const first = steps.find((_, index) => !(boundAt(leveled.placed[index]) < NOISE_LIMIT))
  return { step: first?.origin ?? last, cause: replyBits ? 'memory' : 'depth' }
}
