// The secret part of making a joint key. All of it follows from one seed, so a party that lost
// its place and does a step again gives nothing new away.
import { ByteReader } from '../../runtime/bytes.js'
import type { Frame } from '../../runtime/core.js'
import type { Handle, Pointer } from '../../runtime/core-exports.js'
import type { Hashable } from '../../runtime/hash.js'
import { SEED_BYTES } from '../../runtime/random.js'
import type { KeyId } from '../keys/key-id.js'
import { Secret } from '../rlwe/secret.js'
import { RELINEARIZATION } from '../rlwe/switching-keys.js'
import type { Committee } from './committee.js'
import { digitsShape, maskSeedOf, PUBLIC_KEY, shapeOf } from './key-messages.js'
import { packPolynomials, type Shape, shamirShareBytes, unpackSum, wordsOf } from './polynomials.js'

export class KeyShare {
  readonly #committee: Committee
  readonly #seed: Uint8Array
  readonly #secrets = new Map<string, Secret>()

  constructor(committee: Committee, seed: Uint8Array) {
    this.#committee = committee
    this.#seed = seed
  }

  /** A secret seed for one use. */
  derive(label: string, ...parts: Hashable[]): Uint8Array {
    return this.#committee.hash(label, this.#seed, ...parts)
  }

  /** This party's packed summand of one key. */
  contribution(element: number): Uint8Array {
    const { ring } = this.#committee
    const seeds = {
      mask: maskSeedOf(this.#committee, element),
      noise: this.derive('key noise', element),
    }
    const secret = this.#secret('secret')
    if (element === PUBLIC_KEY)
      return ring.pack(secret.generatePublicKey(seeds)).subarray(0, -SEED_BYTES)
    if (element !== RELINEARIZATION)
      return secret.generateSwitchingKey(element, seeds).subarray(SEED_BYTES)
    return this.#relinearize(shapeOf(ring, element), (frame, ...common) =>
      frame.wasm.relinearization_start(
        ...common,
        frame.copyIn(seeds.mask),
        frame.copyIn(seeds.noise, 'secret'),
      ),
    )
  }

  /** The second round. Other sums get other noise, or the difference would reveal the secret. */
  finishRelinearization(sums: Uint8Array): Uint8Array {
    const { ring } = this.#committee
    return this.#relinearize(digitsShape(ring), (frame, ...common) =>
      frame.wasm.relinearization_finish(
        ...common,
        unpackSum(frame, ring, shapeOf(ring, RELINEARIZATION), [
          new ByteReader(sums, 'key reveal'),
        ]),
        frame.copyIn(this.derive('relinearization noise', sums), 'secret'),
      ),
    )
  }

  /** Shamir shares of this party's secret, each the words of a polynomial. */
  deal(threshold: number, parties: number, keyId: KeyId): Uint8Array[] {
    const { ring } = this.#committee
    const length = shamirShareBytes(ring)
    return ring.core.call((frame) => {
      const out = frame.allocate(parties * length, 'secret')
      const seed = frame.copyIn(this.derive('dealing', keyId), 'secret')
      frame.wasm.threshold_deal(
        out,
        frame.use(ring),
        this.#secret('secret').handle(frame),
        threshold,
        parties,
        seed,
      )
      return Array.from({ length: parties }, (_, party) =>
        frame.bytes(out + party * length, length).slice(),
      )
    })
  }

  wipe(): void {
    for (const secret of this.#secrets.values()) secret.wipe()
  }

  #secret(name: 'secret' | 'ephemeral'): Secret {
    const secret =
      this.#secrets.get(name) ??
      Secret.generate(this.#committee.ring, (attempt) => this.derive(name, attempt))
    this.#secrets.set(name, secret)
    return secret
  }

  #relinearize(
    shape: Shape,
    write: (frame: Frame, out: Pointer, ring: Handle, secret: Handle, ephemeral: Handle) => void,
  ): Uint8Array {
    const { ring } = this.#committee
    return ring.core.call((frame) => {
      const out = frame.allocate(4 * wordsOf(ring, shape))
      write(
        frame,
        out,
        frame.use(ring),
        this.#secret('secret').handle(frame),
        this.#secret('ephemeral').handle(frame),
      )
      return packPolynomials(frame, ring, shape, out)
    })
  }
}
