// Writes the instructions for chosen scales, with every constant scaled for its place.
import type { Executable } from '../../executable.js'
import type { SlotVector } from '../../slot-program.js'
import { InstructionList, oneTerm } from '../terms.js'
import { wholeFactor } from './errors.js'
import type { RealProgram } from './program.js'
import type { Scales } from './scales.js'

export interface Emitted extends Executable {
  /** For each step, the instruction with its value; for an output, that of its source. */
  readonly placed: readonly number[]
}

/**
 * `levels` has one for each stage. Each output is multiplied by its lift, to fill the modulus.
 * Scaling the vectors takes most of the time, and a price doesn't need it.
 */
export function emit(
  program: RealProgram,
  scales: Scales,
  levels: readonly number[],
  outputLifts: readonly number[],
  scalesVectors: boolean,
): Emitted {
  const { steps } = program
  const list = new InstructionList('truncate')
  const vectors: SlotVector[] = []
  const placed: number[] = []
  const scaleOf = (index: number): number => scales.ofGroup[steps[index].group]
  const lifted = (source: number, lift: number, level: number): number =>
    lift === 1 ? source : list.append(oneTerm('dotScalars', source, lift), level)
  const scaled = (vector: number, scale: number): number => {
    const { slots, values } = program.vectors[vector]
    return (
      vectors.push({ slots, values: scalesVectors ? values.map((x) => x * scale) : values }) - 1
    )
  }

  steps.forEach((step, index) => {
    const { op, stage } = step
    const sources = op === 'input' ? step.sources : step.sources.map((source) => placed[source])
    if (op === 'dropPrimes') {
      const lift = scales.lifts.get(index)
      placed[index] =
        lift === undefined
          ? sources[0]
          : list.appendAsIs(
              oneTerm(op, lifted(sources[0], lift, levels[stage - 1]), 0),
              levels[stage],
            )
    } else if (op === 'output') {
      const [output] = step.arguments
      const level = levels[levels.length - 1]
      list.append(oneTerm(op, lifted(sources[0], outputLifts[output], level), output), level)
      placed[index] = sources[0]
    } else {
      const given = step.arguments.map((argument, term) => {
        if (op === 'addVector') return scaled(argument, scaleOf(index))
        if (op === 'addScalar') return wholeFactor(argument, scaleOf(index))
        const ratio = scaleOf(index) / scaleOf(step.sources[term])
        if (op === 'dotVectors') return scaled(argument, ratio)
        return op === 'dotScalars' ? wholeFactor(argument, ratio) : argument
      })
      placed[index] = list.append({ op, sources, arguments: given }, levels[stage])
    }
  })
  return { instructions: list.instructions, vectors, placed }
}
