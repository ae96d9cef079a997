// Builds a program's steps from the few operations that a tape records.
import { powersOf } from '../powers.js'
import { applyRule } from './comparison.js'
import type { Bounds, Operation } from './operations.js'
import type { Scalar } from './scalars.js'
import type { Tape } from './tape.js'

/** The other side of a step: as long as the first, or a single constant. */
export type Side = Operation | readonly Scalar[]

export function lengthOf(side: Side): number {
  return 'action' in side ? side.size : side.length
}

export class Algebra {
  /** With `hidesConstants`, no choice follows from the value of a constant. */
  constructor(
    readonly tape: Tape,
    readonly hidesConstants: boolean,
  ) {}

  plus(source: Operation, y: Side): Operation {
    const action =
      'action' in y ? ({ kind: 'add', other: y } as const) : ({ kind: 'shift', values: y } as const)
    return this.tape.record({ ...action, source }, source.size)
  }

  times(source: Operation, y: Side): Operation {
    const action =
      'action' in y
        ? ({ kind: 'multiply', other: y } as const)
        : ({ kind: 'scale', values: y } as const)
    return this.tape.record({ ...action, source }, source.size)
  }

  minus(x: Operation, y: Side): Operation {
    return this.plus(x, 'action' in y ? this.times(y, [-1]) : y.map((value) => -value))
  }

  total(x: Operation): Operation {
    return x.size === 1 ? x : this.transform(x, [new Array(x.size).fill(1)])
  }

  dot(x: Operation, y: Side): Operation {
    return 'action' in y ? this.total(this.times(x, y)) : this.transform(x, [y])
  }

  transform(source: Operation, rows: readonly (readonly Scalar[])[]): Operation {
    return this.tape.record({ kind: 'transform', source, rows }, rows.length)
  }

  repeat(source: Operation, index: number, size: number): Operation {
    if (source.size === 1 && size === 1) return source
    return this.tape.record({ kind: 'repeat', source, index }, size)
  }

  /** There is at least one coefficient, and the constant comes first. */
  polynomial(x: Operation, [constant, ...others]: readonly Scalar[]): Operation {
    const power = powersOf(x, (left, right) => this.times(left, right))
    const terms = others.flatMap((factor, i) =>
      factor === 0 && !this.hidesConstants ? [] : this.times(power(i + 1), [factor]),
    )
    const [first = this.times(x, [0]), ...rest] = terms
    return this.plus(
      rest.reduce((sum, term) => this.plus(sum, term), first),
      [constant],
    )
  }

  /** rule(x - y). */
  compare(x: Operation, y: Side, rule: (difference: bigint) => bigint): Operation {
    return applyRule(this.tape, this.minus(x, y), rule, this.hidesConstants)
  }

  /** x plus what takes it to the chosen side. The sides' own bounds keep a chain within 8 bits. */
  choose(x: Operation, y: Side, pick: (x: Scalar, y: Scalar) => Scalar): Operation {
    const change = this.compare(x, y, (difference) => BigInt(pick(0n, -difference)))
    const ends = (end: keyof Bounds): Scalar[] => {
      const others = 'action' in y ? y[end] : y
      return x[end].map((own, i) => pick(own, others[i % others.length]))
    }
    const bounds = { low: ends('low'), high: ends('high') }
    return this.tape.record({ kind: 'add', source: x, other: change }, x.size, bounds)
  }
}
