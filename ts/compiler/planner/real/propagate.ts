// Follows values, and bounds on their errors, through every slot of a program, in doubles.
import { addMultiple, multiplyElements } from '../../vectors.js'
import type { RealProgram, RealStep } from './program.js'

/** A number for each slot of each step. */
export type Trace = readonly Float64Array[]

/** Changes a step's result in place, given those of the earlier steps. */
export type Disturbance = (index: number, result: Float64Array, trace: Trace) => void

/** The values of the steps. */
export function evaluateSlots(program: RealProgram, inputs: Trace, disturb?: Disturbance): Trace {
  return follow(program, inputs, disturb, (step, trace) => {
    const [x, y] = step.sources
    if (step.op === 'multiply') return multiplyElements(trace[x], trace[y])
    const result = linearPart(program, step, trace, false)
    if (step.op === 'addScalar') return result.map((value) => value + step.arguments[0])
    if (step.op === 'addVector') {
      const { slots, values } = program.vectors[step.arguments[0]]
      for (let i = 0; i < slots.length; i++) result[slots[i]] += values[i]
    }
    return result
  })
}

/** How far the steps can move from values within `magnitudes`, when the inputs move this far. */
export function boundDeviations(
  program: RealProgram,
  magnitudes: Trace,
  inputs: Trace,
  disturb?: Disturbance,
): Trace {
  return follow(program, inputs, disturb, (step, trace) => {
    if (step.op !== 'multiply') return linearPart(program, step, trace, true)
    const [x, y] = step.sources
    return trace[x].map(
      (own, slot) => own * magnitudes[y][slot] + trace[y][slot] * (magnitudes[x][slot] + own),
    )
  })
}

/** Bounds each slot, spare ones included, for inputs within a radius of a centre. */
export function boundMagnitudes(program: RealProgram, centres: Trace, radii: Trace): Trace {
  const middle = evaluateSlots(program, centres).map((values) => values.map(Math.abs))
  const deviations = boundDeviations(program, middle, radii)
  middle.forEach((values, index) => {
    addMultiple(values, 0, deviations[index], 1)
  })
  return middle
}

export function rotated(values: Float64Array, rotation: number): Float64Array {
  const result = new Float64Array(values.length)
  result.set(values.subarray(rotation))
  result.set(values.subarray(0, rotation), values.length - rotation)
  return result
}

function follow(
  { steps }: RealProgram,
  inputs: Trace,
  disturb: Disturbance | undefined,
  compute: (step: RealStep, trace: Trace) => Float64Array,
): Trace {
  const trace: Float64Array[] = []
  steps.forEach((step, index) => {
    const result = step.op === 'input' ? inputs[step.arguments[0]].slice() : compute(step, trace)
    disturb?.(index, result, trace)
    trace.push(result)
  })
  return trace
}

function linearPart(
  program: RealProgram,
  { op, sources, arguments: given }: RealStep,
  trace: Trace,
  isAbsolute: boolean,
): Float64Array {
  if (op === 'rotate') return rotated(trace[sources[0]], given[0])
  const sum = new Float64Array(program.slots)
  for (let term = 0; term < sources.length; term++) {
    const source = trace[sources[term]]
    if (op !== 'dotVectors') {
      const factor = op === 'dotScalars' ? given[term] : 1
      addMultiple(sum, 0, source, isAbsolute ? Math.abs(factor) : factor)
      continue
    }
    const { slots, values } = program.vectors[given[term]]
    for (let i = 0; i < slots.length; i++) {
      sum[slots[i]] += (isAbsolute ? Math.abs(values[i]) : values[i]) * source[slots[i]]
    }
  }
  return sum
}
