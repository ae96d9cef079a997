// Gives a program its levels on a ring that is already chosen.
import type { RingParameters } from '../../../analysis/ring-parameters.js'
import { fitsMemory, runCost } from '../cost.js'
import type { Checkpoint, Schedule } from '../schedule.js'
import { lastSteps } from '../terms.js'
import { assignLevels, type StagedProgram } from './levels.js'
import { predict } from './predict.js'

export interface ExactSchedule extends Schedule {
  readonly scheme: 'bfv'
  readonly plainModuli: readonly number[]
  readonly noiseBudget: number
  checkpoints(): Checkpoint[]
}

/** With no prime dropped. Undefined if even that doesn't decrypt. */
export function atTopLevel(
  program: StagedProgram,
  ring: RingParameters,
  plainModuli: readonly number[],
  failureBits: number,
): ExactSchedule | undefined {
  const levels = new Array(program.stageCount).fill(ring.primes.length)
  return atLevels(program, { ring, plainModuli }, levels, failureBits)
}

/** Lowers the reply and then each stage, wherever noise allows it and it saves anything. */
export function lowered(
  program: StagedProgram,
  top: ExactSchedule,
  failureBits: number,
): ExactSchedule | undefined {
  let levels: number[] = new Array(program.stageCount).fill(top.inputLevel)
  let best = top
  for (const stage of [program.stageCount - 1, ...levels.slice(1).keys()]) {
    const start = levels
    // Noise only grows as a level falls, so the lowest that works is found by halving.
    for (let [fails, works] = [0, start[stage]]; works - fails > 1; ) {
      const level = (fails + works) >> 1
      const tried = start.map((known, later) => (later >= stage ? Math.min(known, level) : known))
      const candidate = atLevels(program, top, tried, failureBits)
      if (candidate) works = level
      else fails = level
      if (candidate && candidate.cost < best.cost) [levels, best] = [tried, candidate]
    }
  }
  return fitsMemory(best.executable, top.ring.degree) ? best : undefined
}

function atLevels(
  program: StagedProgram,
  { ring, plainModuli }: Pick<ExactSchedule, 'ring' | 'plainModuli'>,
  levels: readonly number[],
  failureBits: number,
): ExactSchedule | undefined {
  const leveled = assignLevels(program, levels)
  const { executable, replyBits, noiseBudget, boundAt } = predict(
    leveled,
    ring,
    plainModuli,
    failureBits,
  )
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
        return { name, instruction, predicted: boundAt(instruction) }
      }),
  }
}
