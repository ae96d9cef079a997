import {
  checkArray,
  checkChoice,
  checkFlag,
  checkOptions,
  invalidArgument,
} from '../../runtime/arguments.js'
import { CipherloomError } from '../../runtime/errors.js'
import { checkSameKey } from '../keys/key-id.js'
import { isScalar, type Values } from '../rlwe/operands.js'
import { Arithmetic, isVector, type Pending } from './arithmetic.js'
import { multiplyBatch } from './batch.js'
import { Ciphertext, type State } from './ciphertext.js'
import { type Form, isBit, type Joined } from './extent.js'
import { matrixFormOf, operandMessage } from './message.js'
import type { Setting } from './setting.js'

/** A ciphertext, or a value in the clear. */
export type Operand = Ciphertext | number | bigint | Values
type FormOf<Given, OfArray> =
  Given extends Ciphertext<infer Kind> ? Kind : Given extends number | bigint ? 'integer' : OfArray
type Result<X extends Form, Y> = Ciphertext<Joined<X, FormOf<Y, 'polynomial'>>>
type Selected<X, Y> = [X, Y] extends [Values, Values]
  ? Ciphertext<'vector'>
  : Ciphertext<Joined<FormOf<X, 'polynomial'>, FormOf<Y, 'polynomial'>>>
type Bit = Ciphertext<'integer'>

export interface MultiplyOptions {
  /** Decomposes the first operand, even where the other order would give less noise. */
  readonly keepOrder?: boolean
}

export interface EvaluatorOptions {
  /** With false, `multiplyMany` and `selectMany` never look for a GPU. */
  readonly gpu?: boolean
}

/** Computes on ring-GSW ciphertexts, with no key. */
export class Evaluator {
  readonly #setting: Setting
  readonly #arithmetic: Arithmetic
  readonly #mayUseGpu: boolean
  #backend: 'cpu' | 'gpu' = 'cpu'

  /** @internal */
  constructor(setting: Setting, options: EvaluatorOptions) {
    checkOptions(options, ['gpu'], 'evaluator')
    this.#mayUseGpu = checkChoice(options.gpu ?? true, 'gpu', [true, false])
    this.#setting = setting
    this.#arithmetic = new Arithmetic(setting)
  }

  /** `'gpu'` if one computed any of the last `multiplyMany` or `selectMany` to finish. */
  get backend(): 'cpu' | 'gpu' {
    return this.#backend
  }

  add<X extends Form, Y extends Operand>(x: Ciphertext<X>, y: Y): Result<X, Y> {
    const first = this.#open(x)
    return this.#wrap(this.#arithmetic.add(first, this.#beside(first, y), false))
  }

  subtract<X extends Form, Y extends Operand>(x: Ciphertext<X>, y: Y): Result<X, Y> {
    const first = this.#open(x)
    return this.#wrap(this.#arithmetic.add(first, this.#beside(first, y), true))
  }

  /** Arrays multiply as polynomials, modulo X^degree + 1. With a vector, it is an external product. */
  multiply<X extends Form, Y extends Operand>(
    x: Ciphertext<X>,
    y: Y,
    options: MultiplyOptions = {},
  ): Result<X, Y> {
    return this.#wrap(this.#multiply(x, y, keepsOrder(options, 'multiply')))
  }

  /** `multiply` for each pair, with the same results, on a GPU where that is faster. */
  async multiplyMany<X extends Form, Y extends Operand>(
    pairs: readonly (readonly [x: Ciphertext<X>, y: Y])[],
    options: MultiplyOptions = {},
  ): Promise<Result<X, Y>[]> {
    const keepOrder = keepsOrder(options, 'multiplyMany')
    return this.#finishAll(
      checkBatch(pairs, 'multiplyMany', ['x', 'y'], ([x, y]) => this.#multiply(x, y, keepOrder)),
    )
  }

  /** Multiplies one factor at a time into an accumulator, so that the noise of bits only adds up. */
  product<Kind extends Form>(factors: readonly Ciphertext<Kind>[]): Ciphertext<Kind> {
    const given = Array.from(checkArray(factors, 'The factors'))
    if (given.length === 0) throw invalidArgument('product needs at least one ciphertext.')
    const first = this.#open(given[0])
    // Only the factor that starts the accumulator escapes having its noise multiplied by digits.
    const rank = (x: State): number => (isVector(x) ? -Number.MAX_VALUE : this.#setting.budget(x))
    const states = given.map((each) => this.#open(each, first)).sort((x, y) => rank(x) - rank(y))
    const arithmetic = this.#arithmetic
    return this.#wrap(
      states.reduce((x, y) => arithmetic.finish(arithmetic.multiply(...arithmetic.order(x, y)))),
    )
  }

  /** bit ? ifOne : ifZero. Two clear arrays give a vector. */
  select<X extends Operand, Y extends Operand>(
    bit: Ciphertext,
    ifOne: X,
    ifZero: Y,
  ): Selected<X, Y> {
    return this.#wrap(this.#select(bit, ifOne, ifZero)) as Selected<X, Y>
  }

  /** `select` for each triple, with the same results, on a GPU where that is faster. */
  async selectMany<X extends Operand, Y extends Operand>(
    triples: readonly (readonly [bit: Ciphertext, ifOne: X, ifZero: Y])[],
  ): Promise<Selected<X, Y>[]> {
    const names = ['bit', 'ifOne', 'ifZero']
    const selections = checkBatch(triples, 'selectMany', names, ([bit, ifOne, ifZero]) =>
      this.#select(bit, ifOne, ifZero),
    )
    return (await this.#finishAll(selections)) as Selected<X, Y>[]
  }

  not(x: Ciphertext): Bit {
    return this.#wrap(this.#arithmetic.not(this.#openBit(x)))
  }

  and(x: Ciphertext, y: Ciphertext): Bit {
    return this.#wrap(this.#arithmetic.multiply(...this.#gateInputs(x, y)))
  }

  or(x: Ciphertext, y: Ciphertext): Bit {
    const [noisy, quiet] = this.#gateInputs(x, y)
    const one = this.#arithmetic.one(noisy.keyId)
    return this.#wrap(this.#arithmetic.select(quiet, one, noisy, 'gate'))
  }

  xor(x: Ciphertext, y: Ciphertext): Bit {
    const [noisy, quiet] = this.#gateInputs(x, y)
    const flipped = this.#arithmetic.not(noisy)
    return this.#wrap(this.#arithmetic.select(quiet, flipped, noisy, 'gate'))
  }

  nand(x: Ciphertext, y: Ciphertext): Bit {
    return this.not(this.and(x, y))
  }

  nor(x: Ciphertext, y: Ciphertext): Bit {
    return this.not(this.or(x, y))
  }

  xnor(x: Ciphertext, y: Ciphertext): Bit {
    return this.not(this.xor(x, y))
  }

  #multiply(x: unknown, y: unknown, keepOrder: boolean): State | Pending {
    const [arithmetic, first] = [this.#arithmetic, this.#open(x)]
    if (isClear(y))
      return arithmetic.scale(first, operandMessage(this.#setting, y, matrixFormOf(y)))
    const second = this.#open(y, first)
    const [decomposed, whole] = keepOrder ? [first, second] : arithmetic.order(first, second)
    return arithmetic.multiply(decomposed, whole)
  }

  #select(bit: unknown, ifOne: unknown, ifZero: unknown): Pending {
    const chooser = this.#openBit(bit)
    const encrypted = [ifOne, ifZero].find((each) => !isClear(each))
    const model = encrypted === undefined ? chooser : this.#open(encrypted, chooser)
    const asVectors = [ifOne, ifZero].every((each) => matrixFormOf(each) === 'polynomial')
    const [one, zero] = [ifOne, ifZero].map((each) => this.#beside(model, each, asVectors))
    return this.#arithmetic.select(chooser, one, zero, 'selection')
  }

  async #finishAll<Kind extends Form>(
    operations: readonly (State | Pending)[],
  ): Promise<Ciphertext<Kind>[]> {
    if (!this.#mayUseGpu) return operations.map((each) => this.#wrap(each))
    const products = operations.flatMap((each) => ('product' in each ? [each.product] : []))
    const { rows, backend } = await multiplyBatch(this.#setting, products)
    this.#backend = backend
    let next = 0
    return operations.map((each) => {
      const { keyId, extent, noise } = each
      return this.#wrap('rows' in each ? each : { keyId, extent, noise, rows: rows[next++] })
    })
  }

  #gateInputs(x: Ciphertext, y: Ciphertext): [State, State] {
    const first = this.#openBit(x)
    return this.#arithmetic.order(first, this.#openBit(y, first))
  }

  #open(given: unknown, other?: State): State {
    const state = Ciphertext.open(given, this.#setting)
    if (other) checkSameKey('the two ciphertexts', other.keyId, state.keyId)
    return state
  }

  #openBit(given: unknown, other?: State): State {
    const state = this.#open(given, other)
    if (isBit(state.extent)) return state
    const { form, least, most } = state.extent
    throw invalidArgument(
      `Expected an encrypted bit, not the ${form} with the range ${least} to ${most}. Use the result of a gate, or of encrypt(0) or encrypt(1).`,
    )
  }

  /** An operand to add to the model, or to select against it. A number fills a vector. */
  #beside(model: State, given: unknown, asVector = false): State {
    if (!isClear(given)) return this.#open(given, model)
    const form = asVector || isVector(model) ? 'vector' : matrixFormOf(given)
    const fills = form === 'vector' && isScalar(given)
    const values = fills ? new Array(model.extent.length).fill(given) : given
    return this.#arithmetic.clear(operandMessage(this.#setting, values, form), model.keyId)
  }

  #wrap<Kind extends Form>(operation: State | Pending): Ciphertext<Kind> {
    return new Ciphertext(this.#setting, this.#arithmetic.finish(operation))
  }
}

function keepsOrder(options: MultiplyOptions, method: string): boolean {
  checkOptions(options, ['keepOrder'], method)
  return checkFlag(options.keepOrder, 'keepOrder')
}

/** Checks every item before any product is computed. An error says which item it is about. */
function checkBatch<Checked>(
  batch: unknown,
  method: string,
  names: readonly string[],
  check: (operands: readonly unknown[]) => Checked,
): Checked[] {
  return Array.from(checkArray(batch, `The batch of ${method}`), (item, at) => {
    try {
      if (Array.isArray(item) && item.length === names.length) return check(item)
      throw invalidArgument(`It must be an array [${names.join(', ')}].`)
    } catch (error) {
      if (!(error instanceof CipherloomError)) throw error
      throw new CipherloomError(error.code, `Item ${at} of ${method}: ${error.message}`)
    }
  })
}

const isClear = (given: unknown): boolean => isScalar(given) || matrixFormOf(given) === 'polynomial'
