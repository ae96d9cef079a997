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
import { fitsMemory, runCost } from '../cost.js'
import {
  type Checkpoint,
  cheapest,
  fullCost,
  type Misfit,
  type Schedule,
  type SecurityGoals,
} from '../schedule.js'
import { lastSteps } from '../terms.js'
import { assignLevels, type StagedProgram } from './levels.js'
import { plainModulusChoices } from './plain-moduli.js'
import { predict } from './predict.js'

export { stageProgram } from './levels.js'

export interface Requirements extends SecurityGoals {
  readonly degree: number
  /** No output has a larger magnitude. */
  readonly bound: bigint
}

export interface ExactSchedule extends Schedule {
  readonly scheme: 'bfv'
  readonly plainModuli: readonly number[]
  readonly noiseBudget: number
  checkpoints(): Checkpoint[]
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
    const candidate = schedule(program, ring, plainModuli, requirements.failureBits)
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
    const candidate = schedule(program, chooseRing(shape, plainModuli), plainModuli, failureBits)
    if (!candidate) continue
    // Beyond the fewest primes that work, only special ones for larger digits can pay.
    if (found.length === 0) mostPrimes = shape.primeCount + 2 + shape.primeCount / 5
    found.push(candidate)
  }
  return cheapest(found)
}

/** By rising number of primes. The last has no special one. */
function ringShapes({ degree, securityBits }: Requirements): RingShape[] {
  const modulusBits = largestModulusBits(degree, securityBits)
  const most = primeCountFor(modulusBits)
  const shapes: RingShape[] = []
  // A modulus of half the length would have fitted the degree below.
  for (let primeCount = Math.ceil(most / 2); primeCount <= most; primeCount++) {
    const balanced = balancedShape(degree, modulusBits, primeCount)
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

/** Lowers the reply and then each stage, wherever noise allows it and it saves anything. */
function schedule(
  program: StagedProgram,
  ring: RingParameters,
  plainModuli: readonly number[],
  failureBits: number,
): ExactSchedule | undefined {
  const evaluate = (levels: readonly number[]): ExactSchedule | undefined => {
    const leveled = assignLevels(program, levels)
    const prediction = predict(leveled, ring, plainModuli, failureBits)
    const { executable, replyBits, noiseBudget } = prediction
    if (!replyBits) return undefined
    return {
      scheme: 'bfv',
      ring,
      plainModuli,
      executable,
      replyBits,
      noiseBudget,
      inputLevel: levels[0],
      outputLevel: levels[levels.length - 1],
      cost: plainModuli.length * runCost(executable, ring, replyBits, 'bfv'),
      checkpoints: () =>
        lastSteps(program.steps.map(({ origin }) => origin)).map(([name, step]) => {
          const { op, sources } = program.steps[step]
          const instruction = leveled.placed[op === 'output' ? sources[0] : step]
          return { name, instruction, predicted: prediction.boundAt(instruction) }
        }),
    }
  }
  let levels: number[] = new Array(program.stageCount).fill(ring.primes.length)
  let best = evaluate(levels)
  if (!best) return undefined
  const reply = program.stageCount - 1
  for (const stage of [reply, ...levels.slice(1).keys()]) {
    const start = levels
    // Noise only grows as a level falls, so the lowest that works is found by halving.
    for (let [fails, works] = [0, start[stage]]; works - fails > 1; ) {
      const level = (fails + works) >> 1
      const lowered = start.map((known, later) => (later >= stage ? Math.min(known, level) : known))
      const candidate = evaluate(lowered)
      if (candidate) works = level
      else fails = level
      if (candidate && candidate.cost < best.cost) [levels, best] = [lowered, candidate]
    }
  }
  return fitsMemory(best.executable, ring.degree) ? best : undefined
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
