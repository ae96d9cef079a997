import { CipherloomError } from '../../runtime/errors.js'
import { boundsOf, magnitudeOf, roundingOf } from './bounds.js'
import type { Action, Bounds, Operation } from './operations.js'
import { arithmeticOf, isWhole, type Scalar } from './scalars.js'

const MAX_OPERATIONS = 20_000
/** Elements of vectors and matrices, over all operations. */
const MAX_TRACED_VALUES = 2 ** 24
/** More than the most plaintext moduli cover, and than any CKKS modulus holds beside a scale. */
const MAX_MAGNITUDE_BITS = 460

const isRounded = (whole: Scalar): boolean =>
  typeof whole === 'number' && !Number.isSafeInteger(whole)

/** Records operations as a function makes them, each with its range. */
export class Tape {
  readonly operations: Operation[] = []
  /** The name that further operations get. */
  step = ''
  #values = 0

  input(first: number, size: number, isInteger: boolean, least: Scalar, most: Scalar): Operation {
    this.reserve(size)
    const bounds = { low: new Array(size).fill(least), high: new Array(size).fill(most) }
    return this.#append({ kind: 'input', first }, isInteger, bounds, 0)
  }

  /** `known` are bounds that the caller can prove better than intervals do. */
  record(action: Exclude<Action, { kind: 'input' }>, size: number, known?: Bounds): Operation {
    this.reserve(size)
    const constants = 'rows' in action ? action.rows : 'values' in action ? [action.values] : []
    const isInteger =
      action.source.isInteger &&
      (!('other' in action) || action.other.isInteger) &&
      constants.every((row) => row.every(isWhole))
    if (isInteger && constants.some((row) => row.some(isRounded))) {
      throw new CipherloomError(
        'NOT_A_NUMBER',
        `A constant in "${this.step}" is past 2^53, where numbers lose digits. Give it as a bigint.`,
      )
    }
    const bounds = known ?? boundsOf(action, size, arithmeticOf({ isInteger }))
    return this.#append(action, isInteger, bounds, roundingOf(action))
  }

  /** Counts values against the limit, before they are copied. */
  reserve(count: number): void {
    this.#values += count
    if (this.#values > MAX_TRACED_VALUES) {
      throw this.tooLarge(
        `with it, vectors and matrices hold more than ${MAX_TRACED_VALUES} values. Use shorter ones, or fewer steps.`,
      )
    }
  }

  tooLarge(reason: string): CipherloomError {
    return new CipherloomError(
      'PROGRAM_TOO_LARGE',
      `The computation doesn't fit at "${this.step}": ${reason}`,
    )
  }

  #append(action: Action, isInteger: boolean, bounds: Bounds, rounding: number): Operation {
    const magnitude = magnitudeOf(bounds)
    if (!(magnitude < 2 ** MAX_MAGNITUDE_BITS)) {
      throw this.tooLarge(
        `its values can pass 2^${MAX_MAGNITUDE_BITS}. Use narrower ranges or fewer multiplications in a row.`,
      )
    }
    if (this.operations.length === MAX_OPERATIONS) {
      throw this.tooLarge(
        `a program may have ${MAX_OPERATIONS} operations. Work on whole vectors instead of their elements.`,
      )
    }
    const size = bounds.low.length
    const operation = { ...bounds, action, name: this.step, size, isInteger, magnitude, rounding }
    this.operations.push(operation)
    return operation
  }
}
