import type { Estimate } from '../../analysis/ckks-error.js'
import { productOf } from '../../analysis/primes.js'
import { checkSameKey } from '../keys/key-id.js'
import type { Keyring } from '../rlwe/keyring.js'
import { coarseBound, isScalar, type Values } from '../rlwe/operands.js'
import type { Pair } from '../rlwe/ring.js'
import { Ciphertext, type CiphertextState } from './ciphertext.js'
import type { Setting } from './setting.js'
import { checkFinite, withReals } from './values.js'

/** A ciphertext, values in the clear, or one number that stands for every slot. */
export type Operand = Ciphertext | Values | number | bigint

/**
 * Computes on ciphertexts, and matches their scales and levels by itself. Operands never change. An
 * operation whose result might overflow throws instead.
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
    return new Ciphertext(this.#addOrSubtract(this.#open(x), y, false))
  }

  subtract(x: Ciphertext, y: Operand): Ciphertext {
    return new Ciphertext(this.#addOrSubtract(this.#open(x), y, true))
  }

  negate(x: Ciphertext): Ciphertext {
    return this.multiply(x, -1)
  }

  /** Slot by slot. It uses one of the context's depth, unless y is a single integer. */
  multiply(x: Ciphertext, y: Operand): Ciphertext {
    const state = this.#open(x)
    if (y instanceof Ciphertext)
      return new Ciphertext(this.#product(...this.#align(state, this.#open(y))))
    if (isScalar(y)) return new Ciphertext(this.#timesScalar(state, checkFinite(y)))
    const { scheme, model, stages } = this.#setting
    const from = stages[state.depth]
    return withReals(scheme.slots, y, undefined, (reals) => {
      const factor = this.#setting.afford(
        model.encoded(reals.magnitude, from),
        state.depth,
        'This factor',
      )
      const product = () => scheme.multiplyPlain(state.pair, reals, from.scale)
      return new Ciphertext(this.#rescaled(state, state.depth, factor, product))
    })
  }

  /** Cycles all slots to the left, or to the right for negative steps. */
  rotate(x: Ciphertext, steps: number): Ciphertext {
    return this.rotateMany(x, [steps])[0]
  }

  /** Several rotations of one ciphertext, which is faster than one at a time. */
  rotateMany(x: Ciphertext, steps: ArrayLike<number>): Ciphertext[] {
    const state = this.#open(x)
    const setting = this.#setting
    const { level, scale } = setting.stages[state.depth]
    return this.#keys.rotateBy(x, steps, (keys) => {
      const noisier = setting.model.switchKey(state.estimate, level, scale)
      const estimate = setting.afford(noisier, state.depth, 'This rotation')
      return setting.scheme.ring
        .rotate(state.pair, keys)
        .map((pair) => new Ciphertext({ ...state, pair, estimate }))
    })
  }

  /** Gives up the unused depth for the smallest modulus that holds x. Do this before sending it. */
  shrink(x: Ciphertext): Ciphertext {
    const state = this.#open(x)
    const setting = this.#setting
    for (let depth = setting.stages.length - 1; depth > state.depth; depth--) {
      // The factor of two covers the error that lowering adds.
      const { magnitude, error } = state.estimate
      if (setting.holds({ magnitude: 2 * (magnitude + error), error: 1 }, depth))
        return new Ciphertext(this.#lower(state, depth))
    }
    return x
  }

  #addOrSubtract(x: CiphertextState, y: Operand, subtracts: boolean): CiphertextState {
    const setting = this.#setting
    const { scheme, model, stages } = setting
    if (y instanceof Ciphertext) {
      const [left, right] = this.#align(x, this.#open(y))
      const estimate = setting.afford(
        model.add(left.estimate, right.estimate),
        left.depth,
        'This sum',
      )
      return { ...left, estimate, pair: scheme.ring.add(left.pair, right.pair, subtracts) }
    }
    const stage = stages[x.depth]
    const values = isScalar(y) ? new Float64Array(scheme.slots).fill(checkFinite(y)) : y
    return withReals(scheme.slots, values, undefined, (reals) => {
      const sum = model.add(x.estimate, model.encoded(reals.magnitude, stage))
      const estimate = setting.afford(sum, x.depth, 'This sum')
      return {
        ...x,
        estimate,
        pair: scheme.addPlain(x.pair, reals, subtracts ? -stage.scale : stage.scale),
      }
    })
  }

  #product(x: CiphertextState, y: CiphertextState): CiphertextState {
    const setting = this.#setting
    const to = setting.stageAfter(x.depth)
    const key = this.#keys.relinearization()
    const depth = x.depth + 1
    const product = setting.model.product(x.estimate, y.estimate, setting.stages[x.depth], to)
    const estimate = setting.afford(product, depth, 'This product')
    return { ...x, depth, estimate, pair: setting.scheme.multiply(x.pair, y.pair, key, to.level) }
  }

  #timesScalar(x: CiphertextState, factor: number): CiphertextState {
    const setting = this.#setting
    const { ring } = setting.scheme
    const magnitude = coarseBound(Math.abs(factor))
    setting.afford({ magnitude, error: 0 }, x.depth, 'This factor')
    if (Number.isInteger(factor)) {
      const product = setting.model.multiply(x.estimate, { magnitude, error: 0 })
      const estimate = setting.afford(product, x.depth, 'This product')
      return { ...x, estimate, pair: ring.scale(x.pair, factor) }
    }
    const { scale } = setting.stages[x.depth]
    return this.#rescaled(x, x.depth, { magnitude, error: 0.5 / scale }, () =>
      ring.scale(x.pair, Math.round(factor * scale)),
    )
  }

  /** Multiplies by 1, at the scale that lands on the stage of that greater depth. */
  #lower(x: CiphertextState, depth: number): CiphertextState {
    if (depth === x.depth) return x
    const { stages, scheme } = this.#setting
    const { ring } = scheme
    const [from, to] = [stages[depth - 1], stages[depth]]
    const divisor = productOf(ring.parameters.primes.slice(to.level, from.level))
    const one = (to.scale * divisor) / stages[x.depth].scale
    return this.#rescaled(x, depth - 1, { magnitude: 1, error: 0.5 / one }, () =>
      ring.scale(ring.truncate(x.pair, from.level), Math.round(one)),
    )
  }

  /** x times a plaintext factor. `product` computes it at the stage of `depth`, before rescaling. */
  #rescaled(
    x: CiphertextState,
    depth: number,
    factor: Estimate,
    product: () => Pair,
  ): CiphertextState {
    const setting = this.#setting
    const to = setting.stageAfter(depth)
    const rescaled = setting.model.rescale(setting.model.multiply(x.estimate, factor), to)
    const estimate = setting.afford(rescaled, depth + 1, 'This result')
    return {
      ...x,
      depth: depth + 1,
      estimate,
      pair: setting.scheme.ring.switchModulus(product(), to.level),
    }
  }

  #align(x: CiphertextState, y: CiphertextState): [CiphertextState, CiphertextState] {
    checkSameKey('the two ciphertexts', x.keyId, y.keyId)
    const depth = Math.max(x.depth, y.depth)
    return [this.#lower(x, depth), this.#lower(y, depth)]
  }

  #open(value: unknown): CiphertextState {
    const state = Ciphertext.open(value, this.#setting)
    this.#keys.checkOwner(state.keyId)
    return state
  }
}
