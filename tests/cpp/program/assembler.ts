import { OPERATIONS, type Operation } from '../../../ts/compiler/executable.js'

type Term = readonly [source: number, argument?: number]

/** Writes a program's code. Steps and vectors are named by the numbers that it returns. */
export class Assembler {
  readonly #steps: number[][] = []
  readonly #vectors: number[][] = []

  step(operation: Operation, level: number, ...terms: Term[]): number {
    const words = terms.flatMap(([source, argument = 0]) => [source, argument])
    return this.#steps.push([OPERATIONS.indexOf(operation), level, terms.length, ...words]) - 1
  }

  vector(slots: readonly number[]): number {
    const entries = [...slots.entries()].filter(([, value]) => value !== 0)
    return (
      this.#vectors.push([
        entries.length,
        ...entries.map(([slot]) => slot),
        ...entries.map(([, value]) => value),
      ]) - 1
    )
  }

  code(): Float64Array {
    const counted = (items: number[][]) => [items.length, ...items.flat()]
    return Float64Array.from([...counted(this.#steps), ...counted(this.#vectors)])
  }
}
