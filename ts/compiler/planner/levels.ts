// Gives each step of a slot program a level. A stage is all that follows the same number of
// noisy multiplications, and its steps share a level: primes go as soon as noise has covered them.
import type { Executable, Instruction, Operation } from '../executable.js'
import type { SlotProgram, SlotVector, Step } from '../slot-program.js'

interface StagedStep extends Omit<Instruction, 'level'> {
  /** The stage that it runs in. */
  readonly stage: number
}

/** A program that is ready to be given levels. The last stage holds only the reply. */
export interface StagedProgram {
  readonly steps: readonly StagedStep[]
  readonly vectors: readonly SlotVector[]
  readonly stageCount: number
}

/** With `outputMap`, each output is masked so that only the sums that the map names can be read. */
export function stageProgram(
  program: SlotProgram & { readonly outputMap?: readonly Int32Array[] },
): StagedProgram {
  const steps: StagedStep[] = []
  const stageAfter = ({ op, stage }: StagedStep): number =>
    op === 'multiply' || op === 'dotVectors' ? stage + 1 : stage
  for (const step of program.steps) {
    const terms = termsOf(step)
    const stage =
      step.op === 'input'
        ? 0
        : terms.sources.reduce((latest, source) => Math.max(latest, stageAfter(steps[source])), 0)
    steps.push({ ...terms, stage })
  }
  const stage = 1 + steps.reduce((latest, step) => Math.max(latest, stageAfter(step)), 0)
  const vectors = [...program.vectors]
  program.outputs.forEach((output, index) => {
    let source = output
    const groups = program.outputMap?.[index]
    if (groups) {
      const slots = groups.map((_, slot) => slot).filter((slot) => groups[slot] >= 0)
      vectors.push({ slots, values: Float64Array.from(slots, (slot) => groups[slot] + 1) })
      source = steps.push({ ...oneTerm('mask', source, vectors.length - 1), stage }) - 1
    }
    steps.push({ ...oneTerm('output', source, index), stage })
  })
  return { steps, vectors, stageCount: stage + 1 }
}

/** `levels` has one for each stage, and never rises. */
export function assignLevels(
  { steps, vectors }: StagedProgram,
  levels: readonly number[],
): Executable {
  const instructions: Instruction[] = []
  // For each step, its instruction and then the copies of it at lower levels.
  const copies: number[][] = []
  const atLevel = (step: number, level: number): number => {
    const known = copies[step].find((index) => instructions[index].level === level)
    if (known !== undefined) return known
    const dropped = instructions.push({ ...oneTerm('dropPrimes', copies[step][0], 0), level }) - 1
    copies[step].push(dropped)
    return dropped
  }
  for (const { stage, ...step } of steps) {
    const level = levels[stage]
    const sources =
      step.op === 'input' ? step.sources : step.sources.map((source) => atLevel(source, level))
    copies.push([instructions.push({ ...step, sources, level }) - 1])
  }
  return { instructions, vectors }
}

function oneTerm(op: Operation, source: number, argument: number): Omit<Instruction, 'level'> {
  return { op, sources: Int32Array.of(source), arguments: Float64Array.of(argument) }
}

function termsOf(step: Step): Omit<Instruction, 'level'> {
  const { op } = step
  switch (op) {
    case 'input':
      return oneTerm(op, 0, step.index)
    case 'rotate':
      return oneTerm(op, step.source, step.rotation)
    case 'add':
    case 'multiply':
      return { op, sources: Int32Array.of(step.left, step.right), arguments: new Float64Array(2) }
    case 'dotVectors':
      return { op, sources: step.sources, arguments: Float64Array.from(step.vectors) }
    case 'dotScalars':
      return { op, sources: step.sources, arguments: step.factors }
    case 'addVector':
      return oneTerm(op, step.source, step.vector)
    case 'addScalar':
      return oneTerm(op, step.source, step.value)
  }
}
