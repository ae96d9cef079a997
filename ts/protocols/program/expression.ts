// The values that a traced function works on. Each method checks its arguments and records a step.
import { type Algebra, lengthOf, type Side } from '../../compiler/trace/algebra.js'
import type { Operation } from '../../compiler/trace/operations.js'
import { greater, lesser } from '../../compiler/trace/scalars.js'
import { checkArray, checkInteger, invalidArgument } from '../../runtime/arguments.js'
import { CipherloomError } from '../../runtime/errors.js'
import { checkScalar } from './input-types.js'
import type { Expression, Operand, Scalar, Vector } from './types.js'

const MAX_DEGREE = 256
const LONGEST_TEXT = 56

export interface Tracing {
  readonly algebra: Algebra
  steps: number
  isOver: boolean
}

export class Traced implements Expression {
  readonly length: number | null
  readonly #tracing: Tracing
  readonly #algebra: Algebra
  readonly #operation: Operation
  /** The formula so far, for naming steps. */
  readonly #text: string

  constructor(tracing: Tracing, operation: Operation, isVector: boolean, text: string) {
    this.length = isVector ? operation.size : null
    this.#tracing = tracing
    this.#algebra = tracing.algebra
    this.#operation = operation
    this.#text = text
  }

  /** Undefined unless the value is an expression of this tracing. */
  static operationOf(value: unknown, tracing: Tracing): Operation | undefined {
    return value instanceof Traced && value.#tracing === tracing ? value.#operation : undefined
  }

  add(other: Operand): Expression {
    return this.#binary('add', other, (x, y) => this.#algebra.plus(x, y))
  }

  subtract(other: Operand): Expression {
    return this.#binary('subtract', other, (x, y) => this.#algebra.minus(x, y))
  }

  multiply(other: Operand): Expression {
    return this.#binary('multiply', other, (x, y) => this.#algebra.times(x, y))
  }

  negate(): Expression {
    return this.#unary('negate', [], (x) => this.#algebra.times(x, [-1]))
  }

  square(): Expression {
    return this.#unary('square', [], (x) => this.#algebra.times(x, x))
  }

  sum(): Expression {
    return this.#unary('sum', [], (x) => this.#algebra.total(x), false)
  }

  dot(other: Expression | Vector): Expression {
    const product = (x: Operation): Operation => {
      const y = other instanceof Traced ? this.#own(other) : this.#constants(other, 'The vector')
      this.#requireLength(lengthOf(y), x.size)
      return this.#algebra.dot(x, y)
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
      if (odd < 0) return this.#algebra.transform(x, checked)
      throw this.#invalid(
        `Row ${odd} has ${checked[odd].length} values, but each row needs one for each of the vector's ${x.size}`,
      )
    }
    return this.#unary('transform', [rows], product, true)
  }

  polynomial(coefficients: Vector): Expression {
    return this.#unary('polynomial', [coefficients], (x) => {
      const checked = this.#constants(coefficients, 'The coefficients')
      if (checked.length >= 1 && checked.length <= MAX_DEGREE + 1)
        return this.#algebra.polynomial(x, checked)
      throw this.#invalid(`A polynomial has from 1 to ${MAX_DEGREE + 1} coefficients`)
    })
  }

  at(index: number): Expression {
    const pick = (x: Operation): Operation => {
      const checked = checkInteger(
        index,
        `The index in "${this.#algebra.tape.step}"`,
        -x.size,
        x.size - 1,
      )
      return this.#algebra.repeat(x, (checked + x.size) % x.size, 1)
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
    return this.#binary('min', other, (x, y) => this.#algebra.choose(x, y, lesser))
  }

  max(other: Operand): Expression {
    return this.#binary('max', other, (x, y) => this.#algebra.choose(x, y, greater))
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
    return this.#binary(method, other, (x, y) =>
      this.#algebra.compare(x, y, (each) => BigInt(holds(each))),
    )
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
    this.#algebra.tape.step = `step ${++tracing.steps}, ${text}`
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
      const otherSize = lengthOf(y)
      if (isVector && this.length !== null) this.#requireLength(otherSize, x.size)
      if (otherSize === 0) throw this.#invalid('The vector is empty')
      const size = Math.max(x.size, otherSize)
      const widen = (each: Operation): Operation =>
        each.size < size ? this.#algebra.repeat(each, 0, size) : each
      return compute(widen(x), 'action' in y ? widen(y) : y)
    }
    return this.#unary(method, [other], join, isVector || this.length !== null)
  }

  #side(other: unknown): Side {
    if (other instanceof Traced) return this.#own(other)
    if (typeof other === 'object' && other !== null) return this.#constants(other, 'The operand')
    return [checkScalar(other, 'any', () => `The operand in "${this.#algebra.tape.step}"`)]
  }

  #own(other: Traced): Operation {
    if (other.#tracing === this.#tracing) return other.#operation
    throw this.#invalid('The operand belongs to another program')
  }

  /** A copy, so that later changes of the array don't reach the program. */
  #constants(given: unknown, subject: string): Scalar[] {
    const { tape } = this.#algebra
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
    return invalidArgument(`${problem}, in "${this.#algebra.tape.step}".`)
  }
}
