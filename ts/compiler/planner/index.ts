// Chooses moduli and levels for a slot program: the cheapest that are secure and decrypt.
import {
  balancedShape,
  chooseRing,
  primeCountFor,
  type RingParameters,
  type RingShape,
} from '../../analysis/ring-parameters.js'
import { largestModulusBits, type SecurityBits } from '../../analysis/security.js'
import type { Executable } from '../executable.js'
import { keyCost, peakBytes, runCost } from './cost.js'
import { assignLevels, type StagedProgram } from './levels.js'
import { plainModulusChoices } from './plain-moduli.js'
import { type Prediction, predict } from './predict.js'

export { stageProgram } from './levels.js'

/** A run whose values need more memory than this doesn't fit. */
const MAX_PEAK_BYTES = 512 * 2 ** 20

export interface Requirements {
  readonly degree: number
  /** No output has a larger magnitude. */
  readonly bound: bigint
  readonly securityBits: SecurityBits
  readonly failureBits: number
}

export interface Schedule extends Prediction {
  readonly ring: RingParameters
  readonly plainModuli: readonly number[]
  readonly executable: Executable
  readonly inputLevel: number
  readonly outputLevel: number
  /** Of one run for all the plaintext moduli, in the units of cost.ts. */
  readonly cost: number
}

/** Undefined if nothing fits at the degree. */
export function planProgram(
  program: StagedProgram,
  requirements: Requirements,
): Schedule | undefined {
  const schedules = plainModulusChoices(requirements.bound, requirements.degree).flatMap(
    (plainModuli) =>
      ringShapes(requirements).map((shape) =>
        schedule(program, chooseRing(shape, plainModuli), plainModuli, requirements.failureBits),
      ),
  )
  return cheapest(schedules, ({ cost, executable, ring }) => cost + keyCost(executable, ring))
}

/** The same on a ring that is already chosen, so that the two programs share their keys. */
export function planOnRing(
  program: StagedProgram,
  ring: RingParameters,
  requirements: Requirements,
): Schedule | undefined {
  let best: Schedule | undefined
  for (const plainModuli of plainModulusChoices(requirements.bound, ring.degree)) {
    if (plainModuli.some((prime) => ring.primes.includes(prime))) continue
    const candidate = schedule(program, ring, plainModuli, requirements.failureBits)
    // More and smaller primes pay only while they allow lower levels.
    if (best && !(candidate && candidate.cost < best.cost)) break
    best = candidate
  }
  return best
}

function ringShapes({ degree, securityBits }: Requirements): RingShape[] {
  const modulusBits = largestModulusBits(degree, securityBits)
  const most = primeCountFor(modulusBits)
  const shapes: RingShape[] = []
  // A modulus of half the length would have fitted the degree below.
  for (let primeCount = Math.ceil(most / 2); primeCount <= most; primeCount++) {
    const balanced = balancedShape(degree, modulusBits, primeCount)
    shapes.push(balanced)
    const specialCounts = new Set(
      [0, 1, balanced.specialCount].filter((count) => count < primeCount),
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
): Schedule | undefined {
  const evaluate = (levels: readonly number[]): Schedule | undefined => {
    const executable = assignLevels(program, levels)
    const prediction = predict(executable, ring, plainModuli, failureBits)
    if (!prediction) return undefined
    return {
      ...prediction,
      ring,
      plainModuli,
      executable,
      inputLevel: levels[0],
      outputLevel: levels[levels.length - 1],
      cost: plainModuli.length * runCost(executable, ring, prediction.replyBits),
    }
  }
  let levels: number[] = new Array(program.stageCount).fill(ring.primes.length)
  let best = evaluate(levels)
  if (!best) return undefined
  const reply = program.stageCount - 1
  for (const stage of [reply, ...levels.slice(1).keys()]) {
    for (let level = levels[stage] - 1; level >= 1; level--) {
      const lowered = levels.map((known, later) =>
        later >= stage ? Math.min(known, level) : known,
      )
      const candidate = evaluate(lowered)
      if (!candidate) break
      if (candidate.cost < best.cost) [levels, best] = [lowered, candidate]
    }
  }
  return peakBytes(best.executable, ring.degree) <= MAX_PEAK_BYTES ? best : undefined
}

function cheapest(
  schedules: readonly (Schedule | undefined)[],
  price: (schedule: Schedule) => number,
): Schedule | undefined {
  return schedules.filter((each) => each !== undefined).sort((x, y) => price(x) - price(y))[0]
}
