// BFV on additive shares. The client encrypts its share; the server computes, and hides how.
import type { FloodedPlan } from '../../analysis/flooded-plan.js'
import type { ByteReader } from '../../runtime/bytes.js'
import { type Encoding, Scheme } from '../bfv/scheme.js'
import type { Pair, Ring } from '../rlwe/ring.js'
import type { Secret } from '../rlwe/secret.js'
import { ciphertextBytes, compressedBytes } from '../rlwe/sizes.js'
import { WordMath, type Words } from './words.js'

export const requestBytesOf = ({ ring }: FloodedPlan): number =>
  ciphertextBytes(ring, ring.primes.length, true)

export const replyBytesOf = ({ ring, replyBits }: FloodedPlan): number =>
  compressedBytes(ring, replyBits)

/** All words here are one residue for each of the n slots or coefficients. */
export class FloodedScheme {
  readonly bfv: Scheme
  readonly math: WordMath
  readonly #plan: FloodedPlan
  readonly #ring: Ring

  constructor(ring: Ring, plan: FloodedPlan, encoding: Encoding) {
    this.bfv = new Scheme(ring, plan.plainModulus, encoding)
    this.math = new WordMath(ring.core)
    this.#plan = plan
    this.#ring = ring
  }

  /** In the form that `bfv` takes. */
  plaintext(values: Words): Int32Array {
    return this.math.limbs(values).subarray(0, this.bfv.limbCount * values.length)
  }

  encrypt(values: Words, secret: Secret): Uint8Array {
    const ring = this.#ring
    return ring.pack(this.bfv.encryptWithSecret(this.plaintext(values), secret, ring.topLevel))
  }

  /** With the server's own share added, it holds the whole values. */
  readRequest(request: ByteReader, own?: Words): Pair {
    const pair = this.#ring.unpack(request, this.#ring.topLevel, true)
    return own ? this.bfv.addPlain(pair, this.plaintext(own)) : pair
  }

  /** Splits x into a reply, and the server's share. The client's share is uniform in every place. */
  share(x: Pair, publicKey: Pair): { reply: Uint8Array; own: Words } {
    const { plainModulus } = this.#plan
    const mask = this.math.uniform(this.#ring.degree, plainModulus)
    return {
      reply: this.reveal(this.bfv.addPlain(x, this.plaintext(mask)), publicKey),
      own: this.math.affine(mask, -1, 0, plainModulus),
    }
  }

  /** A reply that shows x's values, and nothing of how they came about. */
  reveal({ words }: Pair, publicKey: Pair): Uint8Array {
    const ring = this.#ring
    const { floodBits, replyBits } = this.#plan
    return ring.core.call((frame) => {
      const out = frame.allocate(words.byteLength)
      const [x, key] = [frame.copyIn(words, 'secret'), frame.copyIn(publicKey.words)]
      frame.wasm.ciphertext_flood(out, frame.use(ring), x, key, floodBits, frame.freshSeed())
      return ring.compress(frame, out, 1, ring.topLevel, replyBits)
    })
  }

  /** Centred. Too much noise retires the secret. */
  decryptValues(reply: ByteReader, secret: Secret): number[] {
    const ring = this.#ring
    return this.bfv.decrypt(ring.decompress(reply, ring.topLevel, this.#plan.replyBits), secret)
  }

  decrypt(reply: ByteReader, secret: Secret): Words {
    const values = this.math.of(this.decryptValues(reply, secret))
    return this.math.affine(values, 1, 0, this.#plan.plainModulus)
  }
}
