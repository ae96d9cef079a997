// Cuts a program into shares that run at once, and a rest that runs on their outputs.
//
// A wide layer feeds a few sums. Each share computes a run of their terms, with all that those need,
// and gives partial sums. Adding them is exact, and the predicted noise of a sum is that of its terms.
import type { Executable, Instruction, Operation } from '../../compiler/executable.js'
import { type CutPlan, delivers, planCut } from './cut-plan.js'

interface Piece {
  readonly executable: Executable
  /** Which of the whole program's inputs it takes, in order. */
  readonly inputs: readonly number[]
}

export interface Cut {
  readonly shares: readonly Piece[]
  /** Takes the outputs of all shares, in order. They have one level. */
  readonly rest: Executable
  readonly level: number
}

/** The cut that ends soonest, if any gains enough. The same arguments give the same cut. */
export function cutOf(executable: Executable, count: number): Cut | undefined {
  const plan = planCut(executable.instructions, count)
  return plan && emit(executable, plan)
}

function emit({ instructions: steps, vectors }: Executable, plan: CutPlan): Cut {
  const { roles, crossing, held } = plan
  const { level } = steps[crossing[0]]
  /** For each crossing step, its parts' places among the rest's inputs. */
  const parts = new Map(crossing.map((at) => [at, [] as number[]]))
  const floods = steps.some(({ op }) => op === 'flood')
  let partials = 0
  const shares = held.map((own, share): Piece => {
    const counts = (at: number): boolean => delivers(share, at, plan, own)
    const copy = new Copy()
    const inputs: number[] = []
    const first = partials
    steps.forEach((step, at) => {
      if (!own[at]) return
      if (step.op === 'input')
        copy.add(at, oneTerm('input', step.level, 0, inputs.push(step.arguments[0]) - 1))
      else copy.take(at, roles[at] === 'sum' ? withTerms(step, counts) : step)
    })
    for (const at of crossing.filter(counts)) {
      copy.take(-1, oneTerm('output', level, at, partials - first))
      parts.get(at)?.push(partials++)
    }
    // The machine's time may follow the weights unless a program floods. Nothing reads this step.
    if (floods) copy.take(-1, oneTerm('flood', level, crossing.find(counts) as number, 1))
    return { executable: { instructions: copy.steps, vectors }, inputs }
  })

  const rest = new Copy()
  steps.forEach((step, at) => {
    if (roles[at] !== 'rest') return
    // A sum is joined when it is first read, so few are alive at once.
    for (const source of step.sources) {
      if (rest.has(source)) continue
      const places = (parts.get(source) ?? []).map((input) =>
        rest.add(source, oneTerm('input', level, 0, input)),
      )
      if (places.length > 1) rest.add(source, plainSum(level, places))
    }
    rest.take(at, step)
  })
  return { shares, rest: { instructions: rest.steps, vectors }, level }
}

/** A new program, and where the values of an old one's steps are in it. */
class Copy {
  readonly steps: Instruction[] = []
  readonly #places = new Map<number, number>()

  has(old: number): boolean {
    return this.#places.has(old)
  }

  add(old: number, step: Instruction): number {
    this.#places.set(old, this.steps.length)
    return this.steps.push(step) - 1
  }

  /** The step's sources are in the old program. */
  take(old: number, step: Instruction): void {
    const sources = step.sources.map((source) => this.#places.get(source) as number)
    this.add(old, { ...step, sources })
  }
}

function withTerms(step: Instruction, keeps: (source: number) => boolean): Instruction {
  const sources = step.sources.filter(keeps)
  if (step.op === 'add' && sources.length === 1) return plainSum(step.level, sources)
  return { ...step, sources, arguments: step.arguments.filter((_, at) => keeps(step.sources[at])) }
}

function plainSum(level: number, sources: ArrayLike<number>): Instruction {
  const ones = new Float64Array(sources.length).fill(1)
  return { op: 'dotScalars', level, sources: Int32Array.from(sources), arguments: ones }
}

function oneTerm(op: Operation, level: number, source: number, argument = 0): Instruction {
  return { op, level, sources: Int32Array.of(source), arguments: Float64Array.of(argument) }
}
