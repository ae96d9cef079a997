import { MODULUS_LIMIT } from '../../analysis/primes.js'
import { auxiliaryPrimesOf } from '../../analysis/ring-parameters.js'
import type { Frame, Resident } from '../../runtime/core.js'
import type { Pointer } from '../../runtime/core-exports.js'
import { type Pair, publicKeyRows, Ring } from '../rlwe/ring.js'
import type { Secret } from '../rlwe/secret.js'

export const ENCODINGS = ['slots', 'coefficients'] as const
export type Encoding = (typeof ENCODINGS)[number]

export const LIMB = MODULUS_LIMIT

const auxiliaryRings = new WeakMap<Ring, Ring>()

/**
 * BFV's operations for one plaintext modulus, with no checks of keys or noise: those are the
 * caller's. Values are treated as secret. They are `limbCount` rows of n words, the second with the
 * place value LIMB.
 */
export class Scheme {
  readonly ring: Ring
  readonly plainModulus: number
  readonly encoding: Encoding
  readonly limbCount: number
  readonly space: Resident

  constructor(ring: Ring, plainModulus: number, encoding: Encoding) {
    this.ring = ring
    this.plainModulus = plainModulus
    this.encoding = encoding
    this.limbCount = plainModulus < LIMB ? 1 : 2
    const { degree } = ring
    this.space = {
      bytes: 20 * degree,
      create: ({ wasm }) =>
        wasm.bfv_space_create(plainModulus, degree, Number(encoding === 'slots')),
    }
  }

  /** The tables of the base that products pass through. */
  get auxiliary(): Ring {
    const { core, parameters } = this.ring
    const ring =
      auxiliaryRings.get(this.ring) ??
      new Ring(core, { ...parameters, primes: auxiliaryPrimesOf(parameters), specialPrimes: [] })
    auxiliaryRings.set(this.ring, ring)
    return ring
  }

  encryptWithSecret(values: Int32Array, secret: Secret, level: number): Pair {
    return this.ring.computeSeeded(level, (frame, out, maskSeed) =>
      frame.wasm.bfv_encrypt_secret(
        out,
        frame.use(this.ring),
        level,
        frame.use(this.space),
        this.encode(frame, values),
        secret.handle(frame),
        maskSeed,
        frame.freshSeed(),
      ),
    )
  }

  /** A secret `seed` makes it repeatable, and must serve these values alone. */
  encryptWithPublic(values: Int32Array, key: Pair, seed?: Uint8Array): Pair {
    return this.ring.compute(key.level, (frame, out) =>
      frame.wasm.bfv_encrypt_public(
        out,
        frame.use(this.ring),
        key.level,
        frame.use(this.space),
        this.encode(frame, values),
        publicKeyRows(frame, key),
        seed ? frame.copyIn(seed, 'secret') : frame.freshSeed(),
      ),
    )
  }

  /** The centred values. If the noise is too large, it retires the secret and throws. */
  decrypt(x: Pair, secret: Secret): number[] {
    const { degree } = this.ring
    const result = this.ring.core.call((frame) => {
      const out = frame.allocate(4 * this.limbCount * degree, 'secret')
      const isSound = frame.wasm.bfv_decrypt(
        out,
        frame.use(this.ring),
        x.level,
        frame.use(this.space),
        frame.copyIn(x.words),
        secret.handle(frame),
      )
      if (!isSound) return undefined
      const words = frame.words(out, this.limbCount * degree)
      const values = new Array<number>(degree)
      for (let i = 0; i < degree; i++) values[i] = words[i]
      for (let i = degree; i < words.length; i++) values[i - degree] += words[i] * LIMB
      return values
    })
    if (result) return result
    throw secret.retireAfterFailure()
  }

  /** The greatest invariant noise of a coefficient. */
  measureNoise(x: Pair, secret: Secret): number {
    return this.ring.core.call((frame) =>
      frame.wasm.bfv_measure_noise(
        frame.use(this.ring),
        x.level,
        frame.use(this.space),
        frame.copyIn(x.words),
        secret.handle(frame),
      ),
    )
  }

  addPlain(x: Pair, values: Int32Array): Pair {
    return this.ring.update(x, (frame, out) =>
      frame.wasm.bfv_add_plain(
        out,
        frame.use(this.ring),
        x.level,
        frame.use(this.space),
        this.encode(frame, values),
      ),
    )
  }

  /** Also gives the plaintext's canonical norm, by which the noise may have grown. */
  multiplyPlain(x: Pair, values: Int32Array): { product: Pair; norm: number } {
    let norm = 0
    const product = this.ring.compute(x.level, (frame, out) => {
      const plaintext = this.encode(frame, values)
      norm = frame.wasm.embedding_norm(frame.use(this.ring.embedding), plaintext, this.limbCount)
      frame.wasm.ciphertext_multiply_plain(
        out,
        frame.use(this.ring),
        x.level,
        frame.copyIn(x.words),
        plaintext,
        this.limbCount,
      )
    })
    return { product, norm }
  }

  /** x and y are at one level. */
  multiply(x: Pair, y: Pair, relinearizationKey: Resident): Pair {
    return this.ring.compute(x.level, (frame, out) => {
      const left = frame.copyIn(x.words)
      const right = y === x ? left : frame.copyIn(y.words)
      frame.wasm.bfv_multiply(
        out,
        frame.use(this.ring),
        x.level,
        frame.use(this.space),
        frame.use(this.auxiliary),
        left,
        right,
        frame.use(relinearizationKey),
      )
    })
  }

  encode(frame: Frame, values: Int32Array): Pointer {
    const plaintext = frame.copyIn(values, 'secret')
    frame.wasm.bfv_encode(plaintext, frame.use(this.space))
    return plaintext
  }
}
