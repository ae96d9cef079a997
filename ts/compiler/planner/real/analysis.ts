// What planning needs to know about a program's values. None of it depends on moduli.
import type { PackedProgram } from '../../slot-program.js'
import { addSquares, largestMagnitude } from '../../vectors.js'
import { findGains, type Gains } from './gains.js'
import { type RealProgram, toRealProgram } from './program.js'
import { boundMagnitudes, evaluateSlots, type Trace } from './propagate.js'

/** The outputs for an input, each as one flat vector. */
export type Run = (input: ArrayLike<number>) => Float64Array

export interface RealGoal {
  range(inputElement: number): readonly [number, number]
  /** The error that an output may have, for any input in range. With `typical`, only a first guess. */
  tolerance(outputElement: number): number
  /** Tunes precision on these inputs instead. Overflow is still ruled out for all. */
  readonly typical?: {
    readonly inputs: readonly ArrayLike<number>[]
    /** The errors of a run, as a multiple of what they may be. */
    excess(run: Run): number
  }
}

export interface Analysis {
  readonly packed: PackedProgram
  readonly program: RealProgram
  readonly goal: RealGoal
  readonly magnitudes: Trace
  /** The largest magnitude of each step. */
  readonly peaks: readonly number[]
  /** 1 / tolerance for each slot of each output; 0 in spare slots. */
  readonly strictness: Trace
  readonly gains: Gains
}

export function analyse(packed: PackedProgram, goal: RealGoal): Analysis {
  const program = toRealProgram(packed)
  const ofRange = (take: (low: number, high: number) => number): Trace =>
    layOut(packed.inputMap, (element) => take(...goal.range(element)))
  const magnitudes = boundMagnitudes(
    program,
    ofRange((low, high) => low / 2 + high / 2),
    ofRange((low, high) => high / 2 - low / 2),
  )
  const peaks = magnitudes.map(largestMagnitude)
  const strictness = layOut(packed.outputMap, (element) => 1 / goal.tolerance(element))
  const gains = goal.typical
    ? findGains(program, meanSquares(program, packed, goal.typical.inputs), strictness, 2)
    : findGains(program, magnitudes, strictness, 1)
  return { packed, program, goal, magnitudes, peaks, strictness, gains }
}

export function layOut(maps: readonly Int32Array[], valueAt: (element: number) => number): Trace {
  return maps.map((map) => {
    const slots = new Float64Array(map.length)
    for (let slot = 0; slot < map.length; slot++)
      if (map[slot] >= 0) slots[slot] = valueAt(map[slot])
    return slots
  })
}

/** Turns a function on slots into one on flat vectors. */
export function asRun({ packed, program }: Analysis, compute: (inputs: Trace) => Trace): Run {
  return (input) => {
    const trace = compute(layOut(packed.inputMap, (element) => input[element]))
    const outputs: number[] = []
    packed.outputMap.forEach((map, output) => {
      map.forEach((element, slot) => {
        if (element >= 0) outputs[element] = trace[program.outputs[output]][slot]
      })
    })
    return Float64Array.from(outputs)
  }
}

function meanSquares(
  program: RealProgram,
  { inputMap }: PackedProgram,
  inputs: readonly ArrayLike<number>[],
): Trace {
  const means = program.steps.map(() => new Float64Array(program.slots))
  for (const input of inputs) {
    evaluateSlots(
      program,
      layOut(inputMap, (element) => input[element]),
      (index, values) => {
        addSquares(means[index], values, 1 / Math.sqrt(inputs.length))
      },
    )
  }
  return means
}
