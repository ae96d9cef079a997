// What a traced function did: a list of operations on vectors, each on earlier ones.
import { arithmeticOf, type Scalar } from './scalars.js'

export type Action =
  /** The elements of the flat input from `first` on. */
  | { readonly kind: 'input'; readonly first: number }
  | { readonly kind: 'add' | 'multiply'; readonly source: Operation; readonly other: Operation }
  /** With one value for all elements, or one for each. */
  | {
      readonly kind: 'shift' | 'scale'
      readonly source: Operation
      readonly values: readonly Scalar[]
    }
  | {
      readonly kind: 'transform'
      readonly source: Operation
      readonly rows: readonly (readonly Scalar[])[]
    }
  /** Every element of the result is the source's element `index`. */
  | { readonly kind: 'repeat'; readonly source: Operation; readonly index: number }
  | { readonly kind: 'lookup'; readonly source: Operation; readonly table: readonly number[] }

export type Computed = Exclude<Action, { kind: 'input' }>

/** Bounds on each element. They are exact arithmetic on integers, and rounded on reals. */
export interface Bounds {
  readonly low: readonly Scalar[]
  readonly high: readonly Scalar[]
}

export interface Operation extends Bounds {
  readonly action: Action
  /** Names the user's step in errors. A step may take several operations. */
  readonly name: string
  readonly size: number
  readonly isInteger: boolean
  /** No element is larger. */
  readonly magnitude: number
  /** Bounds the error of computing a real in doubles, in any order. */
  readonly rounding: number
  /** The products in a row behind it. */
  readonly depth: number
  /** The largest magnitude on the way to it, and at least 1. */
  readonly peak: number
}

export function sourcesOf({ action }: Pick<Operation, 'action'>): Operation[] {
  if (action.kind === 'input') return []
  return 'other' in action ? [action.source, action.other] : [action.source]
}

/** The operations that the outputs need, in their order. */
export function liveOperations(
  all: readonly Operation[],
  outputs: readonly Operation[],
): Operation[] {
  const live = new Set(outputs)
  for (const operation of all.toReversed()) {
    if (live.has(operation)) for (const source of sourcesOf(operation)) live.add(source)
  }
  return all.filter((operation) => live.has(operation))
}

/** The outputs in the clear, end to end. */
export function evaluateOperations(
  operations: readonly Operation[],
  outputs: readonly Operation[],
  input: readonly Scalar[],
): Scalar[] {
  const values = new Map<Operation, readonly Scalar[]>()
  const of = (operation: Operation): readonly Scalar[] => values.get(operation) ?? []
  const evaluate = (operation: Operation): readonly Scalar[] => {
    const { action, size } = operation
    if (action.kind === 'input') return input.slice(action.first, action.first + size)
    const { add, multiply } = arithmeticOf(operation)
    const source = of(action.source)
    switch (action.kind) {
      case 'add':
      case 'multiply':
      case 'shift':
      case 'scale': {
        const others = 'other' in action ? of(action.other) : action.values
        const join = action.kind === 'add' || action.kind === 'shift' ? add : multiply
        return source.map((value, i) => join(value, others[i % others.length]))
      }
      case 'transform':
        return action.rows.map((row) =>
          row.reduce((sum, weight, i) => add(sum, multiply(weight, source[i])), 0),
        )
      case 'repeat':
        return new Array(size).fill(source[action.index])
      case 'lookup':
        return source.map((index) => action.table[Number(index)])
    }
  }
  for (const operation of operations) values.set(operation, evaluate(operation))
  return outputs.flatMap(of)
}
