// Adds up lists of wide counters under a joint key, by a SumPlan.
import { crtBasisOf, exactProductOf, LIMB_BITS } from '../../analysis/primes.js'
import { ByteReader, ByteWriter } from '../../runtime/bytes.js'
import type { Core } from '../../runtime/core.js'
import type { Hashable } from '../../runtime/hash.js'
import type { KeyId } from '../keys/key-id.js'
import { type Pair, Ring } from '../rlwe/ring.js'
import { Committee } from './committee.js'
import { type JointKey, sharesFailed, type Target } from './joint-key.js'
import { packedSum } from './polynomials.js'
import type { SumPlan } from './sum-plan.js'

/** Of two parties with one secret seed, one adds its uniform polynomial and the other subtracts it. */
export interface Pad {
  readonly seed: Uint8Array
  readonly subtracts: boolean
}

export class Sums {
  readonly committee: Committee
  readonly #plan: SumPlan
  readonly #ring: Ring
  readonly #modulus: bigint

  constructor(core: Core, plan: SumPlan, threshold: number, purpose: Hashable) {
    this.#plan = plan
    this.#ring = new Ring(core, plan.ring)
    this.#modulus = exactProductOf(plan.ring.primes)
    // Parties that planned differently would add up wrong numbers, so they can't make a key.
    const layout = Int32Array.from(
      plan.places.flatMap(({ coefficient, shift }) => [coefficient, shift]),
    )
    this.committee = new Committee(
      this.#ring,
      threshold,
      [],
      purpose,
      plan.scaleBits,
      plan.cutBits,
      layout,
    )
  }

  /** Packed ciphertexts. The seed is secret, and serves these cells alone. */
  encrypt(
    key: JointKey,
    cells: readonly bigint[],
    seed: Uint8Array,
    pads: readonly Pad[] = [],
  ): Uint8Array {
    const { places, scaleBits, coefficients, ciphertexts } = this.#plan
    const { degree, topLevel } = this.#ring
    const values = new Array<bigint>(coefficients).fill(0n)
    places.forEach(({ coefficient, shift }, at) => {
      values[coefficient] |= cells[at] << BigInt(scaleBits + shift)
    })
    const writer = new ByteWriter()
    for (let part = 0; part < ciphertexts; part++) {
      // No prime is wider than a limb.
      const limbs = new Int32Array(topLevel * degree)
      values.slice(part * degree, (part + 1) * degree).forEach((value, at) => {
        for (let rest = value, limb = 0; limb < topLevel; limb++, rest >>= BigInt(LIMB_BITS))
          limbs[limb * degree + at] = Number(BigInt.asUintN(LIMB_BITS, rest))
      })
      const plain = this.#ring.encryptIntegers(
        key.publicPair,
        limbs,
        topLevel,
        this.committee.hash('input', seed, part),
      )
      const padded = this.#ring.update(plain, (frame, body) => {
        for (const pad of pads) {
          const own = frame.copyIn(this.committee.hash('pad', pad.seed, part), 'secret')
          frame.wasm.threshold_pad(
            body,
            frame.use(this.#ring),
            topLevel,
            own,
            Number(pad.subtracts),
          )
        }
      })
      writer.bytes(this.#ring.pack(padded))
      limbs.fill(0)
    }
    return writer.finish()
  }

  /** Of what `encrypt` or `add` gave. */
  add(encrypted: readonly Uint8Array[]): Uint8Array {
    const bodies = encrypted.map((bytes) => new ByteReader(bytes, 'encrypted input'))
    const sum = packedSum(
      this.#ring,
      { level: this.#ring.topLevel, count: 2 * this.#plan.ciphertexts },
      bodies,
    )
    for (const body of bodies) body.end()
    return sum
  }

  target(keyId: KeyId, encrypted: Uint8Array): Target {
    const { ciphertexts, floodBits, cutBits, shareBytes } = this.#plan
    const body = new ByteReader(encrypted, 'encrypted sum')
    const parts = Array.from({ length: ciphertexts }, () => ({
      pair: this.#ring.unpack(body, this.#ring.topLevel, false),
      floodBits,
    }))
    // A whole share could be published, so cutting it needs no constant time.
    const encode = (shares: readonly Pair[]) => {
      const bytes = new Uint8Array(this.#plan.coefficients * shareBytes)
      this.#integersOf(shares).forEach((value, at) => {
        let rest = value >> BigInt(cutBits)
        for (let byte = 0; byte < shareBytes; byte++, rest >>= 8n)
          bytes[at * shareBytes + byte] = Number(rest & 255n)
      })
      return [bytes]
    }
    return { keyId, parts, encode }
  }

  /** The total of each cell. */
  combine(key: JointKey, encrypted: Uint8Array, shares: readonly Uint8Array[]): bigint[] {
    const { places, scaleBits, coefficients, cutBits, shareBytes } = this.#plan
    const { pairs, bodies } = key.readShares(this.target(key.id, encrypted), shares)
    const columns = new Uint32Array(coefficients * shareBytes)
    for (const body of bodies) {
      const bytes = body.view(columns.length)
      body.end()
      for (let at = 0; at < columns.length; at++) columns[at] += bytes[at]
    }
    const step = 1n << BigInt(scaleBits)
    const values = this.#integersOf(pairs).map((body, at) => {
      const shared = columns
        .subarray(at * shareBytes, (at + 1) * shareBytes)
        .reduceRight((high, sum) => (high << 8n) + BigInt(sum), 0n)
      // Honest noise is within a quarter of a step, and this moves it into the lower half.
      const phase = (body + (shared << BigInt(cutBits)) + step / 4n) % this.#modulus
      if (phase % step > step / 2n) throw sharesFailed()
      return phase / step
    })
    const lastPlaces = new Map(places.map((place) => [place.coefficient, place]))
    for (const { coefficient, shift, bits } of lastPlaces.values()) {
      if (values[coefficient] >> BigInt(shift + bits) > 0n) throw sharesFailed()
    }
    return places.map(({ coefficient, shift, bits }) =>
      BigInt.asUintN(bits, values[coefficient] >> BigInt(shift)),
    )
  }

  /** The coefficients of each c0 that are in use, from 0 to below the modulus. */
  #integersOf(pairs: readonly Pair[]): bigint[] {
    const [ring, modulus] = [this.#ring, this.#modulus]
    const { degree } = ring
    const basis = crtBasisOf(ring.parameters.primes)
    return pairs.flatMap((pair, part) => {
      const { words } = ring.update(pair, (frame, copy) =>
        frame.wasm.polynomial_coefficients(copy, frame.use(ring), pair.level),
      )
      return Array.from(
        { length: Math.min(degree, this.#plan.coefficients - part * degree) },
        (_, at) => {
          const value =
            basis.reduce(
              (sum, factor, prime) => sum + factor * BigInt(words[prime * degree + at]),
              0n,
            ) % modulus
          return value < 0n ? value + modulus : value
        },
      )
    })
  }
}
