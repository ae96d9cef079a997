// Compressed queries of encrypted bits, and their replies. It checks no key or noise: a plan does.
import { exactProductOf, LIMB_BITS, MODULUS_LIMIT } from '../../analysis/primes.js'
import type { SelectorPlan } from '../../analysis/selector-plan.js'
import { type ByteReader, ByteWriter } from '../../runtime/bytes.js'
import type { Core } from '../../runtime/core.js'
import { hashOf } from '../../runtime/hash.js'
import { Scheme } from '../bfv/scheme.js'
import { type Pair, Ring } from '../rlwe/ring.js'
import type { Secret } from '../rlwe/secret.js'
import { ciphertextBytes, compressedBytes } from '../rlwe/sizes.js'
import { RELINEARIZATION } from '../rlwe/switching-keys.js'

/** The same secret seed gives the same bytes, and must serve one call alone. */
export interface PublicEncryption {
  readonly publicKey: Pair
  readonly seed: Uint8Array
}

/** The Galois element of a step of expansion. */
export const expansionElement = (degree: number, step: number): number => degree / 2 ** step + 1

/** Those of the switching keys that a server needs. */
export function keyElementsOf({ ring, levels }: Pick<SelectorPlan, 'ring' | 'levels'>): number[] {
  const steps = Array.from({ length: levels }, (_, step) => expansionElement(ring.degree, step))
  return [RELINEARIZATION, ...steps]
}

export class SelectorScheme {
  readonly plan: SelectorPlan
  readonly ring: Ring
  /** Replies are BFV ciphertexts with values in their coefficients. */
  readonly bfv: Scheme
  readonly replyBytes: number

  constructor(core: Core, plan: SelectorPlan) {
    this.plan = plan
    this.ring = new Ring(core, plan.ring)
    this.bfv = new Scheme(this.ring, plan.plainModulus, 'coefficients')
    this.replyBytes = compressedBytes(plan.ring, plan.replyBits)
  }

  /** The size of a choice, and of each `plan.bitsPerCiphertext` bits. */
  ciphertextBytes(key: 'secret' | 'public'): number {
    return ciphertextBytes(this.plan.ring, this.ring.topLevel, key === 'secret')
  }

  queryBytes(bits: number, key: 'secret' | 'public'): number {
    return Math.ceil(bits / this.plan.bitsPerCiphertext) * this.ciphertextBytes(key)
  }

  /** Each bit, 0 or 1, takes a coefficient for each of the gadget's place values. */
  encryptBits(bits: Uint8Array, key: Secret | PublicEncryption): Uint8Array {
    const { gadget, bitsPerCiphertext } = this.plan
    const { degree } = this.ring
    const writer = new ByteWriter()
    for (let first = 0; first < bits.length; first += bitsPerCiphertext) {
      const limbs = new Int32Array(2 * degree)
      for (const [at, bit] of bits.subarray(first, first + bitsPerCiphertext).entries()) {
        for (let digit = 0; digit < gadget.digits; digit++) {
          const place = gadget.skippedBits + digit * gadget.baseBits
          const limb = Math.floor(place / LIMB_BITS)
          limbs[limb * degree + at * gadget.digits + digit] = bit << (place % LIMB_BITS)
        }
      }
      writer.bytes(this.#encrypt(limbs, key, first))
    }
    return writer.finish()
  }

  /** A 1 at this place among `plan.choices`, and 0 at the others. */
  encryptChoice(place: number, secret: Secret): Uint8Array {
    const plainModulus = BigInt(this.plan.plainModulus)
    const scale = (exactProductOf(this.plan.ring.primes) + plainModulus / 2n) / plainModulus
    const [low, high] = [scale % BigInt(MODULUS_LIMIT), scale >> BigInt(LIMB_BITS)].map(Number)
    const limbs = new Int32Array(2 * this.ring.degree)
    for (let at = 0; at < this.plan.choices; at++) {
      const chosen = ((at ^ place) - 1) >> 31
      limbs[at] = low & chosen
      limbs[this.ring.degree + at] = high & chosen
    }
    return this.#encrypt(limbs, secret, 0)
  }

  /** Reads one reply. Its centred coefficients are `bfv.decrypt` of the result. */
  readReply(reader: ByteReader): Pair {
    return this.ring.decompress(reader, this.ring.topLevel, this.plan.replyBits)
  }

  #encrypt(limbs: Int32Array, key: Secret | PublicEncryption, position: number): Uint8Array {
    const { ring } = this
    const pair =
      'publicKey' in key
        ? ring.encryptIntegers(
            key.publicKey,
            limbs,
            ring.topLevel,
            hashOf(ring.core, 'bits', key.seed, position),
          )
        : this.#encryptWithSecret(limbs, key)
    limbs.fill(0)
    return ring.pack(pair)
  }

  #encryptWithSecret(limbs: Int32Array, secret: Secret): Pair {
    const { ring } = this
    return ring.computeSeeded(ring.topLevel, (frame, out, maskSeed) =>
      frame.wasm.rlwe_encrypt_secret(
        out,
        frame.use(ring),
        ring.topLevel,
        frame.copyIn(limbs, 'secret'),
        limbs.length / ring.degree,
        secret.handle(frame),
        maskSeed,
        frame.freshSeed(),
      ),
    )
  }
}
