// The noise of ring-GSW circuits. docs/gsw.md derives the formulas.
import { digitVariance, type Gadget } from './gadget.js'
import { SECRET_VARIANCE } from './secret-bound.js'

export interface Noise {
  /** Of one coefficient, for the message in its range that makes it greatest. 0 in the clear. */
  readonly deviation: number
  /** How many times a part of it was multiplied by digits. Each makes its tail heavier. */
  readonly depth: number
}

export const NO_NOISE: Noise = { deviation: 0, depth: 0 }

/** The digits of clear values aren't random, and may pile up at a root where the key is large. */
const CLEAR_DIGITS_ALLOWANCE = 2

/** Deviations add, since the two may be one and the same. */
export function sumNoise(x: Noise, y: Noise): Noise {
  return { deviation: x.deviation + y.deviation, depth: Math.max(x.depth, y.depth) }
}

/** After multiplying by a polynomial whose coefficients' magnitudes sum to at most `weight`. */
export function scaledNoise({ deviation, depth }: Noise, weight: number): Noise {
  return { deviation: deviation * weight, depth }
}

export interface NoiseParameters {
  readonly degree: number
  readonly gadget: Gadget
  readonly secretVariance: number
  readonly errorVariance: number
  readonly failureBits: number
}

export class NoiseModel {
  readonly fresh: Readonly<Record<'secret' | 'public', Noise>>
  /** What a product multiplies the deviation of its undecomposed operand by. */
  readonly #growth: number
  /** The same for any digits at all: the sum of their magnitudes. */
  readonly #worstGrowth: number
  /** A Gaussian passes this many deviations in any coefficient with half the allowed probability. */
  readonly #tail: number
  /** A Gaussian polynomial's length passes this multiple of the usual one as rarely. */
  readonly #stretch: number

  constructor({ degree, gadget, secretVariance, errorVariance, failureBits }: NoiseParameters) {
    // e u + e0 + e1 s, for a ternary u.
    const terms = degree * SECRET_VARIANCE + 1 + degree * secretVariance
    this.fresh = {
      secret: { deviation: Math.sqrt(errorVariance), depth: 0 },
      public: { deviation: Math.sqrt(errorVariance * terms), depth: 0 },
    }
    const coefficients = 2 * gadget.digits * degree
    this.#growth = Math.sqrt(coefficients * digitVariance(gadget))
    this.#worstGrowth = coefficients * 2 ** (gadget.baseBits - 1)
    this.#tail = Math.sqrt(2 * Math.LN2 * (failureBits + 2 + Math.log2(coefficients)))
    this.#stretch = 1 + this.#tail / Math.sqrt(degree)
  }

  /**
   * Of digits(x) · y, which is m e_x + digits(x) e_y for y's message m. Digits have mean 0 and look
   * random whatever the noise, so the two terms are uncorrelated even in x · x.
   */
  product(x: Noise, y: Noise, messageWeight: number, hasMask = true): Noise {
    // Digits that aren't random can meet the noise of the last such product at its largest root.
    const growth = hasMask ? this.#growth : this.#worstGrowth
    return {
      deviation: Math.hypot(messageWeight * x.deviation, growth * y.deviation),
      depth: Math.max(x.depth, y.depth + 1),
    }
  }

  /**
   * Only the chosen operand's noise stays. The difference of two ciphertexts can be the same in
   * selection after selection, and then so is the noise that each adds.
   */
  selection(
    bit: Noise,
    x: Noise,
    y: Noise,
    difference: { hasMask: boolean; mayRepeat: boolean },
  ): Noise {
    const kept = Math.max(x.deviation, y.deviation)
    const added = this.#growth * bit.deviation * (difference.hasMask ? 1 : CLEAR_DIGITS_ALLOWANCE)
    return {
      deviation: difference.mayRepeat ? kept + added : Math.hypot(kept, added),
      depth: Math.max(x.depth, y.depth, bit.depth + 1),
    }
  }

  /** No coefficient passes this, except with the failure probability. */
  bound({ deviation, depth }: Noise): number {
    return deviation * this.#tail * this.#stretch ** (depth + 1)
  }
}
