import type { Noise } from '../../analysis/bfv-noise.js'
import { checkInteger, invalidArgument } from '../../runtime/arguments.js'
import type { Resident } from '../../runtime/core.js'
import { checkSameKey } from '../keys/key-id.js'
import type { Keyring } from '../rlwe/keyring.js'
import { coarseBound, isScalar, type Values } from '../rlwe/operands.js'
import type { Pair } from '../rlwe/ring.js'
import { Ciphertext, type CiphertextState } from './ciphertext.js'
import type { Setting } from './setting.js'
import { checkValue, constantValues, withWords } from './values.js'

/** A ciphertext, values in the clear, or one integer that stands for the constant polynomial. */
export type Operand = Ciphertext | Values | number | bigint

/**
 * Computes on ciphertexts, modulo the plaintext modulus. Operands never change. An operation whose
 * result might not decrypt throws instead.
 */
export class Evaluator {
  readonly #setting: Setting
  readonly #keys: Keyring

  /** @internal */
  constructor(setting: Setting, keys: Keyring) {
    this.#setting = setting
    this.#keys = keys
  }

  add(x: Ciphertext, y: Operand): Ciphertext {
    return this.#addOrSubtract(this.#open(x), y, false)
  }

  subtract(x: Ciphertext, y: Operand): Ciphertext {
    return this.#addOrSubtract(this.#open(x), y, true)
  }

  negate(x: Ciphertext): Ciphertext {
    const state = this.#open(x)
    return this.#result(state, state.noise, this.#setting.scheme.ring.scale(state.pair, -1))
  }

  /** Slot by slot, or as polynomials with coefficient encoding. It relinearizes the product. */
  multiply(x: Ciphertext, y: Operand): Ciphertext {
    const setting = this.#setting
    const { scheme } = setting
    const state = this.#open(x)
    const grown = (norm: number): Noise =>
      setting.afford(setting.noise.weightedSum([state.noise], [coarseBound(norm)]), 'This product')
    if (isScalar(y)) {
      const factor = checkValue(y, scheme.plainModulus)
      return this.#result(state, grown(Math.abs(factor)), scheme.ring.scale(state.pair, factor))
    }
    if (!(y instanceof Ciphertext)) {
      const { product, norm } = withWords(scheme, y, (words) =>
        scheme.multiplyPlain(state.pair, words),
      )
      return this.#result(state, grown(norm), product)
    }
    const [left, right] = this.#align(state, this.#open(y))
    const key = this.#keys.relinearization()
    const shallower = left.noise.depth < right.noise.depth ? left : right
    // At equal depths, measuring would cost time and gain little.
    const norm =
      left.noise.depth === right.noise.depth ? undefined : scheme.ring.norm(shallower.pair)
    const noise = setting.noise.multiply(left.noise, right.noise, left.pair.level, norm)
    return this.#result(
      state,
      setting.afford(noise, 'This product'),
      scheme.multiply(left.pair, right.pair, key),
    )
  }

  /** Cycles both rows of degree / 2 slots to the left, or to the right for negative steps. */
  rotate(x: Ciphertext, steps: number): Ciphertext {
    return this.rotateMany(x, [steps])[0]
  }

  /** Several rotations of one ciphertext, which is faster than one at a time. */
  rotateMany(x: Ciphertext, steps: ArrayLike<number>): Ciphertext[] {
    const state = this.#open(x)
    checkRotatable(this.#setting)
    return this.#keys.rotateBy(x, steps, (keys) => this.#rotate(state, keys))
  }

  /** Exchanges the two rows: the rotation of the columns. */
  swapRows(x: Ciphertext): Ciphertext {
    checkRotatable(this.#setting)
    return this.#rotate(this.#open(x), [this.#keys.rowSwap()])[0]
  }

  /**
   * Switches to the smallest modulus that keeps `spareBits` of noise budget. The ciphertext gets
   * smaller and faster to work on, so do this before sending a result.
   */
  shrink(x: Ciphertext, spareBits = 0): Ciphertext {
    const state = this.#open(x)
    const { noise } = this.#setting
    checkInteger(spareBits, 'spareBits', 0, 1000)
    for (let level = 1; level < state.pair.level; level++) {
      if (noise.budget(noise.switchModulus(state.noise, level)) >= spareBits) {
        return new Ciphertext(this.#lower(state, level))
      }
    }
    return x
  }

  #addOrSubtract(x: CiphertextState, y: Operand, subtracts: boolean): Ciphertext {
    const setting = this.#setting
    const { scheme } = setting
    if (y instanceof Ciphertext) {
      const [left, right] = this.#align(x, this.#open(y))
      const noise = setting.afford(setting.noise.add(left.noise, right.noise), 'This sum')
      return this.#result(x, noise, scheme.ring.add(left.pair, right.pair, subtracts))
    }
    const values = isScalar(y) ? constantValues(scheme, checkValue(y, scheme.plainModulus)) : y
    return withWords(scheme, values, (words) => {
      const noise = setting.afford(setting.noise.addPlain(x.noise, x.pair.level), 'This sum')
      if (subtracts) for (let i = 0; i < words.length; i++) words[i] = -words[i]
      return this.#result(x, noise, scheme.addPlain(x.pair, words))
    })
  }

  #rotate(x: CiphertextState, keys: readonly Resident[]): Ciphertext[] {
    const setting = this.#setting
    const noise = setting.afford(setting.noise.rotate(x.noise, x.pair.level), 'This rotation')
    return setting.scheme.ring.rotate(x.pair, keys).map((pair) => this.#result(x, noise, pair))
  }

  #open(value: unknown): CiphertextState {
    const state = Ciphertext.open(value, this.#setting)
    this.#keys.checkOwner(state.keyId)
    return state
  }

  #align(x: CiphertextState, y: CiphertextState): [CiphertextState, CiphertextState] {
    checkSameKey('the two ciphertexts', x.keyId, y.keyId)
    const level = Math.min(x.pair.level, y.pair.level)
    return [this.#lower(x, level), this.#lower(y, level)]
  }

  #lower(x: CiphertextState, level: number): CiphertextState {
    if (level === x.pair.level) return x
    const setting = this.#setting
    const noise = setting.noise.switchModulus(x.noise, level)
    return { ...x, setting, noise, pair: setting.scheme.ring.switchModulus(x.pair, level) }
  }

  #result({ keyId }: CiphertextState, noise: Noise, pair: Pair): Ciphertext {
    return new Ciphertext({ setting: this.#setting, keyId, pair, noise })
  }
}

/** @internal */
export function checkRotatable({ scheme }: Setting): void {
  if (scheme.encoding === 'slots') return
  throw invalidArgument("Rotations need slots. Create the context with encoding: 'slots'.")
}
