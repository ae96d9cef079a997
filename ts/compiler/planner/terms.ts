// Steps in the uniform shape of instructions, which is what the planners work on.
import type { Instruction, Operation } from '../executable.js'
import { coefficientName } from '../interpolation.js'
import type { Step } from '../slot-program.js'

export type Terms = Omit<Instruction, 'level'>

export function oneTerm(op: Operation, source: number, argument: number): Terms {
  return { op, sources: Int32Array.of(source), arguments: Float64Array.of(argument) }
}

export function termsOf(step: Step): Terms {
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
    case 'dotCoefficients': {
      const names = Float64Array.from(step.powers, (power) => coefficientName(step.table, power))
      return { op, sources: step.sources, arguments: names }
    }
    case 'addVector':
      return oneTerm(op, step.source, step.vector)
    case 'addScalar':
      return oneTerm(op, step.source, step.value)
    case 'addCoefficient':
      return oneTerm(op, step.source, coefficientName(step.table, step.power))
  }
}

/** The steps that a step reads. An input's source is only a filler. */
export function readsOf({ op, sources }: Terms): Int32Array {
  return op === 'input' ? new Int32Array() : sources
}

/** Collects instructions, and lowers each value at most once to each level. */
export class InstructionList {
  readonly instructions: Instruction[] = []
  readonly #lowering: Operation
  readonly #copies = new Map<number, number[]>()

  constructor(lowering: 'dropPrimes' | 'truncate') {
    this.#lowering = lowering
  }

  /** Appends an instruction at a level, after lowering its sources to that level. */
  append(terms: Terms, level: number): number {
    const sources =
      terms.op === 'input' ? terms.sources : terms.sources.map((each) => this.#lower(each, level))
    return this.appendAsIs({ op: terms.op, sources, arguments: terms.arguments }, level)
  }

  appendAsIs(terms: Terms, level: number): number {
    return this.instructions.push({ ...terms, level }) - 1
  }

  #lower(source: number, level: number): number {
    const copies = this.#copies.get(source) ?? [source]
    const known = copies.find((index) => this.instructions[index].level === level)
    if (known !== undefined) return known
    const lowered = this.appendAsIs(oneTerm(this.#lowering, source, 0), level)
    this.#copies.set(source, [...copies, lowered])
    return lowered
  }
}

/** For each name, the last step that has it, in the order in which the names first occur. */
export function lastSteps(origins: readonly string[]): [name: string, step: number][] {
  return [...new Map(origins.map((name, step) => [name, step]))]
}
