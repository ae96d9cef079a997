import type { Estimate, Stage } from '../../analysis/ckks-error.js'
import { LIMB_BITS } from '../../analysis/primes.js'
import type { Frame, Resident } from '../../runtime/core.js'
import type { Pointer } from '../../runtime/core-exports.js'
import { type Pair, publicKeyRows, type Ring } from '../rlwe/ring.js'
import type { Secret } from '../rlwe/secret.js'

/** A value for each slot, treated as secret, and a public bound on their magnitudes. */
export interface Reals {
  readonly values: Float64Array
  readonly magnitude: number
}

/** Part of an estimate is empirical, so only an error this many times as large retires a key. */
const FORGERY_MARGIN = 4

/** CKKS's operations, with no checks of keys, levels or magnitudes: those are the caller's. */
export class Scheme {
  readonly ring: Ring
  readonly slots: number
  readonly encoder: Resident

  constructor(ring: Ring) {
    this.ring = ring
    this.slots = ring.degree / 2
    this.encoder = {
      bytes: 10 * ring.degree,
      create: ({ wasm }) => wasm.ckks_encoder_create(ring.degree),
    }
  }

  encryptWithSecret(reals: Reals, secret: Secret, { level, scale }: Stage): Pair {
    return this.ring.computeSeeded(level, (frame, out, maskSeed) =>
      frame.wasm.rlwe_encrypt_secret(
        out,
        frame.use(this.ring),
        level,
        ...this.encode(frame, reals, scale),
        secret.handle(frame),
        maskSeed,
        frame.freshSeed(),
      ),
    )
  }

  encryptWithPublic(reals: Reals, key: Pair, scale: number): Pair {
    return this.ring.compute(key.level, (frame, out) =>
      frame.wasm.rlwe_encrypt_public(
        out,
        frame.use(this.ring),
        key.level,
        publicKeyRows(frame, key),
        ...this.encode(frame, reals, scale),
        frame.freshSeed(),
      ),
    )
  }

  /** If the slots contradict the estimate, it retires the secret and throws. */
  decrypt(x: Pair, secret: Secret, scale: number, { magnitude, error }: Estimate): number[] {
    const { slots } = this
    const slack = FORGERY_MARGIN * error
    const result = this.ring.core.call((frame) => {
      const out = frame.allocate(8 * (slots + 2), 'secret')
      frame.wasm.ckks_decrypt(
        out,
        frame.use(this.ring),
        x.level,
        frame.use(this.encoder),
        frame.copyIn(x.words),
        secret.handle(frame),
        scale,
      )
      const doubles = frame.doubles(out, slots + 2)
      const [real, imaginary] = doubles.subarray(slots)
      return (
        real <= magnitude + slack && imaginary <= slack && Array.from(doubles.subarray(0, slots))
      )
    })
    if (result) return result
    throw secret.retireAfterFailure()
  }

  addPlain(x: Pair, reals: Reals, scale: number): Pair {
    return this.ring.update(x, (frame, out) =>
      frame.wasm.ckks_add_plain(
        out,
        frame.use(this.ring),
        x.level,
        ...this.encode(frame, reals, scale),
      ),
    )
  }

  /** The product's scale is x's times this one. */
  multiplyPlain(x: Pair, reals: Reals, scale: number): Pair {
    return this.ring.compute(x.level, (frame, out) =>
      frame.wasm.ciphertext_multiply_plain(
        out,
        frame.use(this.ring),
        x.level,
        frame.copyIn(x.words),
        ...this.encode(frame, reals, scale),
      ),
    )
  }

  /** x and y are at one level, and the product is rescaled to a lower one. */
  multiply(x: Pair, y: Pair, relinearizationKey: Resident, level: number): Pair {
    return this.ring.compute(level, (frame, out) => {
      const left = frame.copyIn(x.words)
      const right = y === x ? left : frame.copyIn(y.words)
      frame.wasm.ckks_multiply(
        out,
        frame.use(this.ring),
        x.level,
        level,
        left,
        right,
        frame.use(relinearizationKey),
      )
    })
  }

  /** The plaintext's limbs and their number. A negative scale negates the values. */
  encode(frame: Frame, { values, magnitude }: Reals, scale: number): [Pointer, number] {
    const limbCount = Math.max(1, Math.ceil(Math.log2(magnitude * Math.abs(scale)) / LIMB_BITS))
    const limbs = frame.allocate(4 * limbCount * this.ring.degree, 'secret')
    frame.wasm.ckks_encode(
      limbs,
      limbCount,
      frame.use(this.encoder),
      frame.copyIn(values, 'secret'),
      scale,
    )
    return [limbs, limbCount]
  }
}
