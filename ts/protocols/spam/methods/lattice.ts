// An encrypted bag of words, one inner product, and one flooded LWE sample back for each score.
import { NOISE_LIMIT } from '../../../analysis/bfv-noise.js'
import { PRIVACY_BITS } from '../../../analysis/flooding.js'
import { LIMB_BITS } from '../../../analysis/primes.js'
import { modulusBitsOf } from '../../../analysis/ring-parameters.js'
import { securityBitsOf } from '../../../analysis/security.js'
import { ByteReader, ByteWriter, textOf, utf8 } from '../../../runtime/bytes.js'
import type { Core } from '../../../runtime/core.js'
import { hashOf } from '../../../runtime/hash.js'
import { randomBytes, SEED_BYTES } from '../../../runtime/random.js'
import { unseal } from '../../../runtime/wire.js'
import { Scheme } from '../../../schemes/bfv/scheme.js'
import { type Pair, Ring } from '../../../schemes/rlwe/ring.js'
import { Secret } from '../../../schemes/rlwe/secret.js'
import { ciphertextBytes, compressedBytes } from '../../../schemes/rlwe/sizes.js'
import { MOST_WORDS } from '../filter/filter.js'
import { MOST_LABELS } from '../filter/labels.js'
import { type LatticePlan, planLattice } from './lattice-plan.js'
import { anotherFilter, type Method, type MethodKind, type Weights } from './method.js'

export const latticeMethod: MethodKind = {
  describe({ words, weights }) {
    planLattice(words.length, weights.length)
    const writer = new ByteWriter().u8(weights.length)
    return writer.list(publicOrder(words), (word) => writer.block(utf8(word))).finish()
  },
  read: (core, description) => new Lattice(core, description),
  scorer: (core, description, filter) => new Lattice(core, description).scorer(filter),
}

/** A filter lists its most telling words first, which the public list must not show. */
const publicOrder = (words: readonly string[]): string[] => words.toSorted()

class Lattice implements Method {
  readonly plan: Method['plan']
  readonly limits: Method['limits']
  readonly #places: ReadonlyMap<string, number>
  readonly #scores: number
  readonly #parameters: LatticePlan
  readonly #ring: Ring
  readonly #scheme: Scheme
  /** An LWE sample is the first coefficient of c0, and all of c1. */
  readonly #sample: { readonly bodyBytes: number; readonly maskBytes: number }

  constructor(core: Core, description: Uint8Array) {
    const body: ByteReader = new ByteReader(description, "filter's description")
    this.#scores = body.u8()
    const words = body.list((at) => {
      body.expect(at < MOST_WORDS, 'it has too many words')
      return textOf(body.block())
    })
    body.end()
    body.expect(
      words.length > 0 && this.#scores > 0 && this.#scores <= MOST_LABELS,
      'its size is out of range',
    )
    this.#places = new Map(words.map((word, at) => [word, at]))
    this.#parameters = planLattice(words.length, this.#scores)
    const { ring, plainModulus, ciphertexts, replyBits } = this.#parameters
    this.#ring = new Ring(core, ring)
    this.#scheme = new Scheme(this.#ring, plainModulus, 'coefficients')
    this.#sample = {
      bodyBytes: replyBits[0] / 8,
      maskBytes: compressedBytes(ring, [0, replyBits[1]]),
    }
    this.limits = {
      queryBytes: ciphertexts * ciphertextBytes(ring, ring.primes.length, false),
      replyBytes: this.#scores * (this.#sample.bodyBytes + this.#sample.maskBytes),
    }
    this.plan = {
      securityBits: securityBitsOf(ring.degree, modulusBitsOf(ring)),
      modulusBits: modulusBitsOf(ring),
      uploadBytes: this.limits.queryBytes,
      downloadBytes: this.limits.replyBytes,
      senderLearns: "The filter's words and labels, but no weight and no verdict.",
      serverLearns:
        'Which mailbox gets a mail, when, and how long it is; no word of it and no verdict. A dishonest server that is shown verdicts can learn the scoring key.',
      recipientLearns: `The mail and its score, with ${PRIVACY_BITS} bits of statistical privacy for the weights. The scores of many chosen mails reveal the filter.`,
    }
  }

  async generateKeys(): Promise<{ secretKey: Uint8Array; publicKey: Uint8Array }> {
    const secret = Secret.generate(this.#ring)
    const keys = {
      secretKey: secret.toBytes(),
      publicKey: this.#ring.pack(secret.generatePublicKey()),
    }
    secret.wipe()
    return keys
  }

  checkPublicKey(publicKey: Uint8Array): void {
    this.#readKey(publicKey)
  }

  encrypt(publicKey: Uint8Array, words: readonly string[], seed: Uint8Array): Uint8Array {
    const [ring, key] = [this.#ring, this.#readKey(publicKey)]
    const bag = new Int32Array(this.#parameters.ciphertexts * ring.degree)
    for (const word of words) {
      const place = this.#places.get(word)
      if (place !== undefined) bag[place] = 1
    }
    const writer = new ByteWriter()
    for (let start = 0; start < bag.length; start += ring.degree) {
      const values = bag.subarray(start, start + ring.degree)
      writer.bytes(
        ring.pack(
          this.#scheme.encryptWithPublic(values, key, hashOf(ring.core, 'words', seed, start)),
        ),
      )
    }
    bag.fill(0)
    return writer.finish()
  }

  decrypt(secretKey: Uint8Array, reply: Uint8Array): number[] {
    const ring = this.#ring
    const { replyBits, plainModulus, largestScore } = this.#parameters
    const { bodyBytes, maskBytes } = this.#sample
    const body = new ByteReader(reply, 'score')
    const samples = Array.from({ length: this.#scores }, () => {
      const whole = new Uint8Array(compressedBytes(ring.parameters, replyBits))
      whole.set(body.view(bodyBytes))
      whole.set(body.view(maskBytes), whole.length - maskBytes)
      return ring.decompress(new ByteReader(whole, 'score'), ring.topLevel, replyBits)
    })
    body.end()
    const secret = Secret.read(ring, unseal(ring.core, secretKey, 'secret key'))
    try {
      return samples.map(({ words, level }) => {
        const fraction = ring.core.call((frame) =>
          frame.wasm.first_phase_fraction(
            frame.use(ring),
            level,
            frame.copyIn(words),
            secret.handle(frame),
          ),
        )
        const score = Math.round(plainModulus * fraction) + 0
        if (
          Math.abs(plainModulus * fraction - score) <= NOISE_LIMIT &&
          Math.abs(score) <= largestScore
        )
          return score
        throw secret.retireAfterFailure()
      })
    } finally {
      secret.wipe()
    }
  }

  scorer({ words, weights, biases }: Weights) {
    const [ring, scheme] = [this.#ring, this.#scheme]
    const { degree, topLevel } = ring
    const { ciphertexts, replyBits } = this.#parameters
    const isDescribed =
      weights.length === this.#scores &&
      words.length === this.#places.size &&
      words.every((word) => this.#places.has(word))
    if (!isDescribed) throw anotherFilter()
    // The constant term of x(X) w(1 / X) is the inner product, and 1 / X^i is -X^(n - i).
    const polynomials = weights.map((row) => {
      const parts = Array.from({ length: ciphertexts }, () => new Int32Array(degree))
      words.forEach((word, at) => {
        const place = this.#places.get(word) as number
        const power = place % degree
        parts[(place - power) / degree][(degree - power) % degree] =
          power === 0 ? row[at] : -row[at]
      })
      return parts
    })
    return (publicKey: Uint8Array, query: Uint8Array): Uint8Array => {
      const [key, body] = [this.#readKey(publicKey), new ByteReader(query, 'encrypted words')]
      const bags = Array.from({ length: ciphertexts }, () => ring.unpack(body, topLevel, false))
      body.end()
      const reply = new ByteWriter()
      polynomials.forEach((parts, score) => {
        const bias = new Int32Array(degree).fill(biases[score], 0, 1)
        const start = scheme.addPlain(this.#flood(key), bias)
        const sum = bags.reduce(
          (total, bag, at) => ring.add(total, scheme.multiplyPlain(bag, parts[at]).product, false),
          start,
        )
        const cut = ring.core.call((frame) =>
          ring.compress(frame, frame.copyIn(sum.words), 1, topLevel, replyBits),
        )
        // The other coefficients of c0 hold other sums of weights, and never leave.
        reply
          .bytes(cut.subarray(0, this.#sample.bodyBytes))
          .bytes(cut.subarray(-this.#sample.maskBytes))
      })
      return reply.finish()
    }
  }

  /** A fresh encryption whose first coefficient is uniform in [-2^floodBits, 2^floodBits). */
  #flood(key: Pair): Pair {
    const { degree, topLevel } = this.#ring
    const { floodBits } = this.#parameters
    const top = Math.floor(floodBits / LIMB_BITS)
    const limbs = new Int32Array((top + 1) * degree)
    new Int32Array(randomBytes(4 * (top + 1)).buffer).forEach((word, limb) => {
      limbs[limb * degree] =
        limb < top ? word >>> (32 - LIMB_BITS) : word >> (31 - (floodBits % LIMB_BITS))
    })
    return this.#ring.encryptIntegers(key, limbs, topLevel, randomBytes(SEED_BYTES))
  }

  #readKey(publicKey: Uint8Array): Pair {
    const body = new ByteReader(publicKey, "recipient's public key")
    const key = this.#ring.unpack(body, this.#ring.topLevel, true)
    body.end()
    return key
  }
}
