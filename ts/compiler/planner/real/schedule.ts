// A draft that has passed its checks, as the protocol needs it.
import type { Estimate } from '../../../analysis/ckks-error.js'
import { largestMagnitude } from '../../vectors.js'
import type { Checkpoint, Schedule } from '../schedule.js'
import { lastSteps } from '../terms.js'
import { type Analysis, layOut, type Run } from './analysis.js'
import type { SharedRing } from './candidates.js'
import { type Draft, levelsOf } from './draft.js'
import { emit } from './emit.js'
import { evaluateSlots } from './propagate.js'

export interface RealCheckpoint extends Checkpoint {
  readonly scale: number
  /** The slots' values without any error. */
  readonly expected: Float64Array
}

export interface RealSchedule extends Schedule, SharedRing {
  readonly scheme: 'ckks'
  readonly inputMagnitudes: Float64Array
  readonly inputScales: Float64Array
  readonly outputScales: Float64Array
  /** Holds for every slot of every output, on any input in range. */
  readonly estimate: Estimate
  /** The program with random errors of the predicted sizes. */
  readonly simulate: Run
  checkpoints(input: ArrayLike<number>): RealCheckpoint[]
}

export interface Verified extends Schedule {
  readonly draft: Draft
  /** A bound on the error of each step. */
  readonly errors: readonly number[]
  readonly simulate: Run
}

export function toSchedule(
  { packed, program, peaks }: Analysis,
  { draft, errors, ...verified }: Verified,
): RealSchedule {
  const { steps, outputs } = program
  const { scales, outputLifts, base, divisors } = draft
  const { placed, ...executable } = emit(program, scales, levelsOf(draft), outputLifts, true)
  const scaleOf = (index: number): number => scales.ofGroup[steps[index].group]
  const inputScales = new Float64Array(packed.inputMap.length).fill(1)
  const inputMagnitudes = new Float64Array(inputScales.length)
  steps.forEach(({ op, arguments: [input] }, index) => {
    if (op === 'input')
      [inputScales[input], inputMagnitudes[input]] = [scaleOf(index), peaks[index]]
  })
  return {
    ...verified,
    scheme: 'ckks',
    executable,
    chain: { base, divisors },
    inputMagnitudes,
    inputScales,
    outputScales: Float64Array.from(outputs, (step, i) => scaleOf(step) * outputLifts[i]),
    estimate: {
      magnitude: largestMagnitude(outputs.map((step) => peaks[step])),
      error: largestMagnitude(outputs.map((step) => errors[step])),
    },
    checkpoints: (input) => {
      const trace = evaluateSlots(
        program,
        layOut(packed.inputMap, (element) => input[element]),
      )
      const origins = steps.slice(0, outputs[0]).map(({ origin }) => origin)
      return lastSteps(origins).map(([name, step]) => ({
        name,
        instruction: placed[step],
        predicted: errors[step],
        scale: scaleOf(step),
        expected: trace[step],
      }))
    },
  }
}
