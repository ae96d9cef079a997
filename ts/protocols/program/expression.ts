// The values that a traced function works on. Each method checks its arguments and records a step.
import { applyRule } from '../../compiler/trace/comparison.js'
import type { Bounds, Operation } from '../../compiler/trace/operations.js'
import { greater, lesser } from '../../compiler/trace/scalars.js'
import type { Tape } from '../../compiler/trace/tape.js'
import { checkArray, checkInteger, invalidArgument } from '../../runtime/arguments.js'
import { CipherloomError } from '../../runtime/errors.js'
import { checkScalar } from './input-types.js'
import type { Expression, Operand, Scalar, Vector } from './types.js'

const MAX_DEGREE = 256
const LONGEST_TEXT = 56

export interface Tracing {
  readonly tape: Tape
  /** No choice may follow from the value of a constant. */
  readonly hidesConstants: boolean
  steps: number
  isOver: boolean
}

/** The other side of a step, as long as this side or a single constant. */
type Side = Operation | readonly Scalar[]

export class Traced implements Expression {
  readonly length: number | null
  readonly #tracing: Tracing
  readonly #operation: Operation
  /** The formula so far, for naming steps. */
  readonly #text: string

  constructor(tracing: Tracing, operation: Operation, isVector: boolean, text: string) {
    this.length = isVector ? operation.size : null
    this.#tracing = tracing
    this.#operation = operation
    this.#text = text
  }

  /** Undefined unless the value is an expression of this tracing. */
  static operationOf(value: unknown, tracing: Tracing): Operation | undefined {
    return value instanceof Traced && value.#tracing === tracing ? value.#operation : undefined
  }

  add(other: Operand): Expression {
    return this.#binary('add', other, (x, y) => this.#plus(x, y))
  }

  subtract(other: Operand): Expression {
    return this.#binary('subtract', other, (x, y) => this.#minus(x, y))
  }

  multiply(other: Operand): Expression {
    return this.#binary('multiply', other, (x, y) => this.#times(x, y))
  }

  negate(): Expression {
    return this.#unary('negate', [], (x) => this.#times(x, [-1]))
  }

  square(): Expression {
    return this.#unary('square', [], (x) => this.#times(x, x))
  }

  sum(): Expression {
    return this.#unary('sum', [], (x) => this.#total(x), false)
  }

  dot(other: Expression | Vector): Expression {
    const product = (x: Operation): Operation => {
      const y = other instanceof Traced ? this.#own(other) : this.#constants(other, 'The vector')
      this.#requireLength('action' in y ? y.size : y.length, x.size)
      return 'action' in y ? this.#total(this.#times(x, y)) : this.#transform(x, [y])
    }
    return this.#unary('dot', [other], product, false)
  }

  transform(rows: readonly Vector[]): Expression {
    const product = (x: Operation): Operation => {
      if (!Array.isArray(rows) || rows.length === 0) {
        throw this.#invalid('The matrix must be an array of at least one row')
      }
      const checked = Array.from(rows, (row, i) => this.#constants(row, `Row ${i} of the matrix`))
      const odd = checked.findIndex((row) => row.length !== x.size)
      if (odd < 0) return this.#transform(x, checked)
      throw this.#invalid(
        `Row ${odd} has ${checked[odd].length} values, but each row needs one for each of the vector's ${x.size}`,
      )
    }
    return this.#unary('transform', [rows], product, true)
  }

  polynomial(coefficients: Vector): Expression {
    return this.#unary('polynomial', [coefficients], (x) => {
      const [constant, ...others] = this.#constants(coefficients, 'The coefficients')
      if (constant === undefined || others.length > MAX_DEGREE) {
        throw this.#invalid(`A polynomial has from 1 to ${MAX_DEGREE + 1} coefficients`)
      }
      const powers = new Map([[1, x]])
      const power = (exponent: number): Operation => {
        // Splitting at a power of two gives the least depth.
        const high = 2 ** Math.ceil(Math.log2(exponent) - 1)
        const known = powers.get(exponent) ?? this.#times(power(high), power(exponent - high))
        powers.set(exponent, known)
        return known
      }
      const terms = others.flatMap((factor, i) =>
        factor === 0 && !this.#tracing.hidesConstants ? [] : this.#times(power(i + 1), [factor]),
      )
      const [first = this.#times(x, [0]), ...rest] = terms
      return this.#plus(
        rest.reduce((sum, term) => this.#plus(sum, term), first),
        [constant],
      )
    })
  }

  at(index: number): Expression {
    const pick = (x: Operation): Operation => {
      const checked = checkInteger(
        index,
        `The index in "${this.#tracing.tape.step}"`,
        -x.size,
        x.size - 1,
      )
      return this.#repeat(x, (checked + x.size) % x.size, 1)
    }
    return this.#unary('at', [index], pick, false)
  }

  greaterThan(other: Operand): Expression {
    return this.#compare('greaterThan', other, (difference) => difference > 0n)
  }

  greaterThanOrEqual(other: Operand): Expression {
    return this.#compare('greaterThanOrEqual', other, (difference) => difference >= 0n)
  }

  lessThan(other: Operand): Expression {
    return this.#compare('lessThan', other, (difference) => difference < 0n)
  }

  lessThanOrEqual(other: Operand): Expression {
    return this.#compare('lessThanOrEqual', other, (difference) => difference <= 0n)
  }

  equals(other: Operand): Expression {
    return this.#compare('equals', other, (difference) => difference === 0n)
  }

  min(other: Operand): Expression {
    return this.#choose('min', other, lesser)
  }

  max(other: Operand): Expression {
    return this.#choose('max', other, greater)
  }

  /** JavaScript calls this for x + 1 or x > 1, which would otherwise go wrong in silence. */
  [Symbol.toPrimitive](hint: string): string {
    if (hint === 'string') return this.#text
    throw new CipherloomError(
      'UNSUPPORTED_PROGRAM',
      `${this.#text} is encrypted, so operators and Math can't read it. Use its methods, as in x.add(1) or x.greaterThan(1).`,
    )
  }

  #compare(method: string, other: Operand, holds: (difference: bigint) => boolean): Expression {
    return this.#binary(method, other, (x, y) => this.#rule(x, y, (each) => BigInt(holds(each))))
  }

  /** x plus what takes it to the chosen side. The sides' own bounds keep a chain within 8 bits. */
  #choose(method: string, other: Operand, pick: (x: Scalar, y: Scalar) => Scalar): Expression {
    return this.#binary(method, other, (x, y) => {
      const change = this.#rule(x, y, (difference) => BigInt(pick(0n, -difference)))
      const ends = (end: keyof Bounds): Scalar[] => {
        const others = 'action' in y ? y[end] : y
        return x[end].map((own, i) => pick(own, others[i % others.length]))
      }
      const bounds = { low: ends('low'), high: ends('high') }
      return this.#tracing.tape.record({ kind: 'add', source: x, other: change }, x.size, bounds)
    })
  }

  #rule(x: Operation, y: Side, rule: (difference: bigint) => bigint): Operation {
    return applyRule(this.#tracing.tape, this.#minus(x, y), rule, this.#tracing.hidesConstants)
  }

  #plus(source: Operation, y: Side): Operation {
    const action =
      'action' in y ? ({ kind: 'add', other: y } as const) : ({ kind: 'shift', values: y } as const)
    return this.#tracing.tape.record({ ...action, source }, source.size)
  }

  #times(source: Operation, y: Side): Operation {
    const action =
      'action' in y
        ? ({ kind: 'multiply', other: y } as const)
        : ({ kind: 'scale', values: y } as const)
    return this.#tracing.tape.record({ ...action, source }, source.size)
  }

  #minus(x: Operation, y: Side): Operation {
    return this.#plus(x, 'action' in y ? this.#times(y, [-1]) : y.map((value) => -value))
  }

  #total(x: Operation): Operation {
    return x.size === 1 ? x : this.#transform(x, [new Array(x.size).fill(1)])
  }

  #transform(source: Operation, rows: readonly (readonly Scalar[])[]): Operation {
    return this.#tracing.tape.record({ kind: 'transform', source, rows }, rows.length)
  }

  #repeat(source: Operation, index: number, size: number): Operation {
    if (source.size === 1 && size === 1) return source
    return this.#tracing.tape.record({ kind: 'repeat', source, index }, size)
  }

  #unary(
    method: string,
    given: readonly unknown[],
    compute: (x: Operation) => Operation,
    isVector = this.length !== null,
  ): Expression {
    const tracing = this.#tracing
    if (tracing.isOver)
      throw invalidArgument('An expression works only inside the function that is being compiled.')
    const shown = given.map((value) => {
      if (value instanceof Traced) return value.#text.length > LONGEST_TEXT / 2 ? '…' : value.#text
      return typeof value === 'number' || typeof value === 'bigint'
        ? String(value).slice(0, 24)
        : '[…]'
    })
    const whole = `${this.#text}.${method}(${shown})`
    const text = whole.length > LONGEST_TEXT ? `…${whole.slice(-LONGEST_TEXT)}` : whole
    tracing.tape.step = `step ${++tracing.steps}, ${text}`
    return new Traced(tracing, compute(this.#operation), isVector, text)
  }

  /** Repeats a single value on either side, to the length of the other. */
  #binary(
    method: string,
    other: unknown,
    compute: (x: Operation, y: Side) => Operation,
  ): Expression {
    const isVector = other instanceof Traced ? other.length !== null : typeof other === 'object'
    const join = (x: Operation): Operation => {
      const y = this.#side(other)
      const otherSize = 'action' in y ? y.size : y.length
      if (isVector && this.length !== null) this.#requireLength(otherSize, x.size)
      if (otherSize === 0) throw this.#invalid('The vector is empty')
      const size = Math.max(x.size, otherSize)
      const widen = (each: Operation): Operation =>
        each.size < size ? this.#repeat(each, 0, size) : each
      return compute(widen(x), 'action' in y ? widen(y) : y)
    }
    return this.#unary(method, [other], join, isVector || this.length !== null)
  }

  #side(other: unknown): Side {
    if (other instanceof Traced) return this.#own(other)
    if (typeof other === 'object' && other !== null) return this.#constants(other, 'The operand')
    return [checkScalar(other, 'any', () => `The operand in "${this.#tracing.tape.step}"`)]
  }

  #own(other: Traced): Operation {
    if (other.#tracing === this.#tracing) return other.#operation
    throw this.#invalid('The operand belongs to another program')
  }

  /** A copy, so that later changes of the array don't reach the program. */
  #constants(given: unknown, subject: string): Scalar[] {
    const { tape } = this.#tracing
    const values = checkArray(given, `${subject} in "${tape.step}"`)
    tape.reserve(values.length)
    return Array.from(values, (value, i) =>
      checkScalar(value, 'any', () => `${subject} in "${tape.step}", at index ${i},`),
    )
  }

  #requireLength(given: number, wanted: number): void {
    if (given !== wanted)
      throw this.#invalid(`A vector of ${wanted} values can't be combined with one of ${given}`)
  }

  #invalid(problem: string): CipherloomError {
    return invalidArgument(`${problem}, in "${this.#tracing.tape.step}".`)
  }
}
