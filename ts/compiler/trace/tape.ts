import { CipherloomError } from '../../runtime/errors.js'
import { bitsFor } from '../layout/slot-arithmetic.js'
import { doesNotFit } from '../refusal.js'
import { boundsOf, magnitudeOf, roundingOf } from './bounds.js'
import { type Action, type Bounds, type Computed, type Operation, sourcesOf } from './operations.js'
import { arithmeticOf, isWhole, largestOf, type Scalar } from './scalars.js'

const MAX_OPERATIONS = 20_000
/** Elements of vectors and matrices, over all operations. */
const MAX_TRACED_VALUES = 2 ** 24
/** More than the most plaintext moduli cover, and than any CKKS modulus holds beside a scale. */
const MAX_MAGNITUDE_BITS = 460
/** More than any modulus has room for, so that a hopeless program is refused before it is planned. */
const MAX_DEPTH = 44
const MAX_LOOKUPS = 256
/** A fused weight that underflows errs by up to 2^-1075, and there are at most 2^24 in a row. */
const UNDERFLOW = 2 ** -1050

const isRounded = (whole: Scalar): boolean =>
  typeof whole === 'number' && !Number.isSafeInteger(whole)

/** Records operations as a function makes them, each with its range. */
export class Tape {
  readonly operations: Operation[] = []
  /** The name that further operations get. */
  step = ''
  #values = 0
  #lookups = 0

  input(first: number, size: number, isInteger: boolean, least: Scalar, most: Scalar): Operation {
    this.reserve(size)
    const bounds = { low: new Array(size).fill(least), high: new Array(size).fill(most) }
    return this.#append({ kind: 'input', first }, isInteger, bounds, {
      rounding: 0,
      depth: 0,
      peak: 1,
    })
  }

  /** `known` are bounds that the caller can prove better than intervals do. */
  record(action: Computed, size: number, known?: Bounds): Operation {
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
    if (!constants.every((row) => largestOf(row) < Number.MAX_VALUE)) {
      throw this.tooLarge('a constant is past 2^1023. Use a smaller one.')
    }
    const depth = this.#depthOf(action)
    const bounds = known ?? boundsOf(action, size, arithmeticOf({ isInteger }))
    const behind = Math.max(...sourcesOf({ action }).map(({ peak }) => peak))
    const rounding = roundingOf(action) + UNDERFLOW * behind
    return this.#append(action, isInteger, bounds, { rounding, depth, peak: behind })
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
    return doesNotFit('PROGRAM_TOO_LARGE', this.step, reason)
  }

  #depthOf(action: Computed): number {
    const own =
      action.kind === 'lookup'
        ? bitsFor(action.table.length - 1)
        : Number(action.kind === 'multiply')
    const depth = own + Math.max(...sourcesOf({ action }).map((source) => source.depth))
    if (depth > MAX_DEPTH) {
      throw this.tooLarge(
        `it follows ${depth} multiplications in a row, where an 8-bit comparison counts 9, and about 25 fit. Use fewer, or pair values up in a tree instead of a chain.`,
      )
    }
    if (action.kind === 'lookup' && ++this.#lookups > MAX_LOOKUPS) {
      throw this.tooLarge(
        `a program may have ${MAX_LOOKUPS} comparisons. Compare whole vectors instead of their elements.`,
      )
    }
    return depth
  }

  #append(
    action: Action,
    isInteger: boolean,
    bounds: Bounds,
    history: Pick<Operation, 'rounding' | 'depth' | 'peak'>,
  ): Operation {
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
    const peak = Math.max(history.peak, magnitude)
    const operation = {
      ...bounds,
      ...history,
      peak,
      action,
      name: this.step,
      size,
      isInteger,
      magnitude,
    }
    this.operations.push(operation)
    return operation
  }
}
